import { builtInNames } from './builtins/index.ts';
import type { Expression } from './expression.ts';
import { childrenOf, type Node } from './syntax/ast.ts';
import { parseExpression } from './syntax/parse.ts';
import { Vocabulary, type KnownNames } from './syntax/vocabulary.ts';
import { BUILT_IN_TYPES } from './values/types.ts';

/** One place where an expression reads a variable. */
export interface VariableReading {
  /** `order.total` is `['order', 'total']`. */
  path: [string, ...string[]];
  /** What its use there suggests. */
  type?: 'boolean' | 'number' | 'string';
  /** The texts that it is compared with. */
  texts: string[];
  /** It is all of the expression. */
  isWhole: boolean;
  /** It is in the condition of a filter, where the name may be a key of the items instead. */
  isInFilter: boolean;
}

export type Use = Pick<VariableReading, 'type' | 'texts'>;

export const UNKNOWN: Use = { texts: [] };
export const CONDITION: Use = { type: 'boolean', texts: [] };
export const NUMBER: Use = { type: 'number', texts: [] };

function pathOf(node: Node): VariableReading['path'] | undefined {
  if (node.kind === 'name') return [node.name];
  const inner = node.kind === 'path' && pathOf(node.operand);
  return inner ? [...inner, node.name] : undefined;
}

/** What being compared with `other` says about a value. */
function likeOf(other: Node): Use {
  if (other.kind === 'number') return NUMBER;
  if (other.kind === 'constant' && typeof other.value === 'string') return { type: 'string', texts: [other.value] };
  if (other.kind === 'constant') return other.value === null ? UNKNOWN : CONDITION;
  if (!['list', 'tests', 'group', 'negate', 'interval', 'unaryTest'].includes(other.kind)) return UNKNOWN;
  const uses = childrenOf(other).map(likeOf);
  return { type: uses[0]?.type, texts: uses.flatMap(({ texts }) => texts) };
}

export function usesIn(node: Node, own: Use): [Node, Use][] {
  switch (node.kind) {
    case 'binary': {
      const { operator, left, right } = node;
      const both = operator === 'and' || operator === 'or' ? CONDITION : undefined;
      return [
        [left, both ?? likeOf(right)],
        [right, both ?? likeOf(left)],
      ];
    }
    case 'between':
      return [
        [node.operand, likeOf(node.low)],
        [node.low, UNKNOWN],
        [node.high, UNKNOWN],
      ];
    case 'if':
      return [
        [node.condition, CONDITION],
        [node.consequent, own],
        [node.alternative, own],
      ];
    case 'group':
      return [[node.operand, own]];
    case 'call': {
      const isNot = node.callee.kind === 'name' && node.callee.name === 'not';
      return node.arguments.map((argument) => [argument, isNot ? CONDITION : UNKNOWN]);
    }
    default:
      return childrenOf(node).map((child) => [child, UNKNOWN]);
  }
}

function namesBoundBy(node: Node): string[] {
  if ('iterations' in node) return [...node.iterations.map(({ name }) => name), 'partial'];
  if (node.kind === 'function') return node.parameters.map(({ name }) => name);
  return node.kind === 'filter' ? ['item'] : [];
}

let known: KnownNames | undefined;

/** The variables that an expression reads, found without evaluating it. */
export function readingsOf({ source }: Expression, role: 'value' | 'condition' = 'value'): VariableReading[] {
  known ??= { inScope: new Vocabulary([...builtInNames(), ...BUILT_IN_TYPES.keys()]), members: new Vocabulary() };
  const root = parseExpression(source, known);
  const readings: VariableReading[] = [];
  function visit(node: Node, use: Use, bound: ReadonlySet<string>, isInFilter: boolean): void {
    const path = pathOf(node);
    if (path) {
      if (!bound.has(path[0])) readings.push({ path, ...use, isWhole: node === root, isInFilter });
      return;
    }
    const names = namesBoundBy(node);
    if (node.kind === 'context') {
      const earlier = new Set(bound);
      for (const [key, value] of node.entries) {
        visit(value, UNKNOWN, earlier, isInFilter);
        earlier.add(key);
      }
      return;
    }
    const inner = names.length > 0 ? new Set([...bound, ...names]) : bound;
    // What a loop or a filter goes through is read before it has bound any name.
    const outermost = 'iterations' in node ? node.iterations[0]?.source : node.kind === 'filter' && node.operand;
    for (const [child, childUse] of usesIn(node, use)) {
      if (child === outermost) visit(child, childUse, bound, isInFilter);
      else visit(child, childUse, inner, isInFilter || node.kind === 'filter');
    }
  }
  visit(root, role === 'condition' ? CONDITION : UNKNOWN, new Set(['?']), false);
  return readings;
}
