import { childrenOf, type Node } from '../syntax/ast.ts';
import { type ExpressionMistake, withoutParentheses } from './mistake.ts';

const ORDERINGS = new Set(['<', '<=', '>', '>=']);
const COMPARISONS = new Set([...ORDERINGS, '=', '!=']);

const MENDS = {
  expression: {
    test: 'Name the value in each comparison, as in x > 1 and x < 10.',
    operand: 'Write each comparison in full, as in x = "a" or x = "b".',
    chain: 'Write 1 < x and x < 10.',
  },
  cell: {
    test: 'Write a range such as (1..10) for "and", and commas such as < 1, > 10 for "or".',
    operand: 'Separate the values with commas, as in "a", "b".',
    chain: 'Write a range, such as (1..10).',
  },
};

type Mends = (typeof MENDS)['cell'];

/** Looks at every place in the node that needs true or false. */
export function faultyConditions(node: Node, within: keyof typeof MENDS): ExpressionMistake[] {
  return [...ownFaults(node, MENDS[within]), ...childrenOf(node).flatMap((child) => faultyConditions(child, within))];
}

function ownFaults(node: Node, mends: Mends): ExpressionMistake[] {
  switch (node.kind) {
    case 'binary':
      if (node.operator === 'and' || node.operator === 'or') {
        const place = `A side of "${node.operator}"`;
        return [node.left, node.right].flatMap((side) => notACondition(side, place, mends.operand, mends.test));
      }
      if (!isComparison(node.left) || !COMPARISONS.has(node.operator)) return [];
      // Two truths may well be compared, as in `a < b = c`.
      if (!ORDERINGS.has(node.operator) && !literalKindOf(node.right)) return [];
      return [
        {
          code: 'CHAINED_COMPARISON',
          message: `Comparisons do not chain: the second compares the result of the first, and gives null. ${mends.chain}`,
        },
      ];
    case 'if':
      return notACondition(node.condition, 'The condition of "if"');
    case 'some':
    case 'every':
      return notACondition(node.body, `The condition of "${node.kind}"`);
    case 'filter':
      // A number is an index.
      if (withoutParentheses(node.condition).kind === 'number') return [];
      return notACondition(node.condition, 'A filter', FILTER_MEND, FILTER_MEND);
    case 'call':
      if (node.callee.kind !== 'name' || node.callee.name !== 'not') return [];
      return node.arguments.flatMap((argument) => notACondition(argument, 'The argument of not()'));
    default:
      return [];
  }
}

const FILTER_MEND = 'Compare the item, as in list[item > 1].';

export function notACondition(
  written: Node,
  place: string,
  literalMend: string = 'Write a comparison, with no quotes around it, as in x > 1.',
  testMend: string = MENDS.expression.test,
): ExpressionMistake[] {
  const node = withoutParentheses(written);
  if (node.kind === 'if') {
    return [node.consequent, node.alternative].flatMap((branch) => notACondition(branch, place, literalMend, testMend));
  }
  const isTest = node.kind === 'unaryTest' || node.kind === 'interval';
  const kind = isTest ? 'a test with no value to test' : literalKindOf(node);
  if (!kind) return [];
  const message = `${place} is ${kind}, so it is never true or false. ${isTest ? testMend : literalMend}`;
  return [{ code: 'NOT_A_CONDITION', message }];
}

function isComparison(node: Node): boolean {
  return node.kind === 'unaryTest' || (node.kind === 'binary' && COMPARISONS.has(node.operator));
}

function literalKindOf(node: Node): string | undefined {
  if (node.kind === 'constant') return typeof node.value === 'string' ? 'a string' : undefined;
  if (node.kind === 'temporal') return 'a date, time or duration';
  return node.kind === 'number' ? 'a number' : undefined;
}
