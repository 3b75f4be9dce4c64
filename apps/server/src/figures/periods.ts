import type { Period } from '@millrace/api';

export const MINUTE_MS = 60_000;
const [HOUR, DAY] = [60, 24 * 60];

export const minuteOf = (time: number): number => Math.floor(time / MINUTE_MS);

/** Each happening is tallied at each grain, and is kept there for so long. Both are in minutes, finest first. */
export const GRAINS = [
  { grain: 1, keptFor: 3 * HOUR },
  { grain: HOUR, keptFor: 3 * DAY },
  { grain: 6 * HOUR, keptFor: 8 * DAY },
  { grain: DAY, keptFor: 92 * DAY },
] as const;

/** Whole rows of one grain, from the minute `first` until now. */
export interface Span {
  grain: number;
  first: number;
}

const STEPS: Record<Period, { grain: number; steps: number }> = {
  '1h': { grain: 1, steps: 60 },
  '24h': { grain: HOUR, steps: 24 },
  '7d': { grain: 6 * HOUR, steps: 28 },
  '30d': { grain: DAY, steps: 30 },
  '90d': { grain: DAY, steps: 90 },
};

const floorTo = (grain: number, minute: number): number => minute - (minute % grain);

/** Its last step is the one that is under way. */
export function spanOf(period: Period, now: number): Span & { steps: number } {
  const { grain, steps } = STEPS[period];
  return { grain, steps, first: floorTo(grain, minuteOf(now)) - (steps - 1) * grain };
}

/** The finest that reaches back to `since`. */
export function spanSince(since: number, now: number): Span {
  const reaches = ({ grain, keptFor }: (typeof GRAINS)[number]): boolean =>
    floorTo(grain, minuteOf(since)) > minuteOf(now) - keptFor;
  const grain = GRAINS.find(reaches)?.grain ?? DAY;
  return { grain, first: floorTo(grain, minuteOf(since)) };
}
