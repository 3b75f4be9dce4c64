import type { Json, JsonObject, Step } from '@millrace/feel';
import { isObject } from '@millrace/forms';

export const entryOf = (value: Json | undefined, name: string): Json | undefined =>
  isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;

/** A value that has `leaf` at the end of `steps`. */
export const nested = (steps: readonly Step[], leaf: Json): Json =>
  steps.reduceRight<Json>((inner, step) => (step === null ? [inner] : { [step]: inner }), leaf);

/** The first, with what it lacks filled in from the second. */
export function merged(first: Json | undefined, second: Json | undefined): Json {
  if (first === undefined || first === null) return second ?? null;
  // A path reads the same key of each item, so what looked like an object may be a list's item.
  if (Array.isArray(first)) {
    const item = Array.isArray(second) ? second[0] : isObject(second) ? second : undefined;
    return item === undefined ? first : [merged(first[0], item), ...first.slice(1)];
  }
  if (!isObject(first)) return first;
  if (Array.isArray(second)) return [merged(first, second[0]), ...second.slice(1)];
  if (!isObject(second)) return first;
  const names = new Set([...Object.keys(first), ...Object.keys(second)]);
  return Object.fromEntries([...names].map((name) => [name, merged(entryOf(first, name), entryOf(second, name))]));
}

export const mergedAll = (values: readonly (Json | undefined)[]): Json => values.reduce<Json>(merged, null);

/** What is at the end of `steps`. Lists on the way are gone through, as FEEL's paths do. */
export function valuesAt(value: Json | undefined, steps: readonly Step[]): Json[] {
  let values: Json[] = value === undefined ? [] : [value];
  for (const step of steps) {
    const items = values.flatMap((each) => (Array.isArray(each) ? each : [each]));
    values = step === null ? items : items.map((item) => entryOf(item, step)).filter((part) => part !== undefined);
  }
  return values;
}

/** The keys that a dot after these values can reach. */
export const membersOf = (values: readonly Json[]): JsonObject =>
  mergedAll([{}, ...values.flatMap((value) => valuesAt(value, [null])).filter(isObject)]) as JsonObject;
