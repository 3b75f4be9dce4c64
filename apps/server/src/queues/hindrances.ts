import type { Hindrance, Workflow } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Pause } from '../backup/pause.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { lastKeyOf, splitKey } from '../storage/keys.ts';
import { looseName } from '../support/likeness.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { Roster } from './roster.ts';
import { appliesTo, freeRate, freeSlots, IS_LEASED, rateEasesAt, readUsage, type Usage } from './rules.ts';

type Cause = Pick<Hindrance, 'code' | 'message'>;

interface LastPoll {
  type: string;
  task_queue: string;
  name: string;
  last_poll_at: Date;
  is_polling: boolean;
}

const MAX_TYPES = 100;
const MAX_MENTIONS = 3;

/** "OFFSET 0" holds the plan to the instance's own rows, however long the backlog of others is. */
const AVAILABLE = statement<{ type: string; elementIds: string[] }>(`
  SELECT type, array_agg(DISTINCT element_id) AS "elementIds"
  FROM (SELECT * FROM job WHERE partition = $1 AND key BETWEEN $2 AND $3 OFFSET 0) own
  WHERE status = 'ready' AND lease_until IS NULL AND held_by >= 0 GROUP BY type ORDER BY type LIMIT ${MAX_TYPES}`);

const LAST_POLLS = statement<LastPoll>(`
  SELECT DISTINCT ON (type, task_queue) type, task_queue, name, last_poll_at, last_poll_at >= $3 AS is_polling
  FROM worker, unnest(types, loose_types) polled (type, loose)
  WHERE namespace_id = $1 AND loose_types && $2::text[] AND loose = ANY($2) AND last_poll_at >= $4
  ORDER BY type, task_queue, last_poll_at DESC`);

const HOLDERS = statement<{ type: string; worker: string }>(`
  SELECT type, min(worker) AS worker FROM job
  WHERE namespace_id = $1 AND task_queue = $2 AND type = ANY($3::text[]) AND ${IS_LEASED} GROUP BY type`);

function causesIn(rule: Usage, now: number): Cause[] {
  const subject = `The ${rule.scope === 'type' ? 'job type' : 'task queue'} "${rule.name}"`;
  const causes: Cause[] = [];
  if (rule.is_paused) {
    const pause = `by ${rule.pause_by} at ${rule.pause_at?.toISOString()}: "${rule.pause_reason}"`;
    causes.push({ code: 'PAUSED', message: `${subject} was paused ${pause}. Resume it to go on.` });
  }
  if (freeSlots(rule) === 0) {
    const message = `${subject} is at its limit of ${rule.concurrency} at once. Wait for a job to end, or raise the limit.`;
    causes.push({ code: 'CONCURRENCY_LIMIT', message });
  }
  if (freeRate(rule) === 0) {
    const next = `Wait until ${toRfc3339(rateEasesAt(rule, now))} at least, or raise the limit.`;
    const message = `${subject} is at its limit of ${rule.rate_count} per ${rule.rate_per}. ${next}`;
    causes.push({ code: 'RATE_LIMIT', message });
  }
  return causes;
}

function lackOfWorkers(type: string, taskQueue: string, polls: LastPoll[], holder: string | undefined): Cause[] {
  const own = polls.find((poll) => poll.type === type && poll.task_queue === taskQueue);
  if (own?.is_polling) return [];
  const lack = `No worker polls for "${type}" on the task queue "${taskQueue}".`;
  // A worker with no free slot does not poll.
  if (holder !== undefined) {
    const message = `${lack} "${holder}" holds such a job, and may be full. Wait, or add workers.`;
    return [{ code: 'WORKERS_BUSY', message }];
  }
  const last = own ? [`The last was "${own.name}", at ${own.last_poll_at.toISOString()}.`] : [];
  const near = polls
    .filter((poll) => poll.is_polling && looseName(poll.type) === looseName(type))
    .slice(0, MAX_MENTIONS)
    .map((poll) => {
      const what = poll.type === type ? 'it' : `"${poll.type}"`;
      const where = poll.task_queue === taskQueue ? '' : ` on the task queue "${poll.task_queue}"`;
      return `The worker "${poll.name}" polls for ${what}${where}.`;
    });
  const mend = near.length > 0 ? 'Make the names agree, or start another worker.' : 'Start one.';
  return [{ code: 'NO_WORKER', message: [lack, ...last, ...near, mend].join(' ') }];
}

/** Says why a workflow's available jobs are not being handed out. */
@Injectable()
export class Hindrances {
  constructor(
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly roster: Roster,
    private readonly clock: Clock,
  ) {}

  async of({ id }: Namespace, { executionId, taskQueue, status }: Workflow): Promise<Hindrance[]> {
    if (status !== 'running') return [];
    const { roster } = this;
    const restored: Cause[] = this.pause.warning ? [{ code: 'RESTORED', message: this.pause.warning }] : [];
    await roster.catchUp();
    return this.database.transaction(async (sql) => {
      const jobs = await sql.run(AVAILABLE, splitKey(executionId).partition, executionId, lastKeyOf(executionId));
      if (jobs.length === 0) return [];
      const types = jobs.map(({ type }) => type);
      const now = this.clock.now();
      const [rules, polls] = await Promise.all([
        readUsage(sql, id, taskQueue, types, now),
        sql.run(LAST_POLLS, id, types.map(looseName), roster.pollingSince(), roster.rememberedSince()),
      ]);
      const unpolled = types.filter((type) => lackOfWorkers(type, taskQueue, polls, undefined).length > 0);
      const holders = await sql.runFor(unpolled, HOLDERS, id, taskQueue, unpolled);
      return jobs.flatMap(({ type, elementIds }) =>
        [
          ...restored,
          ...rules.flatMap((rule) => (appliesTo(rule, type) ? causesIn(rule, now) : [])),
          ...lackOfWorkers(type, taskQueue, polls, holders.find((held) => held.type === type)?.worker),
        ].map(({ code, message }) => ({ code, jobType: type, elementIds, message })),
      );
    });
  }
}
