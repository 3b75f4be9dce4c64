import type { ValueRead, VariableChange } from '@millrace/api';
import { valueSeen, type Activation } from '@millrace/engine';
import { readingsOf, type Expression, type Json, type VariableReading } from '@millrace/feel';
import { must } from '../support/collections.ts';
import { abridged } from './abridge.ts';
import type { Found } from './excerpt.ts';
import type { Replay } from './replay.ts';

export function changeAt(replay: Replay, name: string): Found<VariableChange> | undefined {
  const { event, state, provenance } = replay;
  if (event.type !== 'VariablesSet' && event.type !== 'InstanceStarted') return undefined;
  if (!Object.hasOwn(event.variables, name)) return undefined;
  return () => {
    const holder = must(event.type === 'VariablesSet' ? replay.subject : state.activations[0], 'scope');
    const [scope, setBy] = [replay.placeOf(holder), must(provenance.setterOf(state, holder, name), 'setter')];
    return () => ({ scope, ...abridged(event.variables[name] ?? null), setBy });
  };
}

/** As in FEEL, a key of a list means that key of each item. */
function partOf(value: Json, key: string): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => partOf(item, key) ?? null);
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? value[key] : undefined;
}

function follow(whole: Json | undefined, path: string[]): Omit<ValueRead, 'setBy'> {
  let value = whole;
  for (const [depth, key] of path.slice(1).entries()) {
    // A text may be a date, whose `year` is no key of its own.
    if (typeof value === 'string') return { path: path.slice(0, depth + 1), ...abridged(value) };
    value = value === undefined ? undefined : partOf(value, key);
  }
  return value === undefined ? { path, value: null, missing: true } : { path, ...abridged(value) };
}

type Reading = Pick<VariableReading, 'path' | 'isInFilter'>;

/** Takes the values as they are now. The engine never changes one in place, so they can be worded later. */
export function valuesRead(replay: Replay, from: Activation, readings: Reading[]): () => ValueRead[] {
  const { process, state, provenance } = replay;
  const seen = readings.flatMap(({ path, isInFilter }) => {
    const value = valueSeen(process, state, from, path[0]);
    // In a filter, a name that is no variable is a key of the items.
    return value === undefined && isInFilter ? [] : [{ path, value, setBy: provenance.setterOf(state, from, path[0]) }];
  });
  return () => seen.map(({ path, value, setBy }) => ({ ...follow(value, path), setBy }));
}

const readingsByExpression = new WeakMap<Expression, Reading[]>();

/** Each once, in the order in which they are written. */
export function readingsIn(condition: Expression): Reading[] {
  let readings = readingsByExpression.get(condition);
  if (!readings) {
    readings = [...new Map(readingsOf(condition).map((one) => [JSON.stringify(one.path), one])).values()];
    readingsByExpression.set(condition, readings);
  }
  return readings;
}
