import { unitOf } from './format.ts';

/** The top of an axis: a round number at or above `highest`, whose half is whole and round too. */
export function topFor(highest: number): number {
  if (highest <= 2) return 2;
  const power = 10 ** Math.floor(Math.log10(highest));
  const tops = [1, 1.2, 1.6, 2, 3, 4, 6, 8].map((factor) => Math.round(factor * power));
  return tops.find((top) => top >= highest && top % 2 === 0) ?? 10 * power;
}

/** Round in the unit that it is told in. */
export function topForDuration(highestMs: number): number {
  const { ms } = unitOf(highestMs);
  return topFor(highestMs / ms) * ms;
}
