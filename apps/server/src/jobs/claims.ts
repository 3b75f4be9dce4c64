import { MAX_SERIAL } from '@millrace/engine';
import { statement, type Sql } from '../database/sql.ts';
import {
  appliesTo,
  freeRate,
  grant,
  lockRules,
  rateEasesAt,
  readUsage,
  roomUnder,
  RULES_IN_FORCE,
  type Usage,
} from '../queues/rules.ts';
import { holdLocked } from '../releases/held-waits.ts';
import { must } from '../support/collections.ts';
import type { Clock } from '../time/clock.ts';
import type { NewJobs } from './new-jobs.ts';
import type { PollGroup } from './polls.ts';

export interface Candidate {
  key: string;
  checkpoint: Buffer | null;
  /** Handing it out is a command, so its instance has been locked too. */
  tracked: boolean;
  priority: number;
}

/**
 * Each type is read on its own, because only then does the index give its first jobs without a sort of them all. What
 * is sorted is those few, to merge the types. $5 holds the most to take of each type, and $6 of all.
 */
const firstJobs = (condition: string): string => `
  SELECT job.key, job.checkpoint, job.tracked, job.priority FROM unnest($3::text[], $5::integer[]) wanted (type, most), LATERAL (
    SELECT key, checkpoint, tracked, priority, created_at FROM job
    WHERE partition = $4 AND namespace_id = $1 AND task_queue = $2 AND type = wanted.type
      AND held_by = 0 AND status = 'ready' AND lease_until IS NULL AND ${condition}
      AND (NOT tracked OR EXISTS (
        SELECT FROM instance WHERE partition = $4 AND key = job.key & ~${MAX_SERIAL}::bigint FOR NO KEY UPDATE SKIP LOCKED))
    ORDER BY priority DESC, created_at, key LIMIT wanted.most FOR UPDATE SKIP LOCKED
  ) job ORDER BY job.priority DESC, job.created_at, job.key LIMIT $6`;

const CLAIM = statement<Candidate>(firstJobs('true'));

type FirstLook = Omit<Candidate, 'key'> & { key: string | null; is_ruled: boolean; has_suspensions: boolean };

const RESTRICTIONS = `
  SELECT EXISTS (SELECT FROM ${RULES_IN_FORCE}) AS is_ruled,
    EXISTS (SELECT FROM suspension WHERE namespace_id = $1) AS has_suspensions`;

/** One statement both claims and learns that no rule or suspension applies, so such a poll pays for no other. */
const CLAIM_UNLESS_RULED = statement<FirstLook>(`
  WITH rules AS MATERIALIZED (${RESTRICTIONS})
  SELECT job.*, is_ruled, has_suspensions FROM rules LEFT JOIN LATERAL (${firstJobs('NOT is_ruled')}) job ON true`);

const NO_JOB = statement<FirstLook>(`${RESTRICTIONS}, NULL AS key`);

/** On Citus the rules are on the coordinator and the jobs on a worker, so it takes two statements. */
async function firstLook(sql: Sql, values: unknown[]): Promise<FirstLook[]> {
  if (!sql.isDistributed) return sql.run(CLAIM_UNLESS_RULED, ...values);
  const none = must((await sql.run(NO_JOB, ...values.slice(0, 3)))[0], 'restrictions');
  const jobs = none.is_ruled ? [] : await sql.run(CLAIM, ...values);
  return [none, ...jobs.map((job) => ({ ...none, ...job }))];
}

/** Where there is one job of a suspended instance there are often thousands, so this many more are looked at. */
const LOOK_AHEAD = 2000;

/** The jobs that a group of polls may have now, best first. They are locked until the transaction ends. */
export class Claim {
  private constructor(
    readonly candidates: Candidate[],
    private readonly namespaceId: number,
    private readonly rules: Usage[],
    /** It met jobs of suspended instances, which may have stood in the way of others. */
    readonly wasHindered: boolean,
  ) {}

  /** It may take the lock on the namespace's rules, so a transaction must claim in the order of namespace ids. */
  static async make(
    sql: Sql,
    clock: Clock,
    partition: number,
    group: PollGroup,
    limit: number,
    newJobs: NewJobs,
  ): Promise<Claim> {
    const { namespace, taskQueue, types } = group;
    const wanted = [namespace.id, taskQueue, types, partition];
    const ofEach = types.map(() => limit);
    const rows = await firstLook(sql, [...wanted, ofEach, limit]);
    const isRestricted = rows[0]?.is_ruled || rows[0]?.has_suspensions;
    // Rules and suspensions are applied in SQL, which must see every job.
    if (isRestricted && (await newJobs.write(sql))) return Claim.make(sql, clock, partition, group, limit, newJobs);
    const claimOf = async (found: Candidate[], rules: Usage[]): Promise<Claim> => {
      const held = rows[0]?.has_suspensions ? await holdLocked(sql, 'job', partition, found) : undefined;
      if (!held?.size) return new Claim(found, namespace.id, rules, false);
      const ahead = types.map(() => LOOK_AHEAD);
      await holdLocked(sql, 'job', partition, await sql.run(CLAIM, ...wanted, ahead, LOOK_AHEAD));
      return new Claim(
        found.filter(({ key }) => !held.has(key)),
        namespace.id,
        rules,
        true,
      );
    };
    if (!rows[0]?.is_ruled) {
      const found = rows.filter((row): row is FirstLook & Candidate => row.key !== null);
      return claimOf(newJobs.among(found, group).slice(0, limit), []);
    }

    const usage = (): Promise<Usage[]> => readUsage(sql, namespace.id, taskQueue, types, clock.now());
    const room = (some: Usage[]): number => Math.min(limit, ...some.map(roomUnder));
    const roomOfEach = (all: Usage[]): number[] =>
      types.map((type) => room(all.filter((rule) => appliesTo(rule, type))));
    // All partitions would queue for the one lock, mostly to learn that there is no room. Whoever makes room says so.
    const glance = namespace.partitions.length > 1 ? await usage() : undefined;
    if (glance && roomOfEach(glance).every((most) => most === 0)) return claimOf([], glance);
    await lockRules(sql, namespace.id);
    const rules = await usage();
    const allowed = roomOfEach(rules);
    const inAll = room(rules.filter(({ scope }) => scope === 'queue'));
    const hasRoom = allowed.some((most) => most > 0);
    return claimOf(hasRoom ? await sql.run(CLAIM, ...wanted, allowed, inAll) : [], rules);
  }

  /** Counts the jobs that were handed out against the rates. It answers when a rate that is used up next has room. */
  async settle(sql: Sql, now: number, handedOut: { type: string }[]): Promise<number> {
    let easesAt = Infinity;
    for (const rule of this.rules) {
      const count = handedOut.filter(({ type }) => appliesTo(rule, type)).length;
      await grant(sql, this.namespaceId, rule, count, now);
      if (!rule.is_paused && count >= freeRate(rule)) easesAt = Math.min(easesAt, rateEasesAt(rule, now));
    }
    return easesAt;
  }
}
