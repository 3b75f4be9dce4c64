import type { Node } from '../syntax/ast.ts';

/** FEEL that is valid, and cannot mean what its author meant. */
export interface Mistake<Code = ExpressionFault | 'MISWRITTEN_RANGE'> {
  code: Code;
  /** Whole sentences: the cause, then the mend. */
  message: string;
}

type ExpressionFault = 'UNKNOWN_FUNCTION' | 'STRAY_EQUALS' | 'NOT_A_CONDITION' | 'CHAINED_COMPARISON';

/** One that can be made outside a table's cell. */
export type ExpressionMistake = Mistake<ExpressionFault>;

/** What an expression stands for. A `callee` is what a boxed invocation calls. */
export type Role = 'value' | 'condition' | 'callee';

export type Report = (mistake: Mistake) => void;

export function withoutParentheses(node: Node): Node {
  return node.kind === 'group' ? withoutParentheses(node.operand) : node;
}
