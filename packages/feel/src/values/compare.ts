import type { Run } from '../run.ts';
import type { ComparisonOperator } from '../syntax/ast.ts';
import { compareTemporals } from '../temporal/compare.ts';
import { readBeside } from '../temporal/stored.ts';
import { isTemporal } from '../temporal/temporal.ts';
import { compareNumbers } from './number.ts';
import { type Context, describe, entriesOf, entryOf, isContext, isNumber, kindOf, Range, type Value } from './value.ts';

/** FEEL's three truth values. */
export type Truth = boolean | null;

/** Negative, zero or positive; null if the two have no order. */
export function order(left: Value, right: Value, run: Run): number | null {
  if (isNumber(left)) return isNumber(right) ? compareNumbers(left, right, run) : null;
  if (typeof left === 'string') {
    if (typeof right !== 'string') return null;
    run.spendOnText(Math.min(left.length, right.length));
    return left < right ? -1 : left > right ? 1 : 0;
  }
  if (!isTemporal(left) || !isTemporal(right)) return null;
  run.spend(4);
  return compareTemporals(left, right);
}

/** Null for values of different kinds, except that anything may be compared with null. */
export function equals(left: Value, right: Value, run: Run): Truth {
  if (left === null || right === null) return left === right;
  if (typeof left === 'number' && typeof right === 'number') return left === right;
  const kind = kindOf(left);
  if (kind !== kindOf(right)) return null;
  if (kind === 'boolean' || kind === 'function') return left === right;
  if (kind !== 'list' && kind !== 'context' && kind !== 'range') {
    const sign = order(left, right, run);
    return sign === null ? null : sign === 0;
  }
  run.enter(3);
  const result = structuresEqual(left, right, run);
  run.leave(3);
  return result;
}

function structuresEqual(left: Value, right: Value, run: Run): Truth {
  if (Array.isArray(left) && Array.isArray(right)) return listsEqual(left, right, run);
  if (isContext(left) && isContext(right)) return contextsEqual(left, right, run);
  if (!(left instanceof Range && right instanceof Range)) return null;
  return listsEqual(partsOf(left), partsOf(right), run);
}

function partsOf(range: Range): Value[] {
  return [range.operator ?? null, range.startIncluded, range.endIncluded, range.start, range.end];
}

function listsEqual(left: Value[], right: Value[], run: Run): Truth {
  if (left.length !== right.length) return false;
  for (let index = 0; index < left.length; index++) {
    run.spend(1);
    if (equals(left[index] ?? null, right[index] ?? null, run) !== true) return false;
  }
  return true;
}

function contextsEqual(left: Context, right: Context, run: Run): Truth {
  const entries = entriesOf(left, run);
  if (entries.length !== entriesOf(right, run).length) return false;
  for (const [key, value] of entries) {
    const other = entryOf(right, key);
    const result = other === undefined ? false : equals(value, other, run);
    if (result !== true) return result;
  }
  return true;
}

export function compare(operator: ComparisonOperator, first: Value, second: Value, run: Run): Truth {
  const left = readBeside(first, second, run);
  const right = readBeside(second, first, run);
  if (operator === '=' || operator === '!=') {
    const same = equals(left, right, run);
    return same === null ? cannotCompare(left, right, run) : same === (operator === '=');
  }
  const sign = order(left, right, run);
  if (sign === null) return cannotCompare(left, right, run);
  if (operator === '<') return sign < 0;
  if (operator === '<=') return sign <= 0;
  return operator === '>' ? sign > 0 : sign >= 0;
}

export function cannotCompare(left: Value, right: Value, run: Run): null {
  if (isTemporal(left) && isTemporal(right) && left.kind === right.kind) {
    return run.warn(`Cannot compare ${describe(left)} that has an offset or zone with one that has none.`);
  }
  return run.warn(`Cannot compare ${describe(left)} with ${describe(right)}.`);
}

export function both(left: Value, right: Value): Truth {
  if (left === false || right === false) return false;
  return left === true && right === true ? true : null;
}

export function either(left: Value, right: Value): Truth {
  if (left === true || right === true) return true;
  return left === false && right === false ? false : null;
}

export function rangeIncludes(range: Range, value: Value, run: Run): Truth {
  if (range.operator) return compare(range.operator, value, range.start ?? range.end, run);
  const afterStart = compare(range.startIncluded ? '>=' : '>', value, range.start, run);
  const beforeEnd = compare(range.endIncluded ? '<=' : '<', value, range.end, run);
  return afterStart === null || beforeEnd === null ? null : afterStart && beforeEnd;
}
