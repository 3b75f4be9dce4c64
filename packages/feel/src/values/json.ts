import { Abort, type Run } from '../run.ts';
import { isTemporal } from '../temporal/temporal.ts';
import { formatValue } from './format.ts';
import { toStorable } from './number.ts';
import { FeelFunction, isNumber, Range, type Value } from './value.ts';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

const MAX_NESTING = 100;
const STEPS_PER_VALUE = 0.25;
const STEPS_PER_STRUCTURE = 1;

/** A fresh copy as JSON. Aborts on what cannot be stored, unless `standIn` says what to put in its place. */
export function toJson(value: Value, run: Run, standIn?: (value: Value) => Json): Json {
  const refuse = (part: Value, what: string): Json => {
    if (standIn) return standIn(part);
    throw new Abort(`The result cannot be stored, because it ${what}`);
  };
  const convert = (part: Value, level: number): Json => {
    run.spend(STEPS_PER_VALUE);
    if (part === null || typeof part === 'boolean') return part;
    if (typeof part === 'string') {
      run.spendOnText(part.length);
      return part;
    }
    if (typeof part === 'number') return part + 0;
    if (isNumber(part)) {
      run.spend(8);
      return toStorable(part) ?? refuse(part, 'holds a number too large for JSON to keep exactly. Use string() on it.');
    }
    if (part instanceof FeelFunction) return refuse(part, 'holds a function. Call the function, or leave it out.');
    if (part instanceof Range) return formatValue(part, run);
    if (isTemporal(part)) {
      run.spend(10);
      return part.toIso();
    }
    if (level >= MAX_NESTING) return refuse(part, `nests more than ${MAX_NESTING} levels deep. Flatten it.`);
    run.spend(STEPS_PER_STRUCTURE);
    if (Array.isArray(part)) return part.map((item) => convert(item, level + 1));
    const object: JsonObject = {};
    for (const key of Object.keys(part)) {
      run.spendOnText(key.length + 4);
      setMember(object, key, convert(part[key] ?? null, level + 1));
    }
    return object;
  };
  return convert(value, 0);
}

function setMember(object: JsonObject, key: string, value: Json): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
