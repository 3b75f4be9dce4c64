import { Binding, revive, type Run, type Scope, type Value } from '@millrace/feel';
import { tracerOf } from '../trace.ts';
import { rankOf, resultOf, selectHits } from './hit-policies.ts';
import type { Hit, Rule, Table } from './table.ts';

export function evaluateTable(table: Table, scope: Scope, run: Run): Value {
  run.spend(5 + 2 * (table.inputs.length + table.outputs.length));
  const values = table.inputs.map(({ value, type }) => revive(value(scope, run), type, run));
  const tracer = tracerOf(run);
  const entry = tracer?.entryForTable();
  const record = (hits: Hit[]): void => {
    if (!tracer || !entry) return;
    const names = table.outputs.map(({ name }) => name);
    for (const { rule, values: outputs } of hits) {
      entry.matchedRules.push({ ...idOf(rule), number: rule.number, outputs: tracer.snapshotOf(names, outputs) });
    }
  };
  if (tracer && entry) {
    for (const [index, input] of table.inputs.entries()) {
      entry.inputs.push({ ...idOf(input), label: input.label, value: tracer.snapshot(values[index] ?? null) });
    }
  }
  if (!inputsAreAllowed(table, values, scope, run) && table.enforcesValues) return null;
  const hits = findHits(table, values, scope, run);
  // All are recorded, also those that the hit policy passes over or fails for.
  record(hits);
  if (table.enforcesValues && !hits.every((hit) => outputsAreAllowed(table, hit, scope, run))) return null;
  return resultOf(table, selectHits(table, hits, scope, run), scope, run);
}

function idOf({ id }: { id: string | undefined }): { id?: string } {
  return id === undefined ? {} : { id };
}

function inputsAreAllowed({ inputs, place }: Table, values: Value[], scope: Scope, run: Run): boolean {
  const refused = inputs.find(({ allowed }, index) => {
    const value = values[index] ?? null;
    return value !== null && allowed !== undefined && allowed(value, scope, run) !== true;
  });
  if (refused) run.warn(`The input "${refused.label}" of ${place} is not among its allowed values.`);
  return !refused;
}

function outputsAreAllowed({ outputs, place }: Table, { rule, values }: Hit, scope: Scope, run: Run): boolean {
  const refused = outputs.find(({ ranking }, index) => {
    const value = values[index] ?? null;
    const items = Array.isArray(value) ? value : [value];
    return ranking && items.some((item) => item !== null && rankOf(item, ranking, scope, run) === ranking.length);
  });
  if (refused)
    run.warn(`Rule ${rule.number} of ${place} gives "${refused.name}" a value that is not among its allowed values.`);
  return !refused;
}

function findHits({ inputs, rules, hitPolicy }: Table, values: Value[], scope: Scope, run: Run): Hit[] {
  const scopes = inputs.map(({ alias }, index) => (alias ? new Binding(scope, alias, values[index] ?? null) : scope));
  const matches = ({ tests }: Rule): boolean =>
    tests.every((test, index) => test(values[index] ?? null, scopes[index] ?? scope, run) === true);
  const hits: Hit[] = [];
  for (const rule of rules) {
    run.spend(1 + rule.tests.length / 8);
    if (!matches(rule)) continue;
    run.spend(2 + 2 * rule.outputs.length);
    hits.push({ rule, values: rule.outputs.map((output) => output(scope, run)) });
    if (hitPolicy === 'FIRST') break;
  }
  return hits;
}
