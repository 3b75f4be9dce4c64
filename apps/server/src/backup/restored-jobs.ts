// A mail that waits for its SMTP server is nowhere but in BullMQ. An export takes such jobs as rows of `restored_job`,
// and not BullMQ's tables, so that it holds for any later version of that library.
import pg from 'pg';
import type { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import type { LongTransaction } from './long-transaction.ts';

export const RESTORED_JOBS = 'restored_job';

const NEXT = statement<{ id: string; data: object }>(
  'SELECT id, data FROM restored_job WHERE queue = $1 ORDER BY id LIMIT 100',
);
const REMOVE = statement('DELETE FROM restored_job WHERE queue = $1 AND id = ANY($2::text[])');

/** BullMQ's table and a condition on it, if it is there. Installations that share a database share it too. */
async function ownJobs(transaction: LongTransaction): Promise<string | undefined> {
  const [found] = await transaction.run<{ schema: string }>(`
    SELECT current_schema() AS schema FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = 'bullmq' AND relname = 'job' AND has_schema_privilege(n.oid, 'USAGE')`);
  if (!found) return undefined;
  const suffix = pg.escapeLiteral(`-${encodeURIComponent(found.schema)}`);
  return `bullmq.job WHERE queue = 'millrace-' || name || ${suffix}`;
}

/** Sub-queries with the columns of `restored_job`. */
export async function unfinishedJobs(transaction: LongTransaction): Promise<string[]> {
  const jobs = await ownJobs(transaction);
  return jobs ? [`(SELECT name AS queue, id, data FROM ${jobs} AND state <> 'completed') unfinished`] : [];
}

/** What an installation that was dropped from this schema has left would be taken for the imported one's. */
export async function forgetEarlierJobs(transaction: LongTransaction): Promise<void> {
  const jobs = await ownJobs(transaction);
  if (jobs) await transaction.run(`DELETE FROM ${jobs}`);
}

/** Doing this twice has the effect of once, because a job keeps its id. */
export async function adoptRestoredJobs(
  database: Database,
  queue: string,
  add: (id: string, data: object) => Promise<unknown>,
): Promise<void> {
  for (;;) {
    const jobs = await database.transaction((sql) => sql.run(NEXT, queue));
    if (jobs.length === 0) return;
    for (const { id, data } of jobs) await add(id, data);
    const ids = jobs.map(({ id }) => id);
    await database.transaction((sql) => sql.run(REMOVE, queue, ids));
  }
}
