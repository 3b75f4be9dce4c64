import type { Run } from '../run.ts';
import { parseDate, parseDateTime, parseDuration, parseTime, spendOnParsing } from '../temporal/parse.ts';
import type { FeelType } from './types.ts';
import { entriesOf, entryOf, isContext, newContext, type Value } from './value.ts';

const PARSERS = new Map<string, (text: string) => Value | undefined>([
  // Camunda 7 has one type `date` for days and instants alike.
  ['date', (text): Value | undefined => parseDate(text) ?? parseDateTime(text)],
  ['time', parseTime],
  ['date and time', parseDateTime],
  ['days and time duration', parseDuration],
  ['years and months duration', parseDuration],
]);

/**
 * Gives back what JSON loses, by a declared type: ISO strings become dates, times and durations, and the entries that
 * a context leaves out become null. What does not fit stays as it is.
 */
export function revive(value: Value, type: FeelType, run: Run): Value {
  if (value === null) return null;
  run.spend(1);
  run.enter(4);
  const revived = reviveByKind(value, type, run);
  run.leave(4);
  return revived;
}

function reviveByKind(value: Value, type: FeelType, run: Run): Value {
  if (type.kind === 'alias') return revive(value, type.target(), run);
  if (type.kind === 'list') {
    if (type.element.kind === 'any') return value;
    return Array.isArray(value)
      ? value.map((item) => revive(item, type.element, run))
      : revive(value, type.element, run);
  }
  if (type.kind === 'context' && type.entries.length > 0 && isContext(value)) {
    const context = newContext();
    for (const [key, entry] of entriesOf(value, run)) context[key] = entry;
    run.spend(type.entries.length);
    for (const [key, entryType] of type.entries) context[key] = revive(entryOf(value, key) ?? null, entryType, run);
    return context;
  }
  const parse = PARSERS.get(type.kind);
  if (!parse || typeof value !== 'string') return value;
  spendOnParsing(value, run);
  return parse(value) ?? value;
}
