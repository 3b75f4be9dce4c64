import { statement, type Sql } from '../database/sql.ts';
import { must } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { Item } from './item-book.ts';
import { RESULTS, STEP_COUNTS } from './operation-rows.ts';
import { paceOf } from './pace.ts';

/** The data of a background job: the right to work on an operation for a while. It only keeps work from being wasted. */
export interface Turn {
  id: string;
  namespaceId: number;
  turn: number;
}

export interface Step {
  items: Item[];
  /** Until the rate allows it. */
  waitMs: number;
}

/** Every step renews it. After a node has died, this is how long its operations stand still. */
const LEASE = `now() + interval '5 seconds'`;

const ISSUE = statement<Turn>(`
  UPDATE bulk_operation SET turn = turn + 1, turn_until = ${LEASE} WHERE id IN (
    SELECT id FROM bulk_operation WHERE status = 'running' AND turn_until < now() FOR NO KEY UPDATE SKIP LOCKED
  ) RETURNING id, namespace_id AS "namespaceId", turn`);

const GIVE_BACK = statement(`UPDATE bulk_operation SET turn_until = '-infinity' WHERE id = $1 AND turn = $2`);

const SETTLED = statement<{ settled: number }>('SELECT settled FROM bulk_operation WHERE id = $1');

/** $2 is where the step of $3 items began, and the rest are its counts. */
const SETTLE = statement<{ settled: number; total: number }>(`
  UPDATE bulk_operation SET settled = least(settled + $3, total),
    ${RESULTS.map((result, index) => `${result} = ${result} + $${index + 4}`).join(', ')}
  WHERE id = $1 AND settled = $2 RETURNING settled, total`);

const COMPLETE = statement(`
  UPDATE bulk_operation SET status = 'completed', ended_at = $2 WHERE id = $1 AND status IN ('running', 'paused')`);

const RESERVE = statement<{ settled: number; wait_ms: number }>(`
  UPDATE bulk_operation
  SET turn_until = ${LEASE}, next_step_at = greatest(next_step_at, now()) + $3::float8 * interval '1 ms'
  WHERE id = $1 AND turn = $2 AND status = 'running'
  RETURNING settled, extract(epoch FROM next_step_at - clock_timestamp())::float8 * 1000 - $3 AS wait_ms`);

const PENDING = statement<Item>(`
  SELECT position, partition, workflow_id AS "workflowId", instance_key AS "instanceKey" FROM bulk_item
  WHERE operation_id = $1 AND position > $2 AND position <= $3 AND result = 'pending' ORDER BY position`);

/** A new turn for each running operation that nobody is working on. */
export const issueTurns = (sql: Sql): Promise<Turn[]> => sql.run(ISSUE);

export async function giveBack(sql: Sql, { id, turn }: Turn): Promise<void> {
  await sql.run(GIVE_BACK, id, turn);
}

/** Adds the current step to the counts, if all of it has results. The last one completes the operation. */
export async function settle(sql: Sql, id: string, rate: number, now: number): Promise<void> {
  const step = [id, must((await sql.run(SETTLED, id))[0], `operation ${id}`).settled, paceOf(rate).size];
  const counts = must((await sql.run(STEP_COUNTS, ...step))[0], 'counts');
  if (counts.pending > 0) return;
  const [moved] = await sql.run(SETTLE, ...step, ...RESULTS.map((result) => counts[result]));
  if (moved && moved.settled === moved.total) await sql.run(COMPLETE, id, toRfc3339(now));
}

/** Nothing if the turn has passed to another job, or the operation no longer runs. */
export async function reserveStep(sql: Sql, { id, turn }: Turn, rate: number): Promise<Step | undefined> {
  const { size, everyMs } = paceOf(rate);
  const [reserved] = await sql.run(RESERVE, id, turn, everyMs);
  if (!reserved) return undefined;
  return { items: await sql.run(PENDING, id, reserved.settled, reserved.settled + size), waitMs: reserved.wait_ms };
}
