import type { FeelFunction } from '../values/value.ts';
import { AGGREGATE_FUNCTIONS } from './aggregates.ts';
import { CONTEXT_FUNCTIONS } from './contexts.ts';
import { dispatcher } from './dispatch.ts';
import { ENCODING_FUNCTIONS } from './encodings.ts';
import { LIST_FUNCTIONS } from './lists.ts';
import { LOGIC_FUNCTIONS } from './logic.ts';
import { NUMBER_FUNCTIONS } from './numbers.ts';
import { PATTERN_FUNCTIONS } from './patterns.ts';
import { RANDOM_FUNCTIONS } from './random.ts';
import { RANGE_FROM_TEXT } from './range-text.ts';
import { RANGE_FUNCTIONS } from './ranges.ts';
import type { Overload } from './signature.ts';
import { STRING_FUNCTIONS } from './strings.ts';
import { TEMPORAL_FUNCTIONS } from './temporal.ts';

const overloadsByName = new Map<string, Overload[]>();
for (const overload of [
  ...AGGREGATE_FUNCTIONS,
  ...CONTEXT_FUNCTIONS,
  ...ENCODING_FUNCTIONS,
  ...LIST_FUNCTIONS,
  ...LOGIC_FUNCTIONS,
  ...NUMBER_FUNCTIONS,
  ...PATTERN_FUNCTIONS,
  ...RANDOM_FUNCTIONS,
  ...RANGE_FUNCTIONS,
  RANGE_FROM_TEXT,
  ...STRING_FUNCTIONS,
  ...TEMPORAL_FUNCTIONS,
]) {
  overloadsByName.set(overload.name, [...(overloadsByName.get(overload.name) ?? []), overload]);
}

const functions = new Map([...overloadsByName].map(([name, overloads]) => [name, dispatcher(name, overloads)]));

export function builtInFunction(name: string): FeelFunction | undefined {
  return functions.get(name);
}

export interface Signature {
  name: string;
  parameters: readonly { name: string; type: string; optional?: boolean; gathers?: boolean }[];
}

/** Every way to call each built-in function. */
export function builtInSignatures(): ReadonlyMap<string, readonly Signature[]> {
  return overloadsByName;
}

export function builtInNames(): Iterable<string> {
  return functions.keys();
}
