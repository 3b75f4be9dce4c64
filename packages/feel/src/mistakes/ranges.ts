import type { Node } from '../syntax/ast.ts';
import { type Mistake, withoutParentheses } from './mistake.ts';

/** One test of a cell that looks like a range, and matches none of the numbers in it. */
export function miswrittenRanges(test: Node): Mistake[] {
  const node = withoutParentheses(test);
  if (node.kind === 'list') return node.items.flatMap(miswrittenRanges);
  const message = faultOf(node);
  return message ? [{ code: 'MISWRITTEN_RANGE', message }] : [];
}

function faultOf(node: Node): string | undefined {
  if (node.kind === 'interval') {
    const [start, end] = [numberOf(node.start), numberOf(node.end)];
    return start > end ? `The range from ${start} down to ${end} is empty. Write the lower end first.` : undefined;
  }
  if (node.kind !== 'binary' || node.operator !== '-') return undefined;
  const [low, high] = [numberOf(node.left), numberOf(node.right)];
  return low < high ? `${low}-${high} is a subtraction, not a range. Write [${low}..${high}].` : undefined;
}

/** NaN, which is neither above nor below anything, unless the node is a number as written. */
function numberOf(node: Node): number {
  if (node.kind === 'negate') return -numberOf(node.operand);
  return node.kind === 'number' ? Number(node.text) : NaN;
}
