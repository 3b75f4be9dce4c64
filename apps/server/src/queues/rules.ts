import { lockAll, statement, type Sql } from '../database/sql.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { toRfc3339 } from '../time/clock.ts';

export type Scope = 'type' | 'queue';

/** A row of `job_rule`: what operators have set for one job type, or for one task queue. */
export interface Rule {
  scope: Scope;
  name: string;
  concurrency: number | null;
  rate_count: number | null;
  rate_per: string | null;
  rate_per_ms: number | null;
  limits_by: string | null;
  limits_reason: string | null;
  limits_at: Date | null;
  is_paused: boolean;
  pause_by: string | null;
  pause_reason: string | null;
  pause_at: Date | null;
}

/** A rule, and how much of it is used. */
export interface Usage extends Rule {
  leased: number;
  /** The hand-outs within the rate's window, and the time of the first of them. */
  granted_lately: number;
  first_granted_at: Date | null;
}

/** Begins the lease token of a job that no worker has. Such a lease takes no slot. */
export const SET_ASIDE_MARK = '!';

/** The lease of an instance that is set aside stays after it has run out, and is then marked as held. */
export const IS_LEASED = `lease_until IS NOT NULL AND held_by >= 0 AND lease_token NOT LIKE '${SET_ASIDE_MARK}%'`;

/** The rules in force for a poll: $1 is its namespace, $2 its task queue and $3 its types. */
export const RULES_IN_FORCE = `
  job_rule rule WHERE rule.namespace_id = $1
    AND rule.name = ANY($3::text[] || $2::text)
    AND CASE rule.scope WHEN 'queue' THEN rule.name = $2 ELSE rule.name = ANY($3) END
    AND (is_paused OR concurrency IS NOT NULL OR rate_count IS NOT NULL)`;

const WINDOW_START = `$4::timestamptz - rate_per_ms * interval '1 millisecond'`;
const GRANTS_OF_RULE = 'namespace_id = rule.namespace_id AND name = rule.name AND scope = rule.scope';

/** Grants carry a running total, so the first one in the window tells how many there have been since. */
const USAGE = statement<Usage>(`
  WITH leases AS MATERIALIZED (SELECT type, task_queue FROM job WHERE namespace_id = $1 AND ${IS_LEASED})
  SELECT rule.*, coalesce(rule.granted - first.granted_before, 0)::float8 AS granted_lately, first.at AS first_granted_at,
    CASE WHEN concurrency IS NULL THEN 0 ELSE (
      SELECT count(*)::integer FROM leases WHERE rule.name = CASE rule.scope WHEN 'type' THEN type ELSE task_queue END
    ) END AS leased
  FROM (SELECT * FROM ${RULES_IN_FORCE}) rule LEFT JOIN LATERAL (
    SELECT granted_before, at FROM job_grant WHERE ${GRANTS_OF_RULE} AND at > ${WINDOW_START}
    ORDER BY at, granted_before LIMIT 1
  ) first ON true`);

/** A rule's grants never go back in time, though one node's clock may be a little behind another's. */
const GRANT = statement(`
  WITH rule AS (
    UPDATE job_rule SET granted = granted + $5, granted_at = greatest(granted_at, $4)
    WHERE namespace_id = $1 AND scope = $2 AND name = $3 RETURNING *
  ), forgotten AS (
    DELETE FROM job_grant WHERE namespace_id = $1 AND scope = $2 AND name = $3
      AND at <= (SELECT ${WINDOW_START} - interval '1 second' FROM rule)
  )
  INSERT INTO job_grant (namespace_id, scope, name, at, granted_before)
  SELECT namespace_id, scope, name, granted_at, granted - $5 FROM rule`);

/** Whoever changes a namespace's rules, or hands out jobs under one, does so alone. */
export const lockRules = (sql: Sql, namespaceId: number): Promise<void> =>
  lockAll(sql, [shortHashOf('job rules', namespaceId)]);

export const readUsage = (
  sql: Sql,
  namespaceId: number,
  taskQueue: string,
  types: string[],
  now: number,
): Promise<Usage[]> => sql.run(USAGE, namespaceId, taskQueue, types, toRfc3339(now));

export async function grant(sql: Sql, namespaceId: number, rule: Rule, count: number, now: number): Promise<void> {
  if (rule.rate_count === null || count === 0) return;
  await sql.run(GRANT, namespaceId, rule.scope, rule.name, toRfc3339(now), count);
}

export const appliesTo = ({ scope, name }: Rule, type: string): boolean => scope === 'queue' || name === type;

export const freeSlots = ({ concurrency, leased }: Usage): number => Math.max(0, (concurrency ?? Infinity) - leased);

export const freeRate = (usage: Usage): number => Math.max(0, (usage.rate_count ?? Infinity) - usage.granted_lately);

/** How many more jobs the rule lets out now. */
export const roomUnder = (usage: Usage): number => (usage.is_paused ? 0 : Math.min(freeSlots(usage), freeRate(usage)));

/** When the oldest hand-out that counts leaves the rate's window. */
export const rateEasesAt = (usage: Usage, now: number): number =>
  (usage.first_granted_at?.getTime() ?? now) + (usage.rate_per_ms ?? Infinity);
