import type { Sql } from '../database/sql.ts';
import { groupBy, must } from '../support/collections.ts';
import { HAPPENINGS, type Measure } from './measures.ts';
import { spanSince } from './periods.ts';
import { amountOf, Tallies, versionsIn } from './tallies.ts';

export interface Endings {
  /** Instances that were completed or compensated. */
  correct: number;
  /** Instances that were canceled, terminated or timed out. */
  failed: number;
  attemptsCompleted: number;
  attemptsFailed: number;
  incidents: number;
}

/** By process id. It counts from the whole minute at or before `since`, or if that is three hours ago, the whole hour. */
export async function endingsSince(
  sql: Sql,
  namespaceId: number,
  since: number,
  now: number,
): Promise<Map<string, Endings>> {
  const versions = await versionsIn(sql, namespaceId);
  const ids = new Map(versions.map(({ key, id }) => [key, id]));
  const sums = await new Tallies(sql, namespaceId, versions).over(HAPPENINGS, spanSince(since, now));
  const endings = new Map<string, Endings>();
  for (const [id, own] of groupBy(sums, ({ definition }) => must(ids.get(definition), 'process'))) {
    const count = (measure: Measure): number => amountOf(own, measure).count;
    endings.set(id, {
      correct: count('completed') + count('compensated'),
      failed: count('failed'),
      attemptsCompleted: count('attemptsCompleted'),
      attemptsFailed: count('attemptsFailed'),
      incidents: count('incidents'),
    });
  }
  return endings;
}
