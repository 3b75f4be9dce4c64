import { quoteText } from '@millrace/api';
import { formatDuration } from '@millrace/bpmn';
import { MAX_SERIAL } from '@millrace/engine';
import { statement } from '../../database/sql.ts';
import { endingsSince } from '../../figures/endings.ts';
import { MINUTE_MS, spanSince } from '../../figures/periods.ts';
import { distinct } from '../../support/collections.ts';
import { toRfc3339 } from '../../time/clock.ts';
import { lengthOf } from '../settings.ts';
import type { Finding } from '../watch.ts';
import { processNames } from './process-names.ts';
import { counted, type ConditionOf, type Scene } from './scene.ts';

const DEFAULT_MIN_INSTANCES = 10;

const PARKED_SINCE = statement<{ id: string; count: number }>(`
  SELECT process_id AS id, count(DISTINCT key & ~${MAX_SERIAL})::integer FROM incident
  WHERE namespace_id = $1 AND created_at >= $2 GROUP BY 1`);

/** In an outage instances park rather than end, so those that have parked count as failures too. */
export async function findFailureShares(
  scene: Scene,
  condition: ConditionOf<'failureShare'>,
  known: Finding[],
): Promise<Finding[]> {
  const { workflowType, percent, minInstances = DEFAULT_MIN_INSTANCES } = condition;
  const withinMs = lengthOf(condition.within);
  // Endings are tallied by the minute or the hour, and the parked must be counted from the same moment.
  const since = spanSince(Math.max(0, scene.now - withinMs), scene.now).first * MINUTE_MS;
  const endings = await endingsSince(scene.sql, scene.namespaceId, since, scene.now);
  const rows = await scene.sql.run(PARKED_SINCE, scene.namespaceId, toRfc3339(since));
  const parked = new Map(rows.map(({ id, count }) => [id, count]));
  const shares = (workflowType === undefined ? distinct([...endings.keys(), ...parked.keys()]) : [workflowType])
    .map((id) => {
      const { correct = 0, failed = 0 } = endings.get(id) ?? {};
      const count = failed + (parked.get(id) ?? 0);
      return { id, subject: `failureShare:${id}`, count, total: count + correct };
    })
    // An alert does not clear merely because fewer instances come by.
    .filter(({ subject, total }) => total >= minInstances || known.some((alert) => alert.subject === subject))
    .filter(({ count, total }) => count > 0 && count * 100 >= percent * total);
  const nameOf = await processNames(
    scene,
    shares.map(({ id }) => id),
  );
  const start = quoteText(toRfc3339(since));
  return shares.map(({ id, subject, count, total }) => ({
    subject,
    text:
      `${Math.round((count * 1000) / total) / 10}% of ${nameOf(id)} failed or parked in the last ` +
      `${formatDuration(withinMs)}: ${count.toLocaleString('en')} of ${counted(total, 'instance')}.`,
    count,
    workflowType: id,
    filter:
      `workflowType = ${quoteText(id)} AND (incidentTime >= ${start} OR ` +
      `status IN ('canceled', 'terminated', 'timedOut') AND replaced = false AND closeTime >= ${start})`,
  }));
}
