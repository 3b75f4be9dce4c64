import { childrenOf, FeelSyntaxError, type SyntaxNode } from '@millrace/feel';
import { parse } from '../expressions/evaluator.ts';
import { parseTemplate, type TemplatePart } from '../expressions/template.ts';
import { contextOf, ELSEWHERE, type Place, Spot } from './places.ts';

type Scope = (name: string) => Place[];
type NodeOf<Kind> = SyntaxNode & { kind: Kind };

export function keepAll(places: Place[], what: 'whole' | 'outline' | 'length' = 'whole'): Place[] {
  for (const place of places) place.keep(what);
  return [ELSEWHERE];
}

const distinct = (places: Place[]): Place[] => [...new Set(places)];
export const itemsOf = (places: Place[]): Place[] => distinct(places.flatMap((place) => place.items()));
export const membersOf = (places: Place[], name: string): Place[] =>
  distinct(places.flatMap((place) => place.member(name)));

const binding =
  (scope: Scope, bound: string, places: Place[]): Scope =>
  (name) =>
    name === bound ? places : scope(name);

const isNull = (node: SyntaxNode): boolean => node.kind === 'constant' && node.value === null;

/** Marks what the expression reads on its way, and returns where its own value may come from. */
export function follow(source: string, context: Place): Place[] {
  const parsed = parse(source);
  return parsed instanceof FeelSyntaxError ? [] : placesOf(parsed.tree, (name) => context.member(name));
}

function placesOf(node: SyntaxNode, scope: Scope): Place[] {
  const use = (child: SyntaxNode): Place[] => keepAll(placesOf(child, scope));
  switch (node.kind) {
    case 'name':
      return scope(node.name);
    case 'group':
      return placesOf(node.operand, scope);
    case 'path':
      return membersOf(placesOf(node.operand, scope), node.name);
    case 'filter':
      return filtered(node, scope);
    case 'if':
      use(node.condition);
      return [...placesOf(node.consequent, scope), ...placesOf(node.alternative, scope)];
    case 'for':
    case 'some':
    case 'every': {
      const inner = node.iterations.reduce((outer, { name, source, end }) => {
        const sources = placesOf(source, outer);
        if (end) return binding(outer, name, keepAll([...sources, ...placesOf(end, outer)]));
        return binding(outer, name, itemsOf(sources));
      }, scope);
      return keepAll(placesOf(node.body, inner));
    }
    case 'context':
      node.entries.reduce((outer, [name, value]) => binding(outer, name, keepAll(placesOf(value, outer))), scope);
      return [ELSEWHERE];
    case 'function':
      return keepAll(
        placesOf(
          node.body,
          node.parameters.reduce((outer, { name }) => binding(outer, name, [ELSEWHERE]), scope),
        ),
      );
    case 'call':
      return called(node, scope);
    default:
      if (node.kind === 'binary' && ['=', '!='].includes(node.operator) && isNull(node.right)) {
        return keepAll(placesOf(node.left, scope), 'outline');
      }
      for (const child of childrenOf(node)) use(child);
      return [ELSEWHERE];
  }
}

function filtered({ operand, condition }: NodeOf<'filter'>, scope: Scope): Place[] {
  const lists = placesOf(operand, scope);
  const items = itemsOf(lists);
  const position = positionIn(condition);
  // Only a plain name or path is sure to be the stored list in its stored order.
  if (position !== undefined && isStoredAs(operand, lists))
    return lists.flatMap((list) => list.rows().at(position) ?? []);
  if (items.length === 0) return [];
  const inItem: Scope = (name) => {
    const lacking = items.filter((item) => !item.has(name));
    return [...membersOf(items, name), ...(name === 'item' ? lacking : lacking.length > 0 ? scope(name) : [])];
  };
  keepAll(placesOf(condition, inItem));
  return items;
}

function isStoredAs(operand: SyntaxNode, places: Place[]): places is Spot[] {
  const [only, ...more] = places;
  if (!(only instanceof Spot) || more.length > 0 || !only.isList() || only.newRow || only.isField) return false;
  return operand.kind === 'name' || (operand.kind === 'path' && operand.operand.kind === 'name' && !only.isInRow);
}

/** As `Array.at` counts. */
function positionIn(node: SyntaxNode): number | undefined {
  const position = node.kind === 'number' ? Number(node.text) : 0;
  return Number.isInteger(position) && position !== 0 ? position - Number(position > 0) : undefined;
}

function called({ callee, arguments: given, names }: NodeOf<'call'>, scope: Scope): Place[] {
  const [first, second] = given;
  const name = callee.kind === 'name' ? callee.name : '';
  // A function that the expression itself defines may read more than the built-in of the same name.
  const isBuiltIn = callee.kind === 'name' && scope(name).every((place) => place instanceof Spot);
  if (callee.kind !== 'name') keepAll(placesOf(callee, scope));
  if (isBuiltIn && first && !names) {
    if (['count', 'is empty', 'is defined'].includes(name) && !second)
      return keepAll(placesOf(first, scope), 'outline');
    if (name === 'get value' && second?.kind === 'constant' && typeof second.value === 'string') {
      return membersOf(placesOf(first, scope), second.value);
    }
  }
  return keepAll(given.flatMap((argument) => placesOf(argument, scope)));
}

export function followTemplate(template: string, context: Place): void {
  followParts(parseTemplate(template), contextOf([context], { this: [context], parent: [] }));
}

function followParts(parts: TemplatePart[], context: Place): void {
  for (const part of parts) {
    if (part.kind === 'text') continue;
    const places = follow(part.source, context);
    if (part.kind === 'insert') keepAll(places);
    else if (part.kind === 'if') {
      keepAll(places, 'outline');
      followParts(part.parts, context);
    } else {
      // The items of a filtered list are the places themselves, and must stay there to be counted.
      const items = itemsOf(places);
      for (const item of items) if (item instanceof Spot && typeof item.value === 'object') item.keep('outline');
      if (items.length > 0) followParts(part.parts, contextOf(items, { this: items, parent: [context] }));
    }
  }
}
