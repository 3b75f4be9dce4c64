import type { BinaryOperator, ComparisonOperator, Node } from './ast.ts';

// The grammar lets `in` and a leading `<` swallow all that follows them, so that `x in [1..5] and y` would test x
// against `[1..5] and y`. These constructors rotate such trees into the order that the standard gives.

const COMPARISON = 3;

function precedenceOf(operator: BinaryOperator): number {
  if (operator === 'or') return 1;
  if (operator === 'and') return 2;
  if (operator === '+' || operator === '-') return 4;
  if (operator === '*' || operator === '/') return 5;
  return operator === '**' ? 6 : COMPARISON;
}

/** Applies an operator of that precedence to as much of the start of `swallowed` as binds more tightly. */
function attach(precedence: number, swallowed: Node, apply: (operand: Node) => Node): Node {
  if (swallowed.kind === 'binary' && precedenceOf(swallowed.operator) <= precedence) {
    return { ...swallowed, left: attach(precedence, swallowed.left, apply) };
  }
  if (swallowed.kind === 'between' && COMPARISON <= precedence) {
    return { ...swallowed, operand: attach(precedence, swallowed.operand, apply) };
  }
  return apply(swallowed);
}

export function binary(operator: BinaryOperator, left: Node, rest: Node): Node {
  return attach(precedenceOf(operator), rest, (right) => ({ kind: 'binary', operator, left, right }));
}

export function unaryTest(operator: ComparisonOperator, rest: Node): Node {
  return attach(COMPARISON, rest, (operand) => ({ kind: 'unaryTest', operator, operand }));
}

export function between(operand: Node, low: Node, rest: Node): Node {
  return attach(COMPARISON, rest, (high) => ({ kind: 'between', operand, low, high }));
}
