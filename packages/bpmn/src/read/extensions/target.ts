import { MILLRACE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readPeriod, reportInvalid, reportMissing, textOf } from '../values.ts';

const LONGEST_MS = 100 * 366 * 24 * 60 * 60 * 1000;

export function readTarget(source: Source): number | undefined {
  const at = source.extension(MILLRACE, 'target');
  if (!at) return undefined;
  if (textOf(at, 'duration') === undefined) reportMissing(source, at, 'duration', '24h');
  const targetMs = readPeriod(source, at, 'duration');
  if (targetMs === undefined || targetMs <= LONGEST_MS) return targetMs;
  reportInvalid(source, at, 'duration', 'a duration of at most 100 years');
  return undefined;
}
