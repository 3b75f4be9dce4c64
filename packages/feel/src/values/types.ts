import type { Run } from '../run.ts';
import { FeelDate, FeelDateTime, FeelTime } from '../temporal/temporal.ts';
import { describe, entryOf, FeelFunction, isContext, type Kind, kindOf, Range, type Value } from './value.ts';

export type Shape =
  | { kind: 'any' | Exclude<Kind, 'list' | 'range' | 'context' | 'function'> }
  | { kind: 'list' | 'range'; element: FeelType }
  | { kind: 'context'; entries: [string, FeelType][] }
  | { kind: 'function'; parameters?: FeelType[]; result: FeelType }
  /** Another type, found late so that types may refer to themselves. */
  | { kind: 'alias'; target: () => FeelType };

export type FeelType = Shape & {
  name: string;
  /** Narrows the type to some of its values. */
  allows?: (value: Value, run: Run) => boolean;
};

export const ANY: FeelType = { kind: 'any', name: 'Any' };

const SCALARS = [
  'boolean',
  'string',
  'number',
  'date',
  'time',
  'date and time',
  'days and time duration',
  'years and months duration',
] as const;

export const BUILT_IN_TYPES: ReadonlyMap<string, FeelType> = new Map(
  (
    [
      ANY,
      { kind: 'null', name: 'Null' },
      { kind: 'list', name: 'list', element: ANY },
      { kind: 'range', name: 'range', element: ANY },
      { kind: 'context', name: 'context', entries: [] },
      { kind: 'function', name: 'function', result: ANY },
      ...SCALARS.map((kind) => ({ kind, name: kind })),
    ] satisfies FeelType[]
  ).map((type) => [type.name, type]),
);

/** Null conforms to every type. With `constrained`, a type's allowed values count too. */
export function conforms(value: Value, type: FeelType, run: Run, constrained: boolean): boolean {
  if (value === null) return true;
  run.spend(1);
  run.enter(4);
  const result = hasShape(value, type, run, constrained) && (!constrained || (type.allows?.(value, run) ?? true));
  run.leave(4);
  return result;
}

function hasShape(value: Value, type: FeelType, run: Run, constrained: boolean): boolean {
  switch (type.kind) {
    case 'any':
      return true;
    case 'alias':
      return conforms(value, type.target(), run, constrained);
    case 'list':
      if (!Array.isArray(value)) return false;
      return type.element === ANY || value.every((item) => conforms(item, type.element, run, constrained));
    case 'range':
      return value instanceof Range && conforms(value.start ?? value.end, type.element, run, constrained);
    case 'context':
      if (!isContext(value)) return false;
      run.spend(type.entries.length);
      return type.entries.every(([key, entryType]) => {
        const entry = entryOf(value, key);
        return entry !== undefined && conforms(entry, entryType, run, constrained);
      });
    case 'function':
      if (!(value instanceof FeelFunction)) return false;
      return type.parameters === undefined || type.parameters.length === value.parameterNames.length;
    default:
      return kindOf(value) === type.kind;
  }
}

/** DMN's implicit conversions: to and from a list of one, and from a date to its midnight. Else null and a warning. */
export function coerce(value: Value, type: FeelType, what: string, run: Run): Value {
  if (type === ANY || conforms(value, type, run, true)) return value;
  const candidates: Value[] = [[value]];
  if (Array.isArray(value) && value.length === 1) candidates.unshift(value[0] ?? null);
  if (value instanceof FeelDate) candidates.push(new FeelDateTime(value, new FeelTime(0, 0)));
  const converted = candidates.find((candidate) => conforms(candidate, type, run, true));
  if (converted !== undefined) return converted;
  return run.warn(
    conforms(value, type, run, false)
      ? `${what} is not among the values that the type ${type.name} allows.`
      : `${what} is ${describe(value)}, which does not fit the type ${type.name}.`,
  );
}
