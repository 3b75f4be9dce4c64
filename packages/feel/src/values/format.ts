import type { Run } from '../run.ts';
import { isTemporal } from '../temporal/temporal.ts';
import { formatNumber } from './number.ts';
import { entriesOf, FeelFunction, isNumber, Range, type Value } from './value.ts';

/** The value as `string()` gives it. Strings inside lists and contexts are quoted. */
export function formatValue(value: Value, run: Run): string {
  return typeof value === 'string' ? value : formatPart(value, run);
}

function formatPart(value: Value, run: Run): string {
  run.enter(3);
  const text = spell(value, run);
  run.leave(3);
  run.spendOnText(text.length + 48);
  return text;
}

function spell(value: Value, run: Run): string {
  if (value === null || typeof value === 'boolean') return String(value);
  if (typeof value === 'string') return `"${value.replace(/["\\]/g, '\\$&')}"`;
  if (isNumber(value)) return formatNumber(value, run);
  if (isTemporal(value)) return value.toString();
  if (value instanceof FeelFunction) return `function(${value.parameterNames.join(', ')})`;
  if (value instanceof Range) return spellRange(value, run);
  if (Array.isArray(value)) return `[${value.map((item) => formatPart(item, run)).join(', ')}]`;
  const entries = entriesOf(value, run).map(
    ([key, entry]) => `${/^[\p{L}_][\p{L}\d_ ]*$/u.test(key) ? key : formatPart(key, run)}: ${formatPart(entry, run)}`,
  );
  return `{${entries.join(', ')}}`;
}

function spellRange({ start, end, startIncluded, endIncluded, operator }: Range, run: Run): string {
  if (operator) return `${operator} ${formatPart(start ?? end, run)}`;
  return `${startIncluded ? '[' : '('}${formatPart(start, run)}..${formatPart(end, run)}${endIncluded ? ']' : ')'}`;
}

/** A short form of the value for messages, at a cost that does not depend on its size. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
