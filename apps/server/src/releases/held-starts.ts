import type { StartAction } from '@millrace/engine';
import { lockAll, statement, type Sql } from '../database/sql.ts';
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

const OPEN_PROCESSES = `
  SELECT c.namespace_id, c.process_id, n.revision FROM process_control c JOIN namespace n ON n.id = c.namespace_id
  WHERE c.stop_at IS NULL AND NOT EXISTS (
    SELECT FROM suspension s WHERE s.namespace_id = c.namespace_id AND s.process_id = c.process_id AND s.version IS NULL
  )`;

const WORTH_TRYING = statement<HeldStart>(`
  SELECT held.*, open.revision FROM (${OPEN_PROCESSES}) open, LATERAL (
    SELECT key, partition, namespace_id, body FROM held_start
    WHERE process_id = open.process_id AND namespace_id = open.namespace_id AND revision < open.revision
    ORDER BY revision, created_at, key LIMIT $1
  ) held LIMIT $1`);

/** Citus cannot look into the shards once for each process. */
const WORTH_TRYING_ON_CITUS = statement<HeldStart>(`
  WITH open AS MATERIALIZED (${OPEN_PROCESSES})
  SELECT key, partition, held.namespace_id, body, open.revision FROM held_start held, open
  WHERE held.process_id = open.process_id AND held.namespace_id = open.namespace_id AND held.revision < open.revision
  ORDER BY held.revision, created_at, key LIMIT $1`);

/** Those that may be allowed now, oldest first. One that was refused is tried again only after something has changed. */
export const worthTrying = (sql: Sql, limit: number): Promise<HeldStart[]> =>
  sql.run(sql.isDistributed ? WORTH_TRYING_ON_CITUS : WORTH_TRYING, limit);

export const REMOVE_HELD = deleteByKeys('held_start');

export const HOLD_ON = statement('UPDATE held_start SET revision = $3 WHERE partition = $1 AND key = $2');

export const COUNT_HELD = statement<{ count: number }>(
  'SELECT count(*)::integer FROM held_start WHERE namespace_id = $1 AND process_id = $2',
);

/** PostgreSQL has room for only some thousands of locks, for all its sessions together. */
const MAILBOXES_AT_ONCE = 500;

const HELD_MAILBOXES = statement<{ mailbox: string }>(`
  SELECT mailbox FROM start_lock WHERE namespace_id = $1 AND process_id = $2 AND (partition, workflow_id) IN (
    SELECT partition, workflow_id FROM held_start WHERE namespace_id = $1 AND process_id = $2
  ) LIMIT ${MAILBOXES_AT_ONCE}`);

/** Keeps messages out of the mailboxes of a process's held starts, or of the first of them, and says which. */
export async function lockHeldMailboxes(sql: Sql, namespaceId: number, processId: string): Promise<string[]> {
  const mailboxes = (await sql.run(HELD_MAILBOXES, namespaceId, processId)).map(({ mailbox }) => mailbox);
  await lockAll(sql, mailboxes);
  return mailboxes;
}

/**
 * A start and the lock on its correlation key are both in the partition of its mailbox. That lock is `left` for the post
 * office to pass on if a message waits for it, or may be about to, since its mailbox is not among the locked ones, $5.
 */
const DISCARD = statement<{ count: number; left: { holder: string; correlationKey: string }[] | null }>(`
  WITH dropped AS (
    DELETE FROM held_start WHERE partition = $3 AND namespace_id = $1 AND process_id = $2 RETURNING workflow_id
  ), locks AS MATERIALIZED (
    SELECT mailbox, workflow_id AS holder, correlation_key, mailbox = ANY($5::bigint[]) AND NOT EXISTS (
      SELECT FROM message
      WHERE partition = $3 AND namespace_id = $1 AND mailbox = start_lock.mailbox AND expires_at > $4
        AND $2 = ANY(startable) AND $2 <> ALL(taken_by)
    ) AS is_unwanted FROM start_lock
    WHERE partition = $3 AND namespace_id = $1 AND process_id = $2 AND workflow_id IN (SELECT workflow_id FROM dropped)
  ), unlocked AS (
    DELETE FROM start_lock WHERE partition = $3 AND namespace_id = $1 AND process_id = $2
      AND mailbox IN (SELECT mailbox FROM locks WHERE is_unwanted)
  ) SELECT count(*)::integer, (
    SELECT json_agg(json_build_object('holder', holder, 'correlationKey', correlation_key)) FROM locks
    WHERE NOT is_unwanted
  ) AS "left" FROM dropped`);

/** Drops a process's held starts in one partition. It gives their number, and the follow-ups that are left to do. */
export async function discardHeld(
  sql: Sql,
  keys: KeySource,
  { namespaceId, processId, partition }: { namespaceId: number; processId: string; partition: number },
  lockedMailboxes: string[],
  now: number,
): Promise<{ count: number; lanes: string[] }> {
  const [row] = await sql.run(DISCARD, namespaceId, processId, partition, toRfc3339(now), lockedMailboxes);
  const outbox = new Outbox(partition, now, keys);
  for (const { holder, correlationKey } of row?.left ?? []) {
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
