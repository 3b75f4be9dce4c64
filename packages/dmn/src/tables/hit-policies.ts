import {
  Abort,
  builtInFunction,
  equals,
  newContext,
  type Run,
  type Scope,
  type Test,
  type Value,
} from '@millrace/feel';
import type { Hit, HitPolicy, Table } from './table.ts';

const GIVES_A_LIST: ReadonlySet<HitPolicy> = new Set(['COLLECT', 'RULE ORDER', 'OUTPUT ORDER']);
const MAX_RULES_IN_MESSAGE = 10;

/** Orders the hits as the policy asks, and aborts if they break it. */
export function selectHits(table: Table, hits: Hit[], scope: Scope, run: Run): Hit[] {
  const [first, second] = hits;
  if (!first || !second) return hits;
  switch (table.hitPolicy) {
    case 'UNIQUE':
      throw broken(table, hits, 'allows only one. Make the rules disjoint, or choose another hit policy.');
    case 'ANY':
      if (hits.every(({ values }) => equals(values, first.values, run))) return hits;
      throw broken(table, hits, 'needs their outputs to be equal. Make them agree, or choose another hit policy.');
    case 'PRIORITY':
    case 'OUTPUT ORDER':
      return byPriority(table, hits, scope, run);
    default:
      return hits;
  }
}

function broken({ place, hitPolicy }: Table, hits: Hit[], demand: string): Abort {
  const numbers = hits
    .slice(0, MAX_RULES_IN_MESSAGE)
    .map(({ rule }) => rule.number)
    .join(', ');
  const more = hits.length > MAX_RULES_IN_MESSAGE ? ' and more' : '';
  return new Abort(`Rules ${numbers}${more} of ${place} match, but the hit policy ${hitPolicy} ${demand}`);
}

/** 0 is the most important. A value that is not listed comes after all that are. */
export function rankOf(value: Value, ranking: Test[], scope: Scope, run: Run): number {
  const index = ranking.findIndex((test) => test(value, scope, run) === true);
  return index < 0 ? ranking.length : index;
}

function byPriority({ outputs }: Table, hits: Hit[], scope: Scope, run: Run): Hit[] {
  run.spend(hits.length * Math.log2(hits.length));
  const ranked = hits.map((hit) => ({
    hit,
    ranks: outputs.map(({ ranking }, index) => (ranking ? rankOf(hit.values[index] ?? null, ranking, scope, run) : 0)),
  }));
  const difference = (left: number[], right: number[]): number =>
    left.map((rank, index) => rank - (right[index] ?? 0)).find((gap) => gap !== 0) ?? 0;
  return ranked.sort((left, right) => difference(left.ranks, right.ranks)).map(({ hit }) => hit);
}

export function resultOf(table: Table, hits: Hit[], scope: Scope, run: Run): Value {
  const [first] = hits;
  if (!first) return resultWithoutHits(table, scope, run);
  if (!GIVES_A_LIST.has(table.hitPolicy)) return rowOf(table, first.values);
  if (table.aggregation === 'COUNT') return hits.length;
  const rows = hits.map(({ values }) => rowOf(table, values));
  if (!table.aggregation) return rows;
  // A rule whose output is left empty adds nothing.
  const given = rows.filter((row) => row !== null);
  return builtInFunction(table.aggregation.toLowerCase())?.invoke([given], undefined, run) ?? null;
}

function resultWithoutHits(table: Table, scope: Scope, run: Run): Value {
  if (table.outputs.some(({ fallback }) => fallback)) {
    return rowOf(
      table,
      table.outputs.map(({ fallback }) => fallback?.(scope, run) ?? null),
    );
  }
  return table.aggregation === 'COUNT' ? 0 : null;
}

function rowOf({ outputs }: Table, values: Value[]): Value {
  if (outputs.length === 1) return values[0] ?? null;
  const row = newContext();
  for (const [index, { name }] of outputs.entries()) row[name] = values[index] ?? null;
  return row;
}
