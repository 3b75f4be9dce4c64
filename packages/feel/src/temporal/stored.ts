import type { Run } from '../run.ts';
import type { Value } from '../values/value.ts';
import { parseTemporal, spendOnParsing } from './parse.ts';
import { isTemporal } from './temporal.ts';

/** Variables hold dates, times and durations as ISO strings. Beside such a value, an operator reads them back. */
export function readBeside(value: Value, other: Value, run: Run): Value {
  if (typeof value !== 'string' || !isTemporal(other)) return value;
  spendOnParsing(value, run);
  return parseTemporal(value) ?? value;
}
