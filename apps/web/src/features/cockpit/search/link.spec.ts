import { expect, it } from 'vitest';
import { allOf, filterOf } from './link.ts';

it('quotes each value as its type needs', () => {
  expect(filterOf`a = ${"it's"} AND b IN ${[1, 2]} AND c BETWEEN ${new Date(0)} AND ${{ ago: '1h' }}`).toBe(
    "a = 'it''s' AND b IN (1, 2) AND c BETWEEN '1970-01-01T00:00:00.000Z' AND NOW() - '1h'",
  );
});

it.each([
  ['a or b', 'x AND (a or b)'],
  ["a = '(' OR b", "x AND (a = '(' OR b)"],
  ['(a) OR (b)', 'x AND ((a) OR (b))'],
  ['(a OR b)', 'x AND (a OR b)'],
  ["colour = 'red OR blue'", "x AND colour = 'red OR blue'"],
  [' ', 'x'],
])('narrows by %s, and never widens', (filter, narrowed) => {
  expect(allOf('x', undefined, filter)).toBe(narrowed);
});
