import type { Signature } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';
import { groupBy } from '../support/collections.ts';
import type { Control } from './controls.ts';

interface ControlRow {
  process_id: string;
  version: number | null;
  canary_version: number | null;
  canary_percent: number | null;
  release_by: string | null;
  release_reason: string | null;
  release_at: Date | null;
  stop_by: string | null;
  stop_reason: string | null;
  stop_at: Date | null;
  suspended_version: number | null;
  by: string | null;
  reason: string | null;
  at: Date | null;
}

/** A row for each suspension, or one for a process that has none. */
const CONTROLS = statement<ControlRow>(`
  SELECT control.*, s.version AS suspended_version, s.by, s.reason, s.at
  FROM process_control control LEFT JOIN suspension s USING (namespace_id, process_id)
  WHERE namespace_id = $1 AND ($2::text IS NULL OR process_id = $2)`);

const signatureOf = (by: string | null, reason: string | null, at: Date | null): Signature | null =>
  by === null || reason === null || at === null ? null : { by, reason, at: at.toISOString() };

function controlOf(row: ControlRow, all: ControlRow[]): Control {
  const { version, canary_version, canary_percent: percent } = row;
  const released = signatureOf(row.release_by, row.release_reason, row.release_at);
  const canary = canary_version === null || percent === null ? null : { version: canary_version, percent };
  const suspensions = all.flatMap(({ by, reason, at, suspended_version }) => {
    const signature = signatureOf(by, reason, at);
    return signature ? [{ ...signature, version: suspended_version }] : [];
  });
  return {
    release: released && version !== null ? { version, canary, ...released } : null,
    startsStopped: signatureOf(row.stop_by, row.stop_reason, row.stop_at),
    suspensions: suspensions.sort((one, other) => (one.version ?? 0) - (other.version ?? 0)),
  };
}

/** By process id: of all processes that have ever had one, or of only one. */
export async function readControls(sql: Sql, namespaceId: number, only?: string): Promise<Map<string, Control>> {
  const controls = new Map<string, Control>();
  for (const [id, rows] of groupBy(await sql.run(CONTROLS, namespaceId, only), (row) => row.process_id)) {
    if (rows[0]) controls.set(id, controlOf(rows[0], rows));
  }
  return controls;
}

/** Changes take turns with each other and with deployments. */
export const LOCK_NAMESPACE = statement('SELECT FROM namespace WHERE id = $1 FOR NO KEY UPDATE');

export const MOVE_REVISION = statement('UPDATE namespace SET revision = revision + 1 WHERE id = $1');

// In the rest, $1 is the namespace and $2 the process.

const OWN = 'namespace_id = $1 AND process_id = $2';

export const ADD_CONTROL = statement(
  'INSERT INTO process_control (namespace_id, process_id) VALUES ($1, $2) ON CONFLICT DO NOTHING',
);

export const SET_RELEASE = statement(`
  UPDATE process_control SET version = $3, canary_version = $4, canary_percent = $5,
    release_by = $6, release_reason = $7, release_at = $8 WHERE ${OWN}`);

export const SET_STOP = statement(
  `UPDATE process_control SET stop_by = $3, stop_reason = $4, stop_at = $5 WHERE ${OWN}`,
);

export const SUSPEND = statement(
  'INSERT INTO suspension (namespace_id, process_id, version, by, reason, at) VALUES ($1, $2, $3, $4, $5, $6)',
);

export const RESUME = statement(`DELETE FROM suspension WHERE ${OWN} AND version IS NOT DISTINCT FROM $3`);

/** Version $3, or else the latest. */
export const DEFINITION = statement<{ key: string; processId: string; version: number; name: string | null }>(`
  SELECT key, id AS "processId", version, name FROM definition
  WHERE namespace_id = $1 AND kind = 'process' AND id = $2 AND ($3::integer IS NULL OR version = $3)
  ORDER BY version DESC LIMIT 1`);
