import type { Json, Variables } from '@millrace/api';
import { isObject } from '@millrace/forms';

type Maybe = Json | undefined;

const isBlank = (value: Maybe): boolean => value == null || value === '' || (Array.isArray(value) && !value.length);
const own = (object: Maybe, name: string): Maybe =>
  isObject(object) && Object.hasOwn(object, name) ? object[name] : undefined;
const namesIn = (...objects: Variables[]): string[] => [...new Set(objects.flatMap((object) => Object.keys(object)))];

export function isSame(one: Maybe, other: Maybe): boolean {
  if (isBlank(one) && isBlank(other)) return true;
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((value, index) => isSame(value, other[index]));
  }
  if (!isObject(one) || !isObject(other)) return one === other;
  return namesIn(one, other).every((name) => isSame(own(one, name), own(other, name)));
}

/** Drops the edits at these paths, so that the form shows the case's own values there. */
export function withoutPaths(edits: Variables, paths: string[][]): Variables {
  return Object.fromEntries(
    Object.entries(edits).flatMap(([name, value]): [string, Json][] => {
      const inner = paths.filter(([first]) => first === name).map((path) => path.slice(1));
      if (inner.length === 0) return [[name, value]];
      return isObject(value) && inner.every((path) => path.length > 0) ? [[name, withoutPaths(value, inner)]] : [];
    }),
  );
}

/** The paths of the innermost values. */
export const pathsIn = (value: Json): string[][] =>
  isObject(value)
    ? Object.entries(value).flatMap(([name, inner]) => pathsIn(inner).map((path) => [name, ...path]))
    : [[]];

export interface Difference {
  path: string[];
  before: Json;
  after: Json;
}

/** Looks inside objects, so that a changed amount is not shown as a changed invoice. */
export function differences(before: Maybe, after: Maybe, path: string[] = []): Difference[] {
  if (isObject(before) && isObject(after)) {
    return namesIn(before, after).flatMap((name) => differences(own(before, name), own(after, name), [...path, name]));
  }
  return isSame(before, after) ? [] : [{ path, before: before ?? null, after: after ?? null }];
}
