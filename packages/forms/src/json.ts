import type { Json, JsonObject } from '@millrace/feel';

export type Path = readonly (string | number)[];

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isScalar = (value: Json | undefined): value is null | boolean | number | string =>
  value === null || (value !== undefined && typeof value !== 'object');

/** Names find only an object's own entries, and numbers only a list's. */
export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce<Json | undefined>((value, step) => {
    if (typeof step === 'number') return Array.isArray(value) ? value[step] : undefined;
    return isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }, root);
}

function define(target: object, step: string | number, value: Json): void {
  Object.defineProperty(target, step, { value, enumerable: true, writable: true, configurable: true });
}

/** Makes the objects and lists on the way, in place of whatever else is there. It never touches a prototype. */
export function setAt(root: JsonObject | Json[], path: Path, value: Json): void {
  const [step, next] = path;
  if (step === undefined) return;
  if (next === undefined) return define(root, step, value);
  const found = valueAt(root, [step]);
  const inner = typeof next === 'number' ? (Array.isArray(found) ? found : []) : isObject(found) ? found : {};
  define(root, step, inner);
  setAt(inner, path.slice(1), value);
}

export function copyOf<Value extends Json>(value: Value): Value;
export function copyOf(value: Json): Json {
  if (Array.isArray(value)) return value.map((item) => copyOf(item));
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, copyOf(part)])) : value;
}

export function isSame(left: Json | undefined, right: Json | undefined): boolean {
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, at) => isSame(item, right[at]));
  }
  if (!isObject(left) || !isObject(right)) return left === right;
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => isSame(left[key], valueAt(right, [key])));
}

/** `lines.0.price`: rows count from 0. */
export const pathText = (path: Path): string => path.join('.');
