import type { Run } from '../run.ts';
import { formatValue } from '../values/format.ts';
import type { Value } from '../values/value.ts';
import { anything, list, optional, overload, type Overload, text, truncated } from './signature.ts';

function ofOne(name: string, body: (value: string, run: Run) => Value): Overload {
  return overload(name, [text('string')], (run, value) => {
    run.spendOnText(value.length);
    return body(value, run);
  });
}

function ofTwo(name: string, body: (value: string, match: string, run: Run) => Value): Overload {
  return overload(name, [text('string'), text('match')], (run, value, match) => {
    run.spendOnText(value.length + match.length);
    return body(value, match, run);
  });
}

/** FEEL counts code points, where JavaScript counts UTF-16 units. */
function charactersOf(value: string, run: Run): string | string[] {
  if (!/[\ud800-\udbff]/.test(value)) return value;
  run.spend(value.length / 2);
  return Array.from(value);
}

const NATIVE_SEARCH_LIMIT = 200;

/** The native search can take the product of the two lengths, so a long needle is found by Knuth, Morris and Pratt. */
function indexOf(value: string, match: string, run: Run): number {
  if (match.length <= NATIVE_SEARCH_LIMIT) return value.indexOf(match);
  run.spend((value.length + match.length) / 8);
  const borders = new Int32Array(match.length);
  const advance = (matched: number, unit: number): number => {
    let length = matched;
    while (length > 0 && match.charCodeAt(length) !== unit) length = borders[length - 1] ?? 0;
    return match.charCodeAt(length) === unit ? length + 1 : 0;
  };
  for (let at = 1; at < match.length; at++) borders[at] = advance(borders[at - 1] ?? 0, match.charCodeAt(at));
  for (let at = 0, matched = 0; at < value.length; at++) {
    matched = advance(matched, value.charCodeAt(at));
    if (matched === match.length) return at + 1 - matched;
  }
  return -1;
}

function substring(run: Run, value: string, position: number, length: number | undefined): Value {
  if (position === 0) return run.warn('substring() counts positions from 1, or back from -1.');
  if (length !== undefined && length < 0) return run.warn('substring() needs a length of at least 0.');
  run.spendOnText(value.length);
  const characters = charactersOf(value, run);
  const start = position > 0 ? position - 1 : Math.max(0, characters.length + position);
  const part = characters.slice(start, length === undefined ? undefined : start + length);
  return typeof part === 'string' ? part : part.join('');
}

function join(run: Run, items: Value[], delimiter: string = '', prefix: string = '', suffix: string = ''): Value {
  const parts: string[] = [];
  run.spendOnText(prefix.length + suffix.length + 8 * items.length);
  for (const item of items) {
    if (item === null) continue;
    if (typeof item !== 'string') return run.warn('string join() joins strings only. Use string() on the other items.');
    run.spendOnText(item.length + delimiter.length);
    parts.push(item);
  }
  return prefix + parts.join(delimiter) + suffix;
}

export const STRING_FUNCTIONS: Overload[] = [
  overload('string', [anything('from')], (run, value) => (value === null ? null : formatValue(value, run))),
  overload('substring', [text('string'), truncated('start position'), optional(truncated('length'))], substring),
  overload('string join', [list('list'), optional(text('delimiter'))], (run, items, by) => join(run, items, by)),
  overload('string join', [list('list'), optional(text('delimiter')), text('prefix'), text('suffix')], join),
  ofOne('string length', (value, run) => charactersOf(value, run).length),
  ofOne('upper case', (value) => value.toUpperCase()),
  ofOne('lower case', (value) => value.toLowerCase()),
  ofOne('trim', (value) => value.trim()),
  ofOne('is blank', (value) => value.trim() === ''),
  ofTwo('contains', (value, match, run) => indexOf(value, match, run) >= 0),
  ofTwo('starts with', (value, match) => value.startsWith(match)),
  ofTwo('ends with', (value, match) => value.endsWith(match)),
  ofTwo('substring before', (value, match, run) => value.slice(0, Math.max(0, indexOf(value, match, run)))),
  ofTwo('substring after', (value, match, run) => {
    const index = indexOf(value, match, run);
    return index < 0 ? '' : value.slice(index + match.length);
  }),
];
