import type { StartAction } from '@millrace/engine';
import { statement, type Sql } from '../database/sql.ts';
import { deleteByKeys, Insert } from '../database/table.ts';
import { encode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';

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

/** A start and the lock on its correlation key are both in the partition of its mailbox. */
export const DISCARD_HELD = statement<{ count: number }>(`
  WITH dropped AS (
    DELETE FROM held_start WHERE partition = $3 AND namespace_id = $1 AND process_id = $2 RETURNING workflow_id
  ), unlocked AS (
    DELETE FROM start_lock
    WHERE partition = $3 AND namespace_id = $1 AND process_id = $2 AND workflow_id IN (SELECT workflow_id FROM dropped)
  ) SELECT count(*)::integer FROM dropped`);

/** Keeps the start that the follow-up with this key asked for. Doing so twice keeps it once. */
export function holdStart(sql: Sql, key: string, namespaceId: number, now: number, start: StartAction): Promise<void> {
  const names = { namespace_id: namespaceId, process_id: start.definition.processId, workflow_id: start.workflowId };
  return ADD.run(sql, splitKey(key).partition, [{ key, ...names, created_at: now, body: encode('followUp', start) }]);
}
