import type { Json, JsonObject } from '@millrace/feel';
import type { EvidenceChange } from '../events.ts';
import type { Activation } from '../state/activation.ts';
import { activationOf, type InstanceState } from '../state/instance.ts';
import { getOwn } from '../state/records.ts';
import { lookUp } from '../state/variables.ts';
import type { TaskWait } from '../state/waits.ts';

const isObject = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The order of an object's keys does not matter. */
export function isSame(one: Json | undefined, other: Json | undefined): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((item, index) => isSame(item, other[index]));
  }
  if (!isObject(one) || !isObject(other)) return false;
  const names = Object.keys(one);
  return names.length === Object.keys(other).length && names.every((name) => isSame(one[name], getOwn(other, name)));
}

/** As in FEEL, a path into a list gives a list. */
function entryOf(value: Json, name: string): Json {
  if (Array.isArray(value)) return value.map((item) => entryOf(item, name));
  return (isObject(value) ? getOwn(value, name) : undefined) ?? null;
}

export const variableIn = (path: string): string => path.split('.', 1)[0] ?? path;

/** A variable may also have dots in its own name. What is missing is null. */
function follow(path: string, variable: (name: string) => Json | undefined): Json {
  const [name = '', ...rest] = path.split('.');
  const value = variable(name);
  return value === undefined ? (variable(path) ?? null) : rest.reduce(entryOf, value);
}

export const valueAt = (state: InstanceState, scope: Activation, path: string): Json =>
  follow(path, (name) => lookUp(state, scope, name));

export const valueIn = (variables: JsonObject, path: string): Json => follow(path, (name) => getOwn(variables, name));

export const valuesAt = (state: InstanceState, scope: Activation, paths: string[]): JsonObject =>
  Object.fromEntries(paths.map((path) => [path, valueAt(state, scope, path)]));

/** The values on which an approval would be decided now, by the name or path in its `evidence`. */
export const evidenceOf = (state: InstanceState, task: TaskWait): JsonObject =>
  valuesAt(state, activationOf(state, task.activation), task.approval?.evidence ?? []);

export const changesBetween = (before: JsonObject, after: JsonObject): EvidenceChange[] =>
  Object.entries(after)
    .map(([name, value]) => ({ name, before: getOwn(before, name) ?? null, after: value }))
    .filter((change) => !isSame(change.before, change.after));
