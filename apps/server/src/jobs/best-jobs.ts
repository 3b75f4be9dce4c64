import { inEachPartition } from '../database/citus/each-partition.ts';
import type { Sql } from '../database/sql.ts';
import { compareKeys } from '../storage/keys.ts';
import { distinct } from '../support/collections.ts';
import type { PollRequest } from './polls.ts';

interface Row {
  key: string;
  priority: number;
  created_at: Date;
}

const BEST_FIRST = 'ORDER BY priority DESC, created_at, key';

/**
 * The keys of the jobs that a poll should get, best first. A transaction claims in one partition only, so this is what
 * keeps priority and age across several. It locks nothing: the claims take whatever is best in their partitions by then.
 */
export async function bestJobs(sql: Sql, { namespace, taskQueue, types, max }: PollRequest): Promise<string[]> {
  const rows = await inEachPartition<Row>(
    sql,
    namespace.id,
    (bind, isHere) => `
      SELECT job.* FROM unnest(${bind(distinct(types))}::text[]) wanted (type),
        unnest(${bind(namespace.partitions)}::smallint[]) home (partition), LATERAL (
        SELECT key, priority, created_at FROM job
        WHERE ${isHere} AND partition = home.partition AND namespace_id = ${bind(namespace.id)} AND type = wanted.type
          AND task_queue = ${bind(taskQueue)} AND held_by = 0 AND status = 'ready' AND lease_until IS NULL
        ${BEST_FIRST} LIMIT ${bind(max)}
      ) job ${BEST_FIRST} LIMIT ${bind(max)}`,
  );
  rows.sort(
    (one, other) =>
      other.priority - one.priority ||
      one.created_at.getTime() - other.created_at.getTime() ||
      compareKeys(one.key, other.key),
  );
  return rows.slice(0, max).map(({ key }) => key);
}
