import { builtInFunction } from './builtins/index.ts';
import { withoutParentheses } from './mistakes/mistake.ts';
import { CONDITION, NUMBER, UNKNOWN, type Use, usesIn } from './readings.ts';
import type { Node, NodeOf } from './syntax/ast.ts';
import type { Piece } from './syntax/pieces.ts';

/** A name, and where it is written. The range includes any backticks or quotes. */
export interface NameAt {
  name: string;
  from: number;
  to: number;
}

/** A key, or null for the items of a list. */
export type Step = string | null;

interface Origin {
  reference: Reference;
  steps: Step[];
}

/** In a filter's condition, a name is a key of the item if the item has one. Only the data can tell. */
export interface Filter {
  /** Where the items are, if they are part of a variable. */
  items?: Origin;
  /** The names in the condition that nothing binds. */
  names: string[];
  /** The condition makes sense even if none of `names` is a key: it reads `item`, or may be an index. */
  needsNoKey: boolean;
}

/** One place where an expression names a variable. */
export interface Reference extends NameAt {
  /** The names that follow it after dots. */
  members: NameAt[];
  /** What is read of it, also through a loop's variable, and what its use suggests. */
  readings: (Use & { steps: Step[] })[];
  /** The filters whose items may hide it. */
  filters: Filter[];
  /** With its members, it is all of the expression. */
  isWhole: boolean;
}

export interface References {
  variables: Reference[];
  /** The keys of the contexts that the expression gives, and each later use of one. Absent if it may give another value. */
  keys?: (NameAt & { isUse: boolean })[];
}

interface Binding {
  origin?: Origin;
  onUse?: (name: NameAt) => void;
}

interface Around {
  bound: ReadonlyMap<string, Binding>;
  filters: Filter[];
}

const ARITHMETIC = new Set(['+', '-', '*', '/', '**']);

const bind = (around: Around, name: string, binding: Binding = {}): Around => ({
  ...around,
  bound: new Map(around.bound).set(name, binding),
});

/** The nodes whose value may be that of the whole. */
function resultsOf(node: Node): Node[] {
  const inner = withoutParentheses(node);
  return inner.kind === 'if' ? [inner.consequent, inner.alternative].flatMap(resultsOf) : [inner];
}

/** The keys that every item has, if the list is written out. */
function keysOfItems(node: Node): string[] | undefined {
  const list = withoutParentheses(node);
  if (list.kind === 'filter') return keysOfItems(list.operand);
  const items = list.kind === 'list' ? list.items : list.kind === 'for' ? resultsOf(list.body) : [list];
  if (!items.every(({ kind }) => ['context', 'constant', 'number', 'temporal'].includes(kind))) return undefined;
  const keys = items.map((item) => (item.kind === 'context' ? item.entries.map(([key]) => key) : []));
  const shared = keys[0]?.filter((key) => keys.every((others) => others.includes(key))) ?? [];
  return keys.every(({ length }) => length === shared.length) ? shared : undefined;
}

function mayBeIndex(condition: Node): boolean {
  const node = withoutParentheses(condition);
  if (node.kind === 'call') return node.callee.kind === 'name' && node.callee.name === 'count';
  return node.kind === 'binary' ? ARITHMETIC.has(node.operator) : ['name', 'path', 'negate'].includes(node.kind);
}

class Finder {
  readonly variables: Reference[] = [];
  readonly keys: NonNullable<References['keys']> = [];
  private readonly ends: Map<number, number>;

  constructor(
    pieces: Piece[],
    private readonly results: Node[],
  ) {
    this.ends = new Map(pieces.map(({ from, to }) => [from, to]));
  }

  /** Tells what part of a variable the node's value is, if any. */
  visit(node: Node, use: Use, around: Around): Origin | undefined {
    switch (node.kind) {
      case 'name':
      case 'path':
        return this.path(node, use, around);
      case 'group':
        return this.visit(node.operand, use, around);
      case 'filter':
        return this.filter(node, around);
      case 'context':
        this.context(node, around);
        return undefined;
      case 'for':
      case 'some':
      case 'every':
        this.loop(node, around);
        return undefined;
      case 'function': {
        const inner = node.parameters.reduce((outer, { name }) => bind(outer, name), around);
        return void this.visit(node.body, UNKNOWN, inner);
      }
      default:
        this.children(node, use, around);
        return undefined;
    }
  }

  private at(name: string, from: number): NameAt {
    return { name, from, to: this.ends.get(from) ?? from + name.length };
  }

