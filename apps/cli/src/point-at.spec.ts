import { expect, it } from 'vitest';
import { pointAt } from './point-at.ts';

it('marks a mistake, under wide letters and across lines too', () => {
  expect(pointAt("a = '東京'\nAND b", 14, 1)).toEqual(["  a = '東京' AND b", `  ${' '.repeat(15)}^`]);
  expect(pointAt('a AND', 6, 0)).toEqual(['  a AND', '       ^']);
});

it('shows only the surroundings of a mistake in a long text', () => {
  const [line, marks] = pointAt(`${'x'.repeat(500)}HERE${'y'.repeat(500)}`, 501, 4);
  expect([line.length < 120, line.indexOf('HERE')]).toEqual([true, marks.indexOf('^^^^')]);
});
