import type { Json, JsonObject } from '@millrace/feel';
import type { Activation, VariableStore } from './activation.ts';
import { activationOf, lineage, parentOf, ROOT, type InstanceState } from './instance.ts';
import { readPart, readParts } from './parts.ts';
import { getOwn, setOwn } from './records.ts';

export const holds = (store: VariableStore, name: string): boolean =>
  getOwn(store.variables, name) !== undefined || getOwn(store.large, name) !== undefined;

/** The value in the nearest scope that has the name. */
export function lookUp(state: InstanceState, from: Activation | undefined, name: string): Json | undefined {
  for (let scope = from; scope; scope = parentOf(state, scope)) {
    const value = getOwn(scope.variables, name);
    if (value !== undefined) return value;
    const large = getOwn(scope.large, name);
    if (large) return readPart(state, large.part);
  }
  return undefined;
}

/** Everything that an activation sees, with large values still as references. */
export function flatten(state: InstanceState, from: Activation): Required<VariableStore> {
  const seen: Required<VariableStore> = { variables: {}, large: {} };
  for (const { variables = {}, large = {} } of lineage(state, from)) {
    for (const [name, value] of Object.entries(variables)) if (!holds(seen, name)) setOwn(seen.variables, name, value);
    for (const [name, value] of Object.entries(large)) if (!holds(seen, name)) setOwn(seen.large, name, value);
  }
  return seen;
}

export function valuesOf(state: InstanceState, store: VariableStore): JsonObject {
  const values = { ...store.variables };
  const large = Object.entries(store.large ?? {});
  const parts = readParts(
    state,
    large.map(([, { part }]) => part),
  );
  for (const [index, [name]] of large.entries()) setOwn(values, name, parts[index] ?? null);
  return values;
}

export const visibleVariables = (state: InstanceState, activation: number): JsonObject =>
  valuesOf(state, flatten(state, activationOf(state, activation)));

export const rootVariables = (state: InstanceState): JsonObject => valuesOf(state, activationOf(state, ROOT));
