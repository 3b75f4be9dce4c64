import { statement, type Sql } from '../database/sql.ts';
import { SET_ASIDE_MARK } from '../queues/rules.ts';
import { lastKeyOf, splitKey } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';

// The timers and jobs of an instance that is set aside get a mark, which takes them out of the way of the scheduler and
// of polls. Removing it is always safe: whoever then meets such a row is refused, and marks it again.

/** In `held_by`, where a suspension puts its id. */
export const HELD_ASIDE = -1;

const OWN = 'partition = $1 AND key BETWEEN $2 AND $3';
const WITH_NO_WORKER = `lease_token LIKE '${SET_ASIDE_MARK}%'`;

const HOLD_TIMERS = statement(`UPDATE timer SET held_by = ${HELD_ASIDE} WHERE ${OWN} AND held_by >= 0`);

/** A job that a worker has counts against its queue's limits until its lease runs out, and is marked then. */
const HOLD_JOBS = statement(`
  UPDATE job SET held_by = ${HELD_ASIDE}
  WHERE ${OWN} AND held_by >= 0 AND (lease_until IS NULL OR lease_until <= $4 OR ${WITH_NO_WORKER})`);

const FREE = [
  `UPDATE timer SET held_by = 0 WHERE ${OWN} AND held_by < 0`,
  `UPDATE job SET held_by = 0 WHERE ${OWN} AND held_by < 0`,
  `UPDATE job SET lease_token = NULL, lease_until = NULL WHERE ${OWN} AND ${WITH_NO_WORKER}`,
].map((text) => statement(text));

const rangeOf = (key: string): unknown[] => [splitKey(key).partition, key, lastKeyOf(key)];

/** For both of these, the instance must be locked. */
export async function holdWaits(sql: Sql, instanceKey: string, now: number): Promise<void> {
  const range = rangeOf(instanceKey);
  await Promise.all([sql.run(HOLD_TIMERS, ...range), sql.run(HOLD_JOBS, ...range, toRfc3339(now))]);
}

export async function freeWaits(sql: Sql, instanceKey: string): Promise<void> {
  await Promise.all(FREE.map((free) => sql.run(free, ...rangeOf(instanceKey))));
}
