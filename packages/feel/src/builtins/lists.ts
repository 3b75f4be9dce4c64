import type { Run } from '../run.ts';
import { equals, order } from '../values/compare.ts';
import { toDouble } from '../values/number.ts';
import { entriesOf, type FeelFunction, isContext, isNumber, kindOf, type Value } from '../values/value.ts';
import { anything, callable, integer, list, omissible, overload, type Overload, rest, truncated } from './signature.ts';

const STEPS_PER_COPIED_ITEM = 0.5;

function copying(run: Run, items: Value[]): Value[] {
  run.spend(items.length * STEPS_PER_COPIED_ITEM);
  return items;
}

/** Positions count from 1, or back from -1. */
function atPosition(run: Run, items: Value[], position: number, body: (index: number) => Value): Value {
  if (position === 0 || Math.abs(position) > items.length) {
    return run.warn(`A list of ${items.length} has no position ${position}.`);
  }
  copying(run, items);
  return body(position > 0 ? position - 1 : items.length + position);
}

function concatenate(run: Run, lists: Value[]): Value[] | null {
  if (lists.includes(null)) return run.warn('Cannot join null to a list.');
  const joined: Value[] = [];
  for (const part of lists) {
    for (const item of copying(run, Array.isArray(part) ? part : [part])) joined.push(item);
  }
  return joined;
}

function flattenInto(target: Value[], items: Value[], run: Run): Value[] {
  run.spend(1 + items.length * STEPS_PER_COPIED_ITEM);
  run.enter(2);
  for (const item of items) {
    if (Array.isArray(item)) flattenInto(target, item, run);
    else target.push(item);
  }
  run.leave(2);
  return target;
}

/** Equal values share a fingerprint, so that finding duplicates does not compare every pair. */
function fingerprint(value: Value, run: Run, levels: number): string {
  run.spend(6);
  if (isNumber(value)) return String(toDouble(value));
  if (typeof value === 'string') {
    run.spendOnText(value.length);
    return value.length > 200 ? value.slice(0, 100) + value.slice(-100) : value;
  }
  if (levels > 0 && Array.isArray(value)) return value.map((item) => fingerprint(item, run, levels - 1)).join();
  if (levels > 0 && isContext(value)) {
    const parts = entriesOf(value, run).map(([, entry]) => fingerprint(entry, run, levels - 1));
    return parts.sort().join();
  }
  return kindOf(value);
}

function groupEqual(run: Run, items: Value[]): { value: Value; count: number }[] {
  const groups: { value: Value; count: number }[] = [];
  const buckets = new Map<string, typeof groups>();
  for (const value of items) {
    const key = fingerprint(value, run, 2);
    const bucket = buckets.get(key) ?? [];
    buckets.set(key, bucket);
    run.spend(bucket.length);
    const group = bucket.find((candidate) => equals(candidate.value, value, run) === true);
    if (group) group.count++;
    else {
      const created = { value, count: 1 };
      bucket.push(created);
      groups.push(created);
    }
  }
  return groups;
}

function distinct(run: Run, items: Value[] | null): Value {
  return items && groupEqual(run, items).map(({ value }) => value);
}

function positionsOf(run: Run, items: Value[], match: Value): number[] {
  run.spend(items.length / 2);
  const positions: number[] = [];
  for (const [index, item] of items.entries()) if (equals(item, match, run) === true) positions.push(index + 1);
  return positions;
}

function sort(run: Run, items: Value[], precedes: FeelFunction | undefined): Value {
  let failed = false;
  const isBefore = (left: Value, right: Value): boolean => {
    run.spend(1);
    const sign = precedes ? null : order(left, right, run);
    const verdict = precedes ? precedes.invoke([left, right], undefined, run) : sign === null ? null : sign < 0;
    failed ||= typeof verdict !== 'boolean';
    return verdict === true;
  };
  const sorted = items.toSorted((left, right) => (isBefore(left, right) ? -1 : isBefore(right, left) ? 1 : 0));
  return failed ? run.warn('sort() could not tell which of two items comes first.') : sorted;
}

function replaceMatches(run: Run, items: Value[], match: FeelFunction, newItem: Value): Value {
  const verdicts = items.map((item) => match.invoke([item, newItem], undefined, run));
  if (verdicts.some((verdict) => typeof verdict !== 'boolean')) {
    return run.warn('The match function of list replace() must answer true or false.');
  }
  return items.map((item, index) => (verdicts[index] ? newItem : item));
}

function partition(run: Run, items: Value[], size: number): Value {
  if (size < 1) return run.warn('partition() needs a size of at least 1.');
  run.spend(items.length);
  const parts: Value[] = [];
  for (let start = 0; start < items.length; start += size) parts.push(items.slice(start, start + size));
  return parts;
}

export const LIST_FUNCTIONS: Overload[] = [
  overload('count', [list('list')], (_run, items) => items.length),
  overload('is empty', [list('list')], (_run, items) => items.length === 0),
  overload('list contains', [list('list'), anything('element')], (run, items, element) => {
    return positionsOf(run, items, element).length > 0;
  }),
  overload('index of', [list('list'), anything('match')], positionsOf),
  overload(
    'sublist',
    [list('list'), integer('start position'), omissible(integer('length'))],
    (run, items, at, size) => {
      if (size !== undefined && size < 0) return run.warn('sublist() needs a length of at least 0.');
      if (at === items.length + 1) return [];
      return atPosition(run, items, at, (index) => items.slice(index, size === undefined ? undefined : index + size));
    },
  ),
  overload('append', [list('list'), rest('item')], (run, items, added) => concatenate(run, [items, added])),
  overload('append', [list('list'), list('items')], (run, items, added) => concatenate(run, [items, added])),
  ...['list', 'lists'].map((name) => overload('concatenate', [rest(name)], concatenate)),
  overload('insert before', [list('list'), integer('position'), anything('newItem')], (run, items, position, item) => {
    if (position === items.length + 1) return concatenate(run, [items, [item]]);
    return atPosition(run, items, position, (index) => items.toSpliced(index, 0, item));
  }),
  overload('remove', [list('list'), integer('position')], (run, items, position) =>
    atPosition(run, items, position, (index) => items.toSpliced(index, 1)),
  ),
  overload('list replace', [list('list'), truncated('position'), anything('newItem')], (run, items, position, item) =>
    atPosition(run, items, position, (index) => items.with(index, item)),
  ),
  overload('list replace', [list('list'), callable('match'), anything('newItem')], replaceMatches),
  overload('reverse', [list('list')], (run, items) => copying(run, items).toReversed()),
  overload('union', [rest('list')], (run, lists) => distinct(run, concatenate(run, lists))),
  overload('distinct values', [list('list')], distinct),
  overload('duplicate values', [list('list')], (run, items) =>
    groupEqual(run, items).flatMap(({ value, count }) => (count > 1 ? [value] : [])),
  ),
  overload('flatten', [list('list')], (run, items) => flattenInto([], items, run)),
  overload('sort', [list('list'), omissible(callable('precedes'))], sort),
  overload('partition', [list('list'), integer('size')], partition),
];
