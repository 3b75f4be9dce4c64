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

export function binary(operator: BinaryOperator, left: Node, right: Node): Node {
  if (right.kind === 'binary' && precedenceOf(right.operator) <= precedenceOf(operator)) {
    return { ...right, left: binary(operator, left, right.left) };
  }
  return { kind: 'binary', operator, left, right };
}

export function unaryTest(operator: ComparisonOperator, operand: Node): Node {
  if (operand.kind === 'binary' && precedenceOf(operand.operator) <= COMPARISON) {
    return { ...operand, left: unaryTest(operator, operand.left) };
  }
  return { kind: 'unaryTest', operator, operand };
}

export function between(operand: Node, low: Node, high: Node): Node {
  if (high.kind === 'binary' && precedenceOf(high.operator) <= COMPARISON) {
    return { ...high, left: between(operand, low, high.left) };
  }
  return { kind: 'between', operand, low, high };
}