  private read(origin: Origin | undefined, more: Step[], use: Use): Origin | undefined {
    if (!origin) return undefined;
    // What a filter gives is a list of the same items.
    const steps = more[0] === null && origin.steps.at(-1) === null ? origin.steps : [...origin.steps, ...more];
    origin.reference.readings.push({ ...use, steps });
    return { reference: origin.reference, steps };
  }

  private path(node: Node, use: Use, around: Around): Origin | undefined {
    const members: NameAt[] = [];
    let head = node;
    for (; head.kind === 'path'; head = head.operand) members.unshift(this.at(head.name, head.at));
    const steps = members.map(({ name }) => name);
    if (head.kind !== 'name') return this.read(this.visit(head, UNKNOWN, around), steps, use);
    const [name, binding] = [this.at(head.name, head.at), around.bound.get(head.name)];
    binding?.onUse?.(name);
    if (binding) return this.read(binding.origin, steps, use);
    const isWhole = this.results.length === 1 && this.results[0] === node;
    const reference = { ...name, members, readings: [], filters: around.filters, isWhole };
    this.variables.push(reference);
    for (const filter of around.filters) filter.names.push(head.name);
    return this.read({ reference, steps: [] }, steps, use);
  }

  private filter({ operand, condition }: NodeOf<'filter'>, around: Around): Origin | undefined {
    const items = this.read(this.visit(operand, UNKNOWN, around), [null], UNKNOWN);
    const filter: Filter = { items, names: [], needsNoKey: mayBeIndex(condition) };
    const keys = keysOfItems(operand);
    const outer = keys
      ? keys.reduce((each, key) => bind(each, key), around)
      : { ...around, filters: [...around.filters, filter] };
    const onUse = (): void => void (filter.needsNoKey = true);
    this.visit(condition, UNKNOWN, bind(outer, 'item', { origin: items, onUse }));
    return items;
  }

  private context(node: NodeOf<'context'>, around: Around): void {
    const keys = this.results.includes(node) ? this.keys : [];
    const onUse = (name: NameAt): void => void keys.push({ ...name, isUse: true });
    let inner = around;
    for (const [index, [key, value]] of node.entries.entries()) {
      keys.push({ ...this.at(key, node.keysAt[index] ?? 0), isUse: false });
      // A function runs late enough to see the entries after it, and itself.
      const later = value.kind === 'function' ? node.entries.slice(index) : [];
      const seen = later.reduce((outer, [name]) => bind(outer, name, { onUse }), inner);
      inner = bind(inner, key, { origin: this.visit(value, UNKNOWN, seen), onUse });
    }
  }

  private loop(node: NodeOf<'for' | 'some' | 'every'>, around: Around): void {
    let inner = around;
    for (const { name, source, end } of node.iterations) {
      const list = this.visit(source, end ? NUMBER : UNKNOWN, inner);
      if (end) this.visit(end, NUMBER, inner);
      inner = bind(inner, name, { origin: end ? undefined : this.read(list, [null], UNKNOWN) });
    }
    if (node.kind === 'for') this.visit(node.body, UNKNOWN, bind(inner, 'partial'));
    else this.visit(node.body, CONDITION, inner);
  }

  private children(node: Node, use: Use, around: Around): void {
    const callee = node.kind === 'call' ? node.callee : undefined;
    // No variable is ever a function, but a context's entry may be.
    if (callee && (callee.kind !== 'name' || around.bound.has(callee.name))) this.visit(callee, UNKNOWN, around);
    const sorter = callee?.kind === 'name' && callee.name === 'sort' && node.kind === 'call' && node.arguments[1];
    const isProduct = node.kind === 'binary' && ['*', '/', '**'].includes(node.operator);
    for (const [child, childUse] of usesIn(node, use)) {
      if (child === sorter && child.kind === 'name' && builtInFunction(child.name)) continue;
      this.visit(child, isProduct ? NUMBER : childUse, around);
    }
  }
}

export function referencesIn(roots: Node[], pieces: Piece[], isCondition: boolean): References {
  const results = roots.flatMap(resultsOf);
  const finder = new Finder(pieces, results);
  const around = bind({ bound: new Map(), filters: [] }, '?');
  for (const root of roots) finder.visit(root, isCondition ? CONDITION : UNKNOWN, around);
  const keys = results.every(({ kind }) => kind === 'context') ? finder.keys : undefined;
  return { variables: finder.variables.toSorted((one, other) => one.from - other.from), keys };
}
