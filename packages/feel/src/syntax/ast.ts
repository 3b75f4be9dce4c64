export type ArithmeticOperator = '+' | '-' | '*' | '/' | '**';
export type ComparisonOperator = '=' | '!=' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | 'and' | 'or' | 'in';

export type TypeNode =
  | { kind: 'named'; name: string }
  | { kind: 'list' | 'range'; element: TypeNode }
  | { kind: 'context'; entries: [string, TypeNode][] }
  | { kind: 'function'; parameters: TypeNode[]; result: TypeNode };

export interface Iteration {
  name: string;
  source: Node;
  /** The `b` of `a..b`. */
  end?: Node;
}

/** `at` and `keysAt` are where names start in the source. */
export type Node =
  | { kind: 'constant'; value: null | boolean | string }
  | { kind: 'number' | 'temporal'; text: string }
  | { kind: 'name'; name: string; at: number }
  | { kind: 'group' | 'negate'; operand: Node }
  | { kind: 'binary'; operator: BinaryOperator; left: Node; right: Node }
  | { kind: 'between'; operand: Node; low: Node; high: Node }
  | { kind: 'instanceOf'; operand: Node; type: TypeNode }
  | { kind: 'unaryTest'; operator: ComparisonOperator; operand: Node }
  | { kind: 'interval'; start: Node; end: Node; startIncluded: boolean; endIncluded: boolean }
  | { kind: 'list' | 'tests'; items: Node[] }
  | { kind: 'context'; entries: [string, Node][]; keysAt: number[] }
  | { kind: 'path'; operand: Node; name: string; at: number }
  | { kind: 'filter'; operand: Node; condition: Node }
  | { kind: 'if'; condition: Node; consequent: Node; alternative: Node }
  | { kind: 'for'; iterations: Iteration[]; body: Node }
  | { kind: 'some' | 'every'; iterations: Iteration[]; body: Node }
  | { kind: 'call'; callee: Node; arguments: Node[]; names?: string[] }
  | { kind: 'function'; parameters: { name: string; type?: TypeNode }[]; body: Node; external: boolean };

export type NodeOf<Kind extends Node['kind']> = Node & { kind: Kind };

/** What a cell of a decision table holds. No tests at all stands for `-`. */
export interface UnaryTestsNode {
  negated: boolean;
  tests: Node[];
}

export function childrenOf(node: Node): Node[] {
  switch (node.kind) {
    case 'constant':
    case 'number':
    case 'temporal':
    case 'name':
      return [];
    case 'group':
    case 'negate':
    case 'instanceOf':
    case 'unaryTest':
    case 'path':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'between':
      return [node.operand, node.low, node.high];
    case 'interval':
      return [node.start, node.end];
    case 'list':
    case 'tests':
      return node.items;
    case 'context':
      return node.entries.map(([, value]) => value);
    case 'filter':
      return [node.operand, node.condition];
    case 'if':
      return [node.condition, node.consequent, node.alternative];
    case 'for':
    case 'some':
    case 'every':
      return [...node.iterations.flatMap(({ source, end }) => (end ? [source, end] : [source])), node.body];
    case 'call':
      return [node.callee, ...node.arguments];
    case 'function':
      return [node.body];
  }
}

/** What one pass over an expression may cost: steps of the budget, and levels of the stack. */
export interface Cost {
  steps: number;
  depth: number;
}

const costs = new WeakMap<Node, Cost>();

export function costOf(node: Node): Cost {
  const known = costs.get(node);
  if (known) return known;
  const cost = { steps: 1, depth: 1 };
  const ownDepth = 'iterations' in node ? 2 + 2 * node.iterations.length : node.kind === 'filter' ? 3 : 1;
  for (const child of childrenOf(node)) {
    const { steps, depth } = costOf(child);
    cost.steps += steps;
    cost.depth = Math.max(cost.depth, depth + ownDepth);
  }
  costs.set(node, cost);
  return cost;
}

export function definesExternalFunction(node: Node): boolean {
  return (node.kind === 'function' && node.external) || childrenOf(node).some(definesExternalFunction);
}

/** Whether the node reads `?`, other than as the subject of an `in` of its own. */
export function readsInput(node: Node): boolean {
  if (node.kind === 'name') return node.name === '?';
  if (node.kind === 'binary' && node.operator === 'in') return readsInput(node.left);
  return childrenOf(node).some(readsInput);
}
