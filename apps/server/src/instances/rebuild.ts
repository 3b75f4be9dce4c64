import { randomUUID } from 'node:crypto';
import { openWaits, type InstanceState } from '@millrace/engine';
import { statement, type Sql, type Statement } from '../database/sql.ts';
import { assignExcluded, Insert } from '../database/table.ts';
import { Outbox } from '../follow-ups/outbox.ts';
import { AttributeWrites } from '../search/attribute-rows.ts';
import { holdWaits } from '../set-aside/held-waits.ts';
import { setAsideKeyOf } from '../set-aside/incident.ts';
import { decode } from '../storage/codec.ts';
import type { KeySource } from '../storage/key-source.ts';
import { lastKeyOf, waitKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';
import { INSTANCE_COLUMNS, instanceRow, WAIT_TABLES } from './derived-rows.ts';
import type { InstanceCopy } from './instance-copy.ts';
import { LOGGED_TABLES, type LoggedRows } from './logged-rows.ts';

/** Without `logged` and `bytes`, what is stored of those stays. */
export interface Source {
  state: InstanceState;
  logged?: LoggedRows;
  bytes?: number;
}

export interface Workshop {
  sql: Sql;
  now: number;
  keys: Pick<KeySource, 'next'>;
}

const overwriting = (columns: object, ...more: string[]): string => {
  const names = Object.keys(columns).filter((name) => name !== 'key');
  return `ON CONFLICT (key, partition) DO UPDATE SET ${assignExcluded([...names, ...more])}`;
};

/** Of the keys from $2 to $3, it keeps those in $4. */
const deleteOthers = (table: string): Statement<never> =>
  statement(`DELETE FROM ${table} WHERE partition = $1 AND key BETWEEN $2 AND $3 AND key <> ALL($4::bigint[])`);

const INSTANCE = {
  ...INSTANCE_COLUMNS,
  history_bytes: 'bigint',
  state_version: 'integer',
  state: 'bytea',
  rebuilds: 'integer',
} as const;

const PUT_INSTANCE = new Insert('instance', INSTANCE, overwriting(INSTANCE));
const DELETE_PARTS = statement('DELETE FROM instance_part WHERE partition = $1 AND instance_key = $2');
const ADD_PARTS = new Insert('instance_part', {
  instance_key: 'bigint',
  name: 'text',
  state_version: 'integer',
  value: 'bytea',
});
const DELETE_ATTRIBUTES = deleteOthers('search_attribute');

/** A job's row is overwritten and not replaced, so that its lease stays. */
const WAITS = WAIT_TABLES.map((table) => {
  const { kind, columns } = table;
  const marks = kind === 'job' || kind === 'timer' ? ['held_by'] : [];
  return { table, put: new Insert(kind, columns, overwriting(columns, ...marks)), prune: deleteOthers(kind) };
});

const LOGGED = LOGGED_TABLES.map((table) => ({
  table,
  put: new Insert(table.name, table.columns),
  prune: deleteOthers(table.name),
}));

const CHECKPOINTS = statement<{ key: string; checkpoint: Buffer }>(
  'SELECT key, checkpoint FROM job WHERE partition = $1 AND key BETWEEN $2 AND $3 AND checkpoint IS NOT NULL',
);
const DROP_CHECKPOINT = statement('UPDATE job SET checkpoint = NULL WHERE partition = $1 AND key = $2');

const LEASE_THAT_RAN_OUT = statement(`
  UPDATE job SET lease_token = $3, worker = $4, leased_attempt = $5, leased_at = $6, lease_until = $7, lease_ms = 1
  WHERE partition = $1 AND key = $2 AND lease_token IS NULL`);

const rangeOf = ({ partition, key }: Pick<InstanceCopy, 'partition' | 'key'>): unknown[] => [
  partition,
  key,
  lastKeyOf(key),
];

async function storeState(sql: Sql, copy: InstanceCopy, { state, bytes = copy.historyBytes }: Source): Promise<void> {
  const { key, partition } = copy;
  const { written } = copy.adopt(state);
  const { version: state_version, head } = must(copy.snapshot, 'snapshot');
  copy.historyBytes = bytes;
  const row = instanceRow(copy, state);
  const stored = { history_bytes: bytes, state_version, state: head, rebuilds: ++copy.rebuilds };
  await PUT_INSTANCE.run(sql, partition, [{ ...row, ...stored, parked: copy.isSetAside || row.parked }]);
  await sql.run(DELETE_PARTS, partition, key);
  await ADD_PARTS.run(
    sql,
    partition,
    written.map((part) => ({ instance_key: key, state_version, ...part })),
  );
}

async function storeRows(sql: Sql, copy: InstanceCopy, { state, logged }: Source): Promise<void> {
  const { partition, namespaceId } = copy;
  const waits = WAITS.map(({ table, put, prune }) => {
    const rows = Object.values(state.waits)
      .map((wait) => table.rowOf(copy, state, wait))
      .filter((row) => row !== undefined);
    const kept = rows.map(({ key }) => key);
    if (copy.isSetAside && table.kind === 'incident') kept.push(setAsideKeyOf(copy.key));
    return { put, prune, rows, kept };
  });
  const logs = (logged ? LOGGED : []).map(({ table, put, prune }) => {
    const own = [...(logged?.rows.values() ?? [])].filter((one) => one.table === table);
    return { put, prune, rows: own.map(({ row }) => ({ ...row, namespace_id: namespaceId })), kept: [] };
  });
  const tables = [...waits, ...logs];
  const attributes = new AttributeWrites();
  attributes.add(copy, state, new Set(), true);
  await Promise.all([
    ...tables.map(({ prune, kept }) => sql.run(prune, ...rangeOf(copy), kept)),
    sql.run(DELETE_ATTRIBUTES, ...rangeOf(copy), []),
  ]);
  await Promise.all([
    ...tables.map(({ put, rows }) => put.run(sql, partition, rows)),
    attributes.store(sql, partition),
  ]);
}

function isReadable(value: Buffer): boolean {
  try {
    decode('value', value);
    return true;
  } catch {
    return false;
  }
}

/** No history holds leases. An attempt that has lost its own would never end, so it gets one that has run out. */
async function mendLeases({ sql, now }: Workshop, copy: InstanceCopy, state: InstanceState): Promise<void> {
  const { partition } = copy;
  for (const { serial, status, handOut } of openWaits(state, 'job')) {
    if (status !== 'running' || !handOut) continue;
    const lease = [randomUUID(), handOut.worker, handOut.attempt, toRfc3339(handOut.leasedAt), toRfc3339(now)];
    await sql.run(LEASE_THAT_RAN_OUT, partition, waitKey(copy.key, serial), ...lease);
  }
  for (const { key, checkpoint } of await sql.run(CHECKPOINTS, ...rangeOf(copy)))
    if (!isReadable(checkpoint)) await sql.run(DROP_CHECKPOINT, partition, key);
}

/** A message may have come while a subscription had no row, and be buffered still. */
function lookForMessages({ sql, now, keys }: Workshop, copy: InstanceCopy, state: InstanceState): Promise<void> {
  const outbox = new Outbox(copy.partition, now, keys);
  for (const { serial, channel, name, correlationKey } of openWaits(state, 'subscription')) {
    if (channel !== 'message') continue;
    const place = { lane: `${copy.key}>match:rebuilt.${serial}`, position: copy.rebuilds };
    outbox.add({ namespaceId: copy.namespaceId, ...place, errand: { kind: 'match', name, correlationKey } });
  }
  return outbox.store(sql);
}

/** Replaces an instance's stored state and every row that is derived from it. It must be locked. */
export async function rebuild(workshop: Workshop, copy: InstanceCopy, source: Source): Promise<void> {
  const { sql, now } = workshop;
  await storeState(sql, copy, source);
  await storeRows(sql, copy, source);
  await mendLeases(workshop, copy, source.state);
  await lookForMessages(workshop, copy, source.state);
  if (copy.isSetAside) await holdWaits(sql, copy.key, now);
}

/** For a key that has neither an instance nor a history. Its ledger is then the only record of what it did, and stays. */
export async function removeStrays(sql: Sql, instance: Pick<InstanceCopy, 'partition' | 'key'>): Promise<void> {
  for (const prune of [...WAITS.map((writes) => writes.prune), DELETE_ATTRIBUTES])
    await sql.run(prune, ...rangeOf(instance), []);
  await sql.run(DELETE_PARTS, instance.partition, instance.key);
}
