import { formatDuration } from '@millrace/bpmn';
import { statement } from '../../database/sql.ts';
import { oneLine } from '../../mail/compose.ts';
import { IS_LEASED } from '../../queues/rules.ts';
import { lengthOf } from '../settings.ts';
import type { Finding } from '../watch.ts';
import { ago, counted, hasOrHave, type ConditionOf, type Scene } from './scene.ts';

// In each statement, $1 is the namespace, $2 the job type if there is only one, and $3 the start of "too long".

const WAITING_TOO_LONG = `
  FROM job WHERE namespace_id = $1 AND ($2::text IS NULL OR type = $2)
    AND status = 'ready' AND lease_until IS NULL AND created_at <= $3`;

const LONG_WAITS = statement<{ type: string; count: number; is_paused: boolean }>(`
  SELECT *, type IN (SELECT name FROM job_rule WHERE namespace_id = $1 AND scope = 'type' AND is_paused) AS is_paused
  FROM (SELECT type, count(*)::integer ${WAITING_TOO_LONG} GROUP BY type) waiting ORDER BY count DESC, type`);

/** A worker with no free slot does not poll, but it holds jobs. */
const SERVED = `
  SELECT unnest(types) AS type, task_queue FROM worker WHERE namespace_id = $1 AND last_poll_at > $4
  UNION SELECT type, task_queue FROM job WHERE namespace_id = $1 AND ${IS_LEASED}`;

/** A type that the rule names needs a worker even while it has no jobs. */
const UNSERVED = statement<{ type: string; count: number; queues: string[] }>(`
  WITH served AS (${SERVED})
  SELECT type, sum(count)::integer AS count, array_remove(array_agg(task_queue ORDER BY task_queue), NULL) AS queues FROM (
    SELECT * FROM (SELECT type, task_queue, count(*) ${WAITING_TOO_LONG} GROUP BY 1, 2) waiting
    WHERE NOT EXISTS (SELECT FROM served WHERE type = waiting.type AND task_queue = waiting.task_queue)
    UNION ALL SELECT $2, NULL, 0 WHERE $2 IS NOT NULL AND NOT EXISTS (SELECT FROM served WHERE type = $2)
  ) unserved GROUP BY type ORDER BY 2 DESC, 1`);

export async function findLongWaits(scene: Scene, condition: ConditionOf<'longWait'>): Promise<Finding[]> {
  const forMs = lengthOf(condition.for);
  const rows = await scene.sql.run(LONG_WAITS, scene.namespaceId, condition.jobType, ago(scene, forMs));
  return rows.map(({ type, count, is_paused: isPaused }) => {
    const wait = `${hasOrHave(count)} waited for over ${formatDuration(forMs)}`;
    const text = `${counted(count, 'job')} of the type "${oneLine(type)}" ${wait}.${isPaused ? ' The type is paused.' : ''}`;
    return { subject: `longWait:${type}`, text, count, jobType: type };
  });
}

export async function findUnserved(
  scene: Scene,
  condition: ConditionOf<'noWorker'>,
  workerSilenceMs: number,
): Promise<Finding[]> {
  const forMs = lengthOf(condition.for);
  // A shorter silence is no more than the gap between two polls, or between two notes of them.
  const silentSince = ago(scene, Math.max(forMs, workerSilenceMs));
  const rows = await scene.sql.run(UNSERVED, scene.namespaceId, condition.jobType, ago(scene, forMs), silentSince);
  return rows.map(({ type, count, queues }) => {
    const lack = `No worker has asked for jobs of the type "${oneLine(type)}" for over ${formatDuration(forMs)}.`;
    const where = `the task queue${queues.length === 1 ? '' : 's'} ${oneLine(queues.join(', '))}`;
    const text = count === 0 ? lack : `${lack} ${counted(count, 'job')} ${count === 1 ? 'waits' : 'wait'} on ${where}.`;
    return { subject: `noWorker:${type}`, text, count, jobType: type };
  });
}
