import { MAX_SERIAL } from '@millrace/engine';
import type { Namespace } from '../access/namespace.ts';
import { inEachPartition, type PartitionedText } from '../database/citus/each-partition.ts';
import { runQuery, type Bind } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import { toRfc3339 } from '../time/clock.ts';
import { MINUTE_MS, minuteOf } from './periods.ts';

/** The instance, incident or job of a process that has been there longest. Each partition may give its own. */
export interface Eldest {
  process: string;
  key: string;
  since: Date;
}

export interface Queue {
  process: string;
  taskQueue: string;
  jobType: string;
}

/** A queue is in the order of priority, so each priority has an oldest job of its own. The highest are looked at. */
const MAX_PRIORITIES = 200;

/** What no sum can say. Each of these reads the front of an index, however many instances there are. */
export class LookUps {
  constructor(
    private readonly sql: Sql,
    private readonly namespace: Namespace,
    private readonly version: number | undefined,
  ) {}

  /** The targets that have run out in this very minute. The tallies know those of the minutes before. */
  async justOverdue(processes: string[], now: number): Promise<{ process: string; count: number }[]> {
    if (processes.length === 0) return [];
    return runQuery(
      this.sql,
      (bind) => `
        SELECT workflow_type AS process, count(*)::integer AS count FROM instance
        WHERE namespace_id = ${bind(this.namespace.id)} AND status = 'running' AND ${this.isOfVersion(bind)}
          AND target_at >= ${bind(toRfc3339(minuteOf(now) * MINUTE_MS))} AND target_at < ${bind(toRfc3339(now))}
        GROUP BY 1`,
    );
  }

  oldestOpen(processes: string[]): Promise<Eldest[]> {
    return this.run(
      processes,
      (bind, isHere) => `
        SELECT * FROM unnest(${bind(processes)}::text[]) process, LATERAL (
          SELECT key, started_at AS since FROM instance
          WHERE ${isHere} AND workflow_type = process AND namespace_id = ${bind(this.namespace.id)} AND status = 'running'
            AND ${this.isOfVersion(bind)}
          ORDER BY started_at, key LIMIT 1
        ) oldest`,
    );
  }

  oldestIncidents(processes: string[]): Promise<Eldest[]> {
    return this.run(
      processes,
      (bind, isHere) => `
        SELECT * FROM unnest(${bind(processes)}::text[]) process, LATERAL (
          SELECT key, created_at AS since FROM incident
          WHERE ${isHere} AND process_id = process AND namespace_id = ${bind(this.namespace.id)}
            AND ${this.waitsInVersion('incident', bind, isHere)}
          ORDER BY created_at, key LIMIT 1
        ) oldest`,
    );
  }

  oldestWaitingJobs(queues: Queue[]): Promise<(Eldest & { jobType: string })[]> {
    return this.run(queues, (bind, isHere) => {
      const names = (['process', 'taskQueue', 'jobType'] as const).map(
        (name) => `${bind(queues.map((queue) => queue[name]))}::text[]`,
      );
      return `
        WITH RECURSIVE front AS (
          SELECT *, 0 AS depth, 2147483648 AS priority, NULL::bigint AS key, NULL::timestamptz AS since
          FROM unnest(${names.join(', ')}) queue (process, task_queue, type),
            unnest(${bind(this.namespace.partitions)}::smallint[]) partition,
            (SELECT 0 UNION ALL SELECT id FROM suspension WHERE namespace_id = ${bind(this.namespace.id)}) mark (held_by)
          WHERE ${isHere}
          UNION ALL
          SELECT process, task_queue, type, partition, held_by, depth + 1, next.* FROM front, LATERAL (
            SELECT priority, key, created_at FROM job
            WHERE type = front.type AND task_queue = front.task_queue AND namespace_id = ${bind(this.namespace.id)}
              AND ${isHere} AND partition = front.partition AND held_by = front.held_by
              AND priority < front.priority AND process_id = process
              AND status = 'ready' AND lease_until IS NULL AND ${this.waitsInVersion('job', bind, isHere)}
            ORDER BY priority DESC, created_at, key LIMIT 1
          ) next WHERE depth < ${MAX_PRIORITIES}
        ) SELECT DISTINCT ON (process) process, key, since, type AS "jobType" FROM front
        WHERE depth > 0 ORDER BY process, since, key`;
    });
  }

  private async run<Row>(list: unknown[], textOf: PartitionedText): Promise<Row[]> {
    return list.length === 0 ? [] : inEachPartition(this.sql, this.namespace.id, textOf);
  }

  private isOfVersion(bind: Bind): string {
    return this.version === undefined ? 'true' : `process_version = ${bind(this.version)}`;
  }

  private waitsInVersion(table: string, bind: Bind, isHere: string): string {
    if (this.version === undefined) return 'true';
    return `(SELECT ${this.isOfVersion(bind)} FROM instance
      WHERE ${isHere} AND key = ${table}.key & ~${MAX_SERIAL}::bigint AND partition = ${table}.partition)`;
  }
}
