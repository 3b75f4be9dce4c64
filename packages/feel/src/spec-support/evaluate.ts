import { expect, it } from 'vitest';
import { compile, type Environment, type Evaluation, type Json, type JsonObject } from '../index.ts';

/** A Tuesday. */
export const NOW = Date.parse('2030-01-01T09:30:00Z');

export function evaluate(source: string, variables: JsonObject = {}, settings: Partial<Environment> = {}): Evaluation {
  const variable = (name: string): Json | undefined => (Object.hasOwn(variables, name) ? variables[name] : undefined);
  return compile(source).evaluate({ variable, now: NOW, ...settings });
}

export function valueOf(source: string, variables: JsonObject = {}, settings: Partial<Environment> = {}): Json {
  const evaluation = evaluate(source, variables, settings);
  if (!evaluation.ok) throw new Error(evaluation.message);
  return evaluation.value;
}

/** A test for each pair of an expression and its value. */
export function itGives(cases: [source: string, value: Json][], variables: JsonObject = {}): void {
  it.each(cases)('%s gives %j', (source, value) => {
    expect(valueOf(source, variables)).toEqual(value);
  });
}

/** A test for each pair of a faulty expression and a part of the warning that explains its null. */
export function itWarns(cases: [source: string, warning: string][], variables: JsonObject = {}): void {
  it.each(cases)('%s is null, because: %s', (source, warning) => {
    const warnings = expect.arrayContaining([expect.stringContaining(warning)]);
    expect(evaluate(source, variables)).toEqual({ ok: true, value: null, warnings });
  });
}

/** Picks items in an order that depends only on the seed. */
export function picker(seed: number): <Item>(items: readonly Item[]) => Item {
  let state = seed;
  return <Item>(items: readonly Item[]): Item => {
    state = (state * 48_271) % 2_147_483_647;
    return items[state % items.length] as Item;
  };
}
