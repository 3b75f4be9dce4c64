import { isIn } from '../database/citus/each-partition.ts';
import { runQuery } from '../database/query.ts';
import { statement, type Sql, type Statement } from '../database/sql.ts';
import { splitKey } from '../storage/keys.ts';
import { groupBy } from '../support/collections.ts';
import { covers, ownerOf } from './suspension.sql.ts';

// Suspending writes one row. Whoever then meets a job or a timer of a suspended instance marks it with the suspension's
// id, which takes it out of the way of later polls and rounds. The mark only saves time: removing it is always safe.

export const HELD_TABLES = ['job', 'timer'] as const;
export type HeldTable = (typeof HELD_TABLES)[number];

type Keys = Statement<{ key: string }>;

const forEach = <Row = { key: string }>(text: (table: HeldTable) => string): Record<HeldTable, Statement<Row>> => ({
  job: statement(text('job')),
  timer: statement(text('timer')),
});

const HOLD = forEach(
  (table) => `
    UPDATE ${table} SET held_by = found.id FROM (
      SELECT wait.key, (SELECT min(s.id) FROM instance owner, suspension s WHERE owner.partition = $1 AND ${ownerOf('wait')} AND ${covers('owner')}) AS id
      FROM (SELECT unnest($2::bigint[]) AS key, $1::smallint AS partition) wait OFFSET 0
    ) found WHERE ${table}.key = found.key AND ${table}.partition = $1 AND found.id IS NOT NULL RETURNING ${table}.key`,
);

const LOCK_TIMERS: Keys = statement(
  'SELECT key FROM timer WHERE partition = $1 AND key = ANY($2::bigint[]) FOR UPDATE SKIP LOCKED',
);

/** It leaps from each suspension's id to the next, so rows that are rightly held cost nothing. */
const orphansIn = (table: HeldTable, isHere: string, limit: string): string => `
  WITH RECURSIVE mark (id) AS (
    SELECT 0
    UNION ALL
    SELECT (SELECT min(held_by) FROM ${table} WHERE ${isHere} AND held_by <> 0 AND held_by > mark.id)
    FROM mark WHERE mark.id IS NOT NULL
  )
  SELECT found.key FROM mark, LATERAL (
    SELECT key FROM ${table} WHERE ${isHere} AND held_by <> 0 AND held_by = mark.id LIMIT ${limit} FOR UPDATE SKIP LOCKED
  ) found WHERE mark.id > 0 AND NOT EXISTS (SELECT FROM suspension WHERE id = mark.id) LIMIT ${limit}`;

const WITH_ORPHANS = forEach<{ partition: number }>(
  (table) => `
    SELECT DISTINCT partition FROM ${table}
    WHERE held_by <> 0 AND held_by > 0 AND NOT EXISTS (SELECT FROM suspension WHERE id = held_by)`,
);

const FREE = forEach((table) => `UPDATE ${table} SET held_by = 0 WHERE partition = $1 AND key = ANY($2::bigint[])`);

const keysOf = (rows: { key: string }[]): string[] => rows.map(({ key }) => key);
const byPartition = (keys: string[]): Map<number, string[]> => groupBy(keys, (key) => splitKey(key).partition);

/**
 * Marks those that belong to suspended instances, and gives their keys. The rows must have been locked by an earlier
 * statement: then a migration has either been seen, or will clear the mark.
 */
export async function holdLocked(
  sql: Sql,
  table: HeldTable,
  partition: number,
  rows: { key: string }[],
): Promise<Set<string>> {
  return new Set(keysOf(await sql.runFor(rows, HOLD[table], partition, keysOf(rows))));
}

export async function holdTimers(sql: Sql, keys: string[]): Promise<Set<string>> {
  const held: string[] = [];
  for (const [partition, some] of byPartition(keys)) {
    held.push(...(await holdLocked(sql, 'timer', partition, await sql.run(LOCK_TIMERS, partition, some))));
  }
  return new Set(held);
}

/** Citus locks rows in one partition at a time, so it must first learn which have any. */
async function lockOrphans(sql: Sql, table: HeldTable, limit: number): Promise<{ key: string }[]> {
  const lock = (isHere: string, most: number): Promise<{ key: string }[]> =>
    runQuery(sql, (bind) => orphansIn(table, isHere, bind(most)));
  if (!sql.isDistributed) return lock('true', limit);
  const rows: { key: string }[] = [];
  for (const { partition } of await sql.run(WITH_ORPHANS[table])) {
    if (rows.length < limit) rows.push(...(await lock(isIn(partition), limit - rows.length)));
  }
  return rows;
}

/** Removes up to `limit` marks of suspensions that have ended. It gives the keys of their rows, by partition. */
export async function freeOrphans(sql: Sql, table: HeldTable, limit: number): Promise<Map<number, string[]>> {
  const orphans = byPartition(keysOf(await lockOrphans(sql, table, limit)));
  for (const [partition, keys] of orphans) await sql.run(FREE[table], partition, keys);
  return orphans;
}
