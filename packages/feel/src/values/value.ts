import type { Run } from '../run.ts';
import type { ComparisonOperator } from '../syntax/ast.ts';
import type { Temporal } from '../temporal/temporal.ts';
import { Decimal, type FeelNumber } from './number.ts';
import { Tagged } from './tagged.ts';

/** Every JSON value is a FEEL value as it stands. Values are never changed once they can be seen. */
export type Value = null | boolean | string | FeelNumber | Value[] | Context | Temporal | Range | FeelFunction;

export interface Context {
  [key: string]: Value;
}

export type Kind = 'null' | 'boolean' | 'string' | 'number' | 'list' | 'context' | Tagged['kind'];

export class Range extends Tagged {
  readonly kind = 'range';

  constructor(
    readonly start: Value,
    readonly end: Value,
    readonly startIncluded: boolean,
    readonly endIncluded: boolean,
    /** Set when it was written as `< 5`. Only then does a null end mean "no bound". */
    readonly operator?: ComparisonOperator,
  ) {
    super();
  }
}

/** `names`, when given, names each of the arguments. */
export type Invoke = (values: Value[], names: readonly string[] | undefined, run: Run) => Value;

export class FeelFunction extends Tagged {
  readonly kind = 'function';

  constructor(
    readonly parameterNames: readonly string[],
    readonly invoke: Invoke,
  ) {
    super();
  }
}

export function isNumber(value: Value | undefined): value is FeelNumber {
  return typeof value === 'number' || value instanceof Decimal;
}

export function isContext(value: Value | undefined): value is Context {
  if (typeof value !== 'object' || value === null) return false;
  return !Array.isArray(value) && !(value instanceof Tagged) && !(value instanceof Decimal);
}

export function kindOf(value: Value): Kind {
  if (value === null) return 'null';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'boolean';
  if (isNumber(value)) return 'number';
  if (Array.isArray(value)) return 'list';
  return value instanceof Tagged ? value.kind : 'context';
}

/** For messages: "a number", "null". */
export function describe(value: Value): string {
  return value === null ? 'null' : `a ${kindOf(value)}`;
}

const NO_MEMBERS: object = Object.create(null);

/** A context that inherits nothing, so that `__proto__` is a key like any other. */
export function newContext(): Context {
  return Object.create(NO_MEMBERS);
}

export function entryOf(context: Context, key: string): Value | undefined {
  return Object.hasOwn(context, key) ? context[key] : undefined;
}

/** An object with more keys than this is a hash table, which is slower to walk. */
const MANY_ENTRIES = 1000;

export function entriesOf(context: Context, run: Run): [string, Value][] {
  const entries = Object.entries(context);
  run.spend(entries.length * (entries.length > MANY_ENTRIES ? 8 : 3));
  return entries;
}
