import { expect, it } from 'vitest';
import { LARGEST_STEP, paceOf } from './pace.ts';

it('spends most of every rate, and never more, in steps of a bounded size', () => {
  const wrong = Array.from({ length: 10_000 }, (_, index) => index + 1).filter((rate) => {
    const { size, everyMs } = paceOf(rate);
    const perSecond = size * Math.round(1000 / everyMs);
    return size < 1 || size > LARGEST_STEP || perSecond > rate || perSecond < 0.85 * rate;
  });
  expect(wrong).toEqual([]);
});
