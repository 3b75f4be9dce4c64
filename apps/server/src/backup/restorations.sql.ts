import type { Restoration } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';
import { raiseEpoch } from '../region/raise-epoch.ts';

interface RestorationRow {
  exported_at: Date | null;
  restored_at: Date;
  resumed_at: Date | null;
}

const ADD = statement('INSERT INTO restoration (exported_at, restored_at) VALUES ($1, $2)');
const NOW = statement<{ now: Date }>('SELECT clock_timestamp() AS now');
const LATEST = statement<RestorationRow>('SELECT * FROM restoration ORDER BY id DESC LIMIT 1');
const RESUME = statement<object>('UPDATE restoration SET resumed_at = $1 WHERE resumed_at IS NULL RETURNING id');

function warningOf({ exported_at: exportedAt }: RestorationRow): string {
  const source = exportedAt ? `an export of ${exportedAt.toISOString()}` : 'a backup';
  return (
    `This server was restored from ${source}, and is paused: no job is handed out, no timer fires, no mail or alert ` +
    'is sent, and no bulk operation runs. What was done after that time is not recorded here, so EFFECTS MAY REPEAT ' +
    'once it goes on. Stop every server on the old database, then run `millrace db resume --reason …`.'
  );
}

/** Pauses the servers, and fences the database that this one replaces. */
export async function recordRestoration(
  sql: Sql,
  exportedAt: string | null,
  epochAtLeast?: number,
): Promise<{ epoch: number }> {
  const [time] = await sql.run(NOW);
  await sql.run(ADD, exportedAt, time?.now);
  return raiseEpoch(sql, epochAtLeast);
}

export async function readRestoration(sql: Sql): Promise<Restoration> {
  const [row] = await sql.run(LATEST);
  const paused = row?.resumed_at === null;
  return {
    paused,
    warning: paused ? warningOf(row) : null,
    exportedAt: row?.exported_at?.toISOString() ?? null,
    restoredAt: row?.restored_at.toISOString() ?? null,
    resumedAt: row?.resumed_at?.toISOString() ?? null,
  };
}

/** False if it was not paused. */
export async function recordResumption(sql: Sql, at: string): Promise<boolean> {
  return (await sql.run(RESUME, at)).length > 0;
}
