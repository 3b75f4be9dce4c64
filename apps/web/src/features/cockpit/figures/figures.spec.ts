import { describe, expect, it } from 'vitest';
import { heatOf } from '../process/heat.ts';
import { formatAge, formatShare } from './format.ts';
import { topFor, topForDuration } from './scale.ts';
import { highestOf, type Series } from './series.ts';

const HOUR = 3_600_000;

describe('a chart', () => {
  it('has an axis that holds its highest value, with a whole half and little room to spare', () => {
    for (let highest = 1; highest < 3000; highest++) {
      const top = topFor(highest);
      expect([top >= highest, top <= 2 * highest, top % 2], `${highest}`).toEqual([true, true, 0]);
    }
    expect([0, 950, 50_000, 5 * HOUR].map(topForDuration)).toEqual([2, 1000, 60_000, 6 * HOUR]);
  });

  it('stacks its bars, but not its marks', () => {
    const of = (look: Series['look'], ...values: (number | null)[]): Series => ({
      name: 'mean',
      look,
      values,
      whole: 0,
    });

    expect(highestOf([of('mark', 6, 1), of('good', 1, 4), of('bad', null, 3)])).toBe(7);
    expect(highestOf([of('good', 1, 4), of('mark', 6, 1)])).toBe(6);
  });
});

it('never rounds a share up to all, nor an exact one down', () => {
  expect([99_999 / 100_000, 1, 29 / 100, 0].map(formatShare)).toEqual(['99.9%', '100%', '29%', '0%']);
});

it("tells no negative age when another node's clock is ahead", () => {
  expect(formatAge('2030-01-01T00:00:02Z', '2030-01-01T00:00:00Z')).toBe('0 ms');
});

it('heats what is drawn and has a value, and keeps seconds apart from milliseconds beside a wait of days', () => {
  const step = (elementId: string, visits: number, meanMs: number, kind: string | null = 'jobTask') => ({
    elementId,
    kind,
    visits,
    duration: { count: visits, meanMs, longestMs: meanMs },
  });
  const steps = [step('start', 8, 0), step('quick', 8, 20), step('slow', 4, 9000), step('wait', 2, 48 * HOUR)];
  const strengths = (view: 'frequency' | 'duration') =>
    heatOf([...steps, step('removed', 99, 99 * HOUR, null)], view).map(
      ({ elementId, strength }) => `${elementId} ${strength.toFixed(2)}`,
    );

  expect(strengths('frequency')).toEqual(['start 1.00', 'quick 1.00', 'slow 0.50', 'wait 0.25']);
  expect(strengths('duration')).toEqual(['quick 0.16', 'slow 0.48', 'wait 1.00']);
});
