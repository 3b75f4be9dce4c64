import type { JobType, Page, QueueFigures, SeenWorker, TaskQueue } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement, type Sql, type Statement } from '../database/sql.ts';
import type { Call } from '../http/endpoint.ts';
import { badCursor, DEFAULT_PAGE_SIZE } from '../http/paging.ts';
import { jobIsSuspended } from '../releases/suspension.sql.ts';
import { Roster } from './roster.ts';
import { IS_LEASED, type Rule, type Scope } from './rules.ts';

interface Placed {
  /** What the list is ordered by. */
  place: string;
}

interface QueueRow extends Placed, Omit<Rule, 'scope' | 'name' | 'is_paused'> {
  is_paused: boolean | null;
  available: number | null;
  leased: number | null;
  delayed: number | null;
  oldest: Date | null;
  workers: number | null;
}

interface WorkerRow extends Placed, Omit<SeenWorker, 'lastPollAt'> {
  last_poll_at: Date;
}

const IS_AVAILABLE = 'is_ready AND lease_until IS NULL';

/** It has `is_ready` worked out once for each job. On Citus it would bring every job to the coordinator. */
const fenceFor = (sql: Sql): string => (sql.isDistributed ? '' : 'OFFSET 0');

// In each list, $1 is the namespace, $2 the place to go on from, $3 the length and $4 the start of "is polling".

const queues =
  (scope: Scope, ofJob: string, ofWorker: string) =>
  (sql: Sql): Statement<QueueRow> =>
    statement(`
    SELECT *, name AS place FROM (
      SELECT ${ofJob} AS name, count(*) FILTER (WHERE ${IS_AVAILABLE})::integer AS available,
        count(*) FILTER (WHERE ${IS_LEASED})::integer AS leased,
        count(*) FILTER (WHERE NOT is_ready AND lease_until IS NULL)::integer AS delayed,
        min(created_at) FILTER (WHERE ${IS_AVAILABLE}) AS oldest
      FROM (
        SELECT *, status = 'ready' AND held_by = 0 AND NOT ${jobIsSuspended('job')} AS is_ready
        FROM job WHERE namespace_id = $1 ${fenceFor(sql)}
      ) job GROUP BY 1
    ) jobs FULL JOIN (
      SELECT polled AS name, count(DISTINCT worker.name)::integer AS workers FROM worker, unnest(${ofWorker}) polled
      WHERE namespace_id = $1 AND last_poll_at >= $4 GROUP BY 1
    ) workers USING (name) FULL JOIN (
      SELECT * FROM job_rule WHERE namespace_id = $1 AND scope = '${scope}'
    ) rules USING (name)
    WHERE name COLLATE "C" > $2 AND ($5::text IS NULL OR name = $5) ORDER BY name COLLATE "C" LIMIT $3`);

const JOB_TYPES = queues('type', 'type', 'types');
const TASK_QUEUES = queues('queue', 'task_queue', 'ARRAY[task_queue]');

const WORKERS = statement<WorkerRow>(`
  SELECT place, name, build_id AS "buildId", task_queue AS "taskQueue", types, last_poll_at, last_poll_at >= $4 AS polling
  FROM worker, LATERAL (SELECT (name || ' ' || id) COLLATE "C" AS place) placed
  WHERE namespace_id = $1 AND place > $2 AND last_poll_at >= $5
    AND ($6::text IS NULL OR $6 = ANY(types)) AND ($7::text IS NULL OR task_queue = $7)
  ORDER BY place LIMIT $3`);

const cursorOf = (place: string): string => Buffer.from(place).toString('base64url');

function placeOf(cursor: string): string {
  const place = Buffer.from(cursor, 'base64url').toString();
  if (cursorOf(place) !== cursor || place.includes('\0')) throw badCursor();
  return place;
}

const changeOf = (by: string | null, reason: string | null, at: Date | null): JobType['paused'] =>
  by === null || at === null ? null : { by, reason, at: at.toISOString() };

const figuresOf = (row: QueueRow): QueueFigures => ({
  available: row.available ?? 0,
  leased: row.leased ?? 0,
  delayed: row.delayed ?? 0,
  oldestAvailableAt: row.oldest?.toISOString() ?? null,
  workers: row.workers ?? 0,
  concurrency: row.concurrency,
  rate: row.rate_count === null || row.rate_per === null ? null : { count: row.rate_count, per: row.rate_per },
  limitsChanged: changeOf(row.limits_by, row.limits_reason, row.limits_at),
});

/** Lists job types, task queues and workers, by name. */
@Injectable()
export class QueueLists {
  constructor(
    private readonly database: Database,
    private readonly roster: Roster,
  ) {}

  jobTypes(call: Call<'searchJobTypes'>): Promise<Page<JobType>> {
    return this.list(call, JOB_TYPES, [call.body.type], (row) => {
      const change = changeOf(row.pause_by, row.pause_reason, row.pause_at);
      const [paused, resumed] = row.is_paused ? [change, null] : [null, change];
      return { type: row.place, ...figuresOf(row), paused, resumed };
    });
  }

  taskQueues(call: Call<'searchTaskQueues'>): Promise<Page<TaskQueue>> {
    return this.list(call, TASK_QUEUES, [call.body.taskQueue], (row) => ({ taskQueue: row.place, ...figuresOf(row) }));
  }

  workers(call: Call<'searchWorkers'>): Promise<Page<SeenWorker>> {
    const values = [this.roster.rememberedSince(), call.body.type, call.body.taskQueue];
    return this.list(
      call,
      () => WORKERS,
      values,
      ({ place: _place, last_poll_at, ...worker }) => ({
        ...worker,
        lastPollAt: last_poll_at.toISOString(),
      }),
    );
  }

  private async list<Row extends Placed, Item>(
    { namespace, body }: Call<'searchJobTypes' | 'searchTaskQueues' | 'searchWorkers'>,
    queryFor: (sql: Sql) => Statement<Row>,
    values: unknown[],
    itemOf: (row: Row) => Item,
  ): Promise<Page<Item>> {
    const limit = body.limit ?? DEFAULT_PAGE_SIZE;
    const common = [namespace.id, placeOf(body.cursor ?? ''), limit + 1, this.roster.pollingSince()];
    await this.roster.catchUp();
    // These read all open jobs, so they keep off the write path's connections.
    const rows = await this.database.snapshot((sql, manager) =>
      manager.query<Row[]>(queryFor(sql).text, [...common, ...values]),
    );
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return { items: rows.slice(0, limit).map(itemOf), next: last ? cursorOf(last.place) : null };
  }
}
