import type { Json, JsonObject } from '@millrace/feel';
import { Refusal } from '../host/refusal.ts';

const MAX_DEPTH = 100;

const refuse = (path: string, what: string): never => {
  throw new Refusal({ code: 'INVALID_VALUE', message: `${path} ${what}.` });
};

const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

const hasToJson = (value: unknown): value is { toJSON(): unknown } =>
  typeof value === 'object' && value !== null && 'toJSON' in value && typeof value.toJSON === 'function';

/** A copy, as it would reach the server: a `Date` becomes text. What JSON would damage is refused, as the SDK does. */
export function overTheWire(given: unknown, path: string, depth = 0): Json {
  if (ArrayBuffer.isView(given)) return refuse(path, 'is binary data. Send it as a base64 string');
  if (given instanceof Date && Number.isNaN(given.getTime()))
    return refuse(path, 'is an invalid Date. Send a valid one');
  const value = hasToJson(given) ? given.toJSON() : given;
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') {
    const isExact = Number.isInteger(value) ? Number.isSafeInteger(value) : Number.isFinite(value);
    return isExact ? value + 0 : refuse(path, `is ${value}, which JSON cannot keep exactly. Send it as a string`);
  }
  if (depth >= MAX_DEPTH)
    return refuse(`${path.slice(0, 80)}…`, `nests over ${MAX_DEPTH} levels deep, or holds itself. Flatten it`);
  if (Array.isArray(value)) return Array.from(value, (item, at) => overTheWire(item, `${path}[${at}]`, depth + 1));
  if (typeof value !== 'object' || kindOf(value) !== 'Object') {
    return refuse(path, `is of the type ${kindOf(value)}, which JSON cannot hold. Send text, a list or a plain object`);
  }
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([name, member]) => [name, overTheWire(member, `${path}.${name}`, depth + 1)]));
}

export function variablesOf(given: unknown, path = 'variables'): JsonObject {
  const value = overTheWire(given ?? {}, path);
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value;
  return refuse(path, 'must be an object of variables, such as { total: 40 }');
}

/** Types catch a misspelt option only where they are checked, and test runners do not check them. */
export function checkKeys(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  throw new Refusal({ code: 'UNKNOWN_OPTION', message: `"${unknown}" is not known here. Use ${known.join(', ')}.` });
}
