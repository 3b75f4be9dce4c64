import type { Run } from '../run.ts';
import { type FeelNumber, isInteger, toDouble } from '../values/number.ts';
import { type Context, FeelFunction, isContext, isNumber, type Value } from '../values/value.ts';

export const MISMATCH = Symbol('mismatch');

export interface Parameter<T> {
  name: string;
  /** For messages. */
  type: string;
  read(value: Value): T | typeof MISMATCH;
  optional?: boolean;
  /** The last parameter may gather all the remaining arguments into a list. */
  gathers?: boolean;
}

/** One signature of a built-in function. Those that share a name are tried in order. */
export interface Overload {
  name: string;
  parameters: readonly Parameter<unknown>[];
  apply(run: Run, values: unknown[]): Value;
}

export function overload<const T extends unknown[]>(
  name: string,
  parameters: { [Index in keyof T]: Parameter<T[Index]> },
  body: (run: Run, ...values: T) => Value,
): Overload {
  return { name, parameters, apply: (run, values) => body(run, ...(values as T)) };
}

/** A parameter that takes one value, or a list of just that value. */
export function scalar<T>(type: string, read: (value: Value) => T | undefined): (name: string) => Parameter<T> {
  return (name) => ({
    name,
    type,
    read: (value) => read(Array.isArray(value) && value.length === 1 ? (value[0] ?? null) : value) ?? MISMATCH,
  });
}

export const text = scalar<string>('string', (value) => (typeof value === 'string' ? value : undefined));
export const boolean = scalar<boolean>('boolean', (value) => (typeof value === 'boolean' ? value : undefined));
export const number = scalar<FeelNumber>('number', (value) => (isNumber(value) ? value : undefined));
export const context = scalar<Context>('context', (value) => (isContext(value) ? value : undefined));
export const callable = scalar<FeelFunction>('function', (value) =>
  value instanceof FeelFunction ? value : undefined,
);

/** A position or a count, of which any fraction is dropped. */
export const truncated = scalar<number>('number', (value) =>
  isNumber(value) ? Math.trunc(toDouble(value)) : undefined,
);

export const integer = scalar<number>('whole number', (value) =>
  isNumber(value) && isInteger(value) ? toDouble(value) : undefined,
);

export function anything(name: string): Parameter<Value> {
  return { name, type: 'any', read: (value) => value };
}

/** Takes a single value as a list of one. */
export function list(name: string): Parameter<Value[]> {
  return { name, type: 'list', read: (value) => (value === null ? MISMATCH : Array.isArray(value) ? value : [value]) };
}

export function strictList(name: string): Parameter<Value[]> {
  return { name, type: 'list', read: (value) => (Array.isArray(value) ? value : MISMATCH) };
}

/** All the remaining arguments. */
export function rest(name: string): Parameter<Value[]> {
  return { ...strictList(name), type: 'any…', gathers: true };
}

/** May be left out, or be null. */
export function optional<T>(parameter: Parameter<T>): Parameter<T | undefined> {
  return { ...parameter, optional: true, read: (value) => (value === null ? undefined : parameter.read(value)) };
}

/** May be left out, but not be null. */
export function omissible<T>(parameter: Parameter<T>): Parameter<T | undefined> {
  return { ...parameter, optional: true };
}

/** The two forms of `sum([1, 2])` and `sum(1, 2)`. */
export function aggregate(name: string, body: (run: Run, items: Value[]) => Value): Overload[] {
  const paid = (run: Run, items: Value[]): Value => {
    run.spend(items.length / 2);
    return body(run, items);
  };
  return [overload(name, [strictList('list')], paid), overload(name, [rest('list')], paid)];
}
