import type { Run } from '../run.ts';
import { temporalProperty } from '../temporal/properties.ts';
import { isTemporal } from '../temporal/temporal.ts';
import { describe, entryOf, isContext, Range, type Value } from './value.ts';

/** `value.name`. On a list it is taken of each item. */
export function property(value: Value, name: string, run: Run): Value {
  if (isContext(value)) {
    const entry = entryOf(value, name);
    return entry === undefined ? run.warn(`The context has no entry "${name}".`) : entry;
  }
  if (Array.isArray(value)) {
    run.spend(value.length);
    run.enter(3);
    const items = value.map((item) => property(item, name, run));
    run.leave(3);
    return items;
  }
  run.spend(4);
  const found = isTemporal(value) ? temporalProperty(value, name) : rangeProperty(value, name);
  return found === undefined ? run.warn(`Cannot read "${name}" of ${describe(value)}.`) : found;
}

function rangeProperty(value: Value, name: string): Value | undefined {
  if (!(value instanceof Range)) return undefined;
  if (name === 'start' || name === 'end') return value[name];
  if (name === 'start included') return value.startIncluded;
  return name === 'end included' ? value.endIncluded : undefined;
}
