import { isDeepStrictEqual } from 'node:util';
import type { InstanceState } from '@millrace/engine';
import { statement, type Sql } from '../database/sql.ts';
import { instanceRow, WAIT_TABLES, type InstanceRef } from '../instances/derived-rows.ts';
import { decodeEntry, historyRows } from '../instances/history.ts';
import { LoggedRows } from '../instances/logged-rows.ts';
import { attributeRows } from '../search/attribute-rows.ts';
import { HELD_ASIDE } from '../set-aside/held-waits.ts';
import { SET_ASIDE, setAsideKeyOf } from '../set-aside/incident.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { CountingFold, type Recount } from './recount.ts';

export type StoredRow = Record<string, unknown> & { key: string; kind: string };

export type StoredInstance = Record<string, unknown> & {
  key: string;
  partition: number;
  namespace_id: number;
  namespace: string;
  workflow_id: string;
  state_version: number;
  state: Buffer;
  set_aside: boolean;
};

const PARTS = statement<{ name: string; value: Buffer; state_version: number }>(
  'SELECT name, value, state_version FROM instance_part WHERE partition = $1 AND instance_key = $2',
);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Buffer.isBuffer(value);
const show = (value: unknown): string => (JSON.stringify(value) ?? 'nothing').slice(0, 80);

/** The first place where the two differ. */
function describe(path: string, stored: unknown, folded: unknown): string | undefined {
  if (isDeepStrictEqual(stored, folded)) return undefined;
  for (const name of isRecord(stored) && isRecord(folded) ? Object.keys({ ...stored, ...folded }) : []) {
    const inner = describe(
      `${path}.${name}`,
      (stored as Record<string, unknown>)[name],
      (folded as Record<string, unknown>)[name],
    );
    if (inner) return inner;
  }
  return `${path} is ${show(stored)}, but the history gives ${show(folded)}.`;
}

function compareRow(table: string, stored: Record<string, unknown>, expected: object): string[] {
  return Object.entries(expected).flatMap(([column, value]) => {
    const found = stored[column];
    return describe(`${table}.${column}`, found instanceof Date ? found.getTime() : found, value) ?? [];
  });
}

async function compareSnapshot(sql: Sql, instance: StoredInstance, folded: InstanceState): Promise<string[]> {
  const rows = await sql.run(PARTS, instance.partition, instance.key);
  // The write path would not find these.
  if (rows.some((row) => row.state_version > instance.state_version)) return ['A part is newer than its state.'];
  const parts = Object.fromEntries(rows.map(({ name, value }) => [name, decode('part', value)]));
  const stored = { ...decode<InstanceState>('state', instance.state), parts };
  const difference = describe('state', stored, JSON.parse(JSON.stringify(folded)));
  return difference ? [difference] : [];
}

/** By `table key`. */
function expectedRows(instance: InstanceRef, state: InstanceState, logged: LoggedRows): Map<string, object> {
  const rows = new Map<string, object>([...logged.rows].map(([name, { row }]) => [name, row]));
  for (const wait of Object.values(state.waits)) {
    const row = WAIT_TABLES.find(({ kind }) => kind === wait.kind)?.rowOf(instance, state, wait);
    if (row) rows.set(`${wait.kind} ${String(row.key)}`, row);
  }
  for (const row of attributeRows(instance, state)) rows.set(`search attribute ${row.name} of ${row.key}`, row);
  return rows;
}

function compareRows(instance: StoredInstance, expected: Map<string, object>, rows: StoredRow[]): string[] {
  const { key, partition, set_aside: isSetAside } = instance;
  if (isSetAside) expected.set(`incident ${setAsideKeyOf(key)}`, { code: SET_ASIDE });
  const held = rows.filter((row) => !isSetAside && row.held_by === HELD_ASIDE);
  const stored = new Map(rows.map((row) => [`${row.kind} ${row.key}`, row]));
  const differences = [...expected].flatMap(([name, values]) => {
    const row = stored.get(name);
    return row ? compareRow(name, row, { ...values, partition }) : [`The row of ${name} is missing.`];
  });
  const strays = [...stored.keys()].filter((name) => !expected.has(name));
  return [
    ...differences,
    ...strays.map((name) => `There is a row for ${name}, which the history does not explain.`),
    ...held.map((row) => `The ${row.kind} ${row.key} is held, though its instance is not set aside.`),
  ];
}

async function compare(
  sql: Sql,
  instance: StoredInstance,
  derivedRows: StoredRow[],
  recount: Recount,
  found: string[],
): Promise<void> {
  const { key, namespace_id: namespaceId } = instance;
  const ref = { key, namespaceId };
  const logged = new LoggedRows();
  const folding = new CountingFold();
  let state: InstanceState | undefined;
  let [historyBytes, metSnapshot] = [0, false];
  for await (const row of historyRows(sql, instance)) {
    const entry = decodeEntry(row);
    const before = state?.events ?? 0;
    if (before + entry.events.length !== row.last_event) throw new Error(`the history has a gap after event ${before}`);
    state = folding.add(entry);
    if (state) logged.add(ref, state.identity, entry.events, entry.at);
    historyBytes += row.body.length;
    if (state?.events !== instance.state_version) continue;
    metSnapshot = true;
    found.push(...(await compareSnapshot(sql, instance, state)));
  }
  if (!state) throw new Error('it has no history');
  recount.add(folding.entries(instance.set_aside));
  if (!metSnapshot)
    found.push(`The state is of event ${instance.state_version}, where no command of the history ends.`);
  const place = { partition: splitKey(key).partition, namespace: state.identity.namespace };
  const expected = { ...instanceRow(ref, state), ...place, history_bytes: String(historyBytes) };
  if (instance.set_aside) expected.parked = true;
  found.push(
    ...compareRow('instance', instance, expected),
    ...compareRows(instance, expectedRows(ref, state, logged), derivedRows),
  );
}

/** Each way in which what is stored of an instance is not the fold of its history. */
export async function differencesOf(
  sql: Sql,
  instance: StoredInstance,
  derivedRows: StoredRow[],
  recount: Recount,
): Promise<string[]> {
  const found: string[] = [];
  try {
    await compare(sql, instance, derivedRows, recount, found);
  } catch (error) {
    if (sql.hasFailed || !(error instanceof Error)) throw error;
    found.push(`It cannot be read: ${error.message}.`);
  }
  return found;
}
