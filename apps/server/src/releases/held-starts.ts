import type { StartAction } from '@millrace/engine';
import { statement, type Sql } from '../database/sql.ts';
import { deleteByKeys, Insert } from '../database/table.ts';
import { Outbox } from '../follow-ups/outbox.ts';
import { encode } from '../storage/codec.ts';
import type { KeySource } from '../storage/key-source.ts';
import { splitKey } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';

export interface HeldStart {
  key: string;
  partition: number;
  namespace_id: number;
  /** A `StartAction`, with its variables. */
  body: Buffer;
  /** Of the namespace, now. */
  revision: number;
}

const ADD = new Insert(
  'held_start',
  {
    key: 'bigint',
    namespace_id: 'integer',
    process_id: 'text',
    workflow_id: 'text',
    created_at: 'timestamptz',
    body: 'bytea',
  },
  'ON CONFLICT DO NOTHING',
);

/** Those that may be allowed now, oldest first. One that was refused is tried again only after something has changed. */
export const WORTH_TRYING = statement<HeldStart>(`
  SELECT held.*, n.revision FROM process_control c JOIN namespace n ON n.id = c.namespace_id, LATERAL (
    SELECT key, partition, namespace_id, body FROM held_start
    WHERE process_id = c.process_id AND namespace_id = c.namespace_id AND revision < n.revision
    ORDER BY revision, created_at, key LIMIT $1
  ) held WHERE c.stop_at IS NULL AND NOT EXISTS (
    SELECT FROM suspension s WHERE s.namespace_id = c.namespace_id AND s.process_id = c.process_id AND s.version IS NULL
  ) LIMIT $1`);

export const REMOVE_HELD = deleteByKeys('held_start');

export const HOLD_ON = statement('UPDATE held_start SET revision = $3 WHERE partition = $1 AND key = $2');

export const COUNT_HELD = statement<{ count: number }>(
  'SELECT count(*)::integer FROM held_start WHERE namespace_id = $1 AND process_id = $2',
);

/**
 * A start and the lock on its correlation key are both in the partition of its mailbox. A lock that a message waits for
 * is left, and listed in `awaited`: only the post office can pass it on.
 */
const DISCARD = statement<{ count: number; awaited: { holder: string; correlationKey: string }[] | null }>(`
  WITH dropped AS (
    DELETE FROM held_start WHERE partition = $3 AND namespace_id = $1 AND process_id = $2 RETURNING workflow_id
  ), locks AS MATERIALIZED (
    SELECT mailbox, workflow_id AS holder, (
      SELECT correlation_key FROM message
      WHERE partition = $3 AND namespace_id = $1 AND mailbox = start_lock.mailbox AND expires_at > $4
        AND $2 = ANY(startable) AND $2 <> ALL(taken_by) LIMIT 1
    ) AS awaited_key FROM start_lock
    WHERE partition = $3 AND namespace_id = $1 AND process_id = $2 AND workflow_id IN (SELECT workflow_id FROM dropped)
  ), unlocked AS (
    DELETE FROM start_lock WHERE partition = $3 AND namespace_id = $1 AND process_id = $2
      AND mailbox IN (SELECT mailbox FROM locks WHERE awaited_key IS NULL)
  ) SELECT count(*)::integer, (
    SELECT json_agg(json_build_object('holder', holder, 'correlationKey', awaited_key)) FROM locks
    WHERE awaited_key IS NOT NULL
  ) AS awaited FROM dropped`);

/** Drops a process's held starts in one partition. It gives their number, and the follow-ups that are left to do. */
export async function discardHeld(
  sql: Sql,
  keys: KeySource,
  { namespaceId, processId, partition }: { namespaceId: number; processId: string; partition: number },
  now: number,
): Promise<{ count: number; lanes: string[] }> {
  const [row] = await sql.run(DISCARD, namespaceId, processId, partition, toRfc3339(now));
  const outbox = new Outbox(partition, now, keys);
  for (const { holder, correlationKey } of row?.awaited ?? []) {
    const errand = { kind: 'unlock', processId, correlationKey } as const;
    outbox.add({ namespaceId, lane: `unlock>${holder}`, position: 0, sender: holder, errand });
  }
  await outbox.store(sql);
  return { count: row?.count ?? 0, lanes: outbox.lanes };
}

/** Keeps the start that the follow-up with this key asked for. Doing so twice keeps it once. */
export function holdStart(sql: Sql, key: string, namespaceId: number, now: number, start: StartAction): Promise<void> {
  const names = { namespace_id: namespaceId, process_id: start.definition.processId, workflow_id: start.workflowId };
  return ADD.run(sql, splitKey(key).partition, [{ key, ...names, created_at: now, body: encode('followUp', start) }]);
}
