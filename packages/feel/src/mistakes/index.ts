import type { Node } from '../syntax/ast.ts';
import { faultyConditions, notACondition } from './conditions.ts';
import type { ExpressionMistake, Mistake, Role } from './mistake.ts';
import { miswrittenRanges } from './ranges.ts';
import { type Surroundings, unknownFunctions } from './unknown-functions.ts';

const STRAY_EQUALS: ExpressionMistake = {
  code: 'STRAY_EQUALS',
  message: 'It starts with one "=" too many, so it gives a test for equality in place of its value. Remove that "=".',
};

export function mistakesInExpression(node: Node, role: Role, surroundings: Surroundings): ExpressionMistake[] {
  const used: Node = role === 'callee' ? { kind: 'call', callee: node, arguments: [] } : node;
  const unknown = unknownFunctions([used], surroundings);
  // The "=" changes how the rest is read, so more warnings about its shape would mislead.
  if (startsWithEquals(node)) return [STRAY_EQUALS, ...unknown];
  const asWhole = role === 'condition' ? notACondition(node, 'The condition') : [];
  return distinct([...unknown, ...asWhole, ...faultyConditions(node, 'expression')]);
}

export function mistakesInCell(tests: Node[], surroundings: Surroundings): Mistake[] {
  return distinct([
    ...unknownFunctions(tests, surroundings),
    ...tests.flatMap((test) => [...faultyConditions(test, 'cell'), ...miswrittenRanges(test)]),
  ]);
}

function startsWithEquals(node: Node): boolean {
  if (node.kind === 'binary') return startsWithEquals(node.left);
  if (node.kind === 'between' || node.kind === 'instanceOf') return startsWithEquals(node.operand);
  return node.kind === 'unaryTest' && node.operator === '=';
}

function distinct<Found extends Mistake>(mistakes: Found[]): Found[] {
  return [...new Map(mistakes.map((mistake) => [mistake.message, mistake])).values()];
}
