import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';

/** The last hand-out of a job. Leases live only in the job's row; the command that ends an attempt records it. */
export interface Lease {
  token: string;
  /** Null once it has run out. */
  until: number | null;
  leasedAt: number;
  attempt: number;
  worker: string;
  /** The task's heartbeat time-out is what made it so short. */
  isHeartbeatBound: boolean | null;
}

const SELECT = `
  SELECT key, lease_token AS token, leased_attempt AS attempt, worker, lease_ms = heartbeat_ms AS "isHeartbeatBound",
    round(date_part('epoch', lease_until) * 1000) AS until, round(date_part('epoch', leased_at) * 1000) AS "leasedAt"
  FROM job WHERE partition = $1 AND key = ANY($2::bigint[]) AND lease_token IS NOT NULL`;

const READ = statement<Lease & { key: string }>(SELECT);
const LOCK = statement<Lease & { key: string }>(`${SELECT} ORDER BY key FOR UPDATE`);

/** With $3, the token stays, so that the worker's late answer can still count. */
export const END_LEASES = statement(`
  UPDATE job SET lease_until = NULL, lease_token = CASE WHEN $3::boolean THEN lease_token END
  WHERE partition = $1 AND key = ANY($2::bigint[])`);

export async function readLeases(
  sql: Sql,
  partition: number,
  keys: string[],
  lock: boolean,
): Promise<Map<string, Lease>> {
  const rows = await sql.runFor(keys, lock ? LOCK : READ, partition, binaryArray('bigint', keys));
  return new Map(rows.map((row) => [row.key, row]));
}
