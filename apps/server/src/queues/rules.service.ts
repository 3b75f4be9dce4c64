import type { AuditAction } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { recordAudit, type AuditDetails } from '../audit/record.ts';
import { statement, type Sql } from '../database/sql.ts';
import { conflict, invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { LOCK_NAMESPACE } from '../releases/controls.sql.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { readDuration } from '../time/durations.ts';
import { Commits } from '../write-path/commits.ts';
import { lockRules, type Scope } from './rules.ts';

type LimitCall = Call<'limitJobType' | 'limitTaskQueue'>;
type PauseCall = Call<'pauseJobType' | 'resumeJobType'>;
type Done = Record<string, never>;

interface Deed {
  action: AuditAction;
  scope: Scope;
  name: string;
  details?: AuditDetails;
}

const SET_LIMITS = statement(`
  INSERT INTO job_rule (namespace_id, scope, name, limits_by, limits_reason, limits_at,
    concurrency, rate_count, rate_per, rate_per_ms)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
  ON CONFLICT (namespace_id, name, scope) DO UPDATE SET limits_by = $4, limits_reason = $5, limits_at = $6,
    concurrency = $7, rate_count = $8, rate_per = $9, rate_per_ms = $10`);

const FORGET_GRANTS = statement('DELETE FROM job_grant WHERE namespace_id = $1 AND scope = $2 AND name = $3');

const NOTE_CONCURRENCY = statement(`
  UPDATE namespace SET limits_concurrency = EXISTS (
    SELECT FROM job_rule WHERE namespace_id = $1 AND concurrency IS NOT NULL
  ) WHERE id = $1`);

const PAUSE = statement(`
  INSERT INTO job_rule (namespace_id, scope, name, is_paused, pause_by, pause_reason, pause_at)
  VALUES ($1, 'type', $2, true, $3, $4, $5)
  ON CONFLICT (namespace_id, name, scope) DO UPDATE SET is_paused = true, pause_by = $3, pause_reason = $4, pause_at = $5`);

const RESUME = statement<object>(`
  UPDATE job_rule SET is_paused = false, pause_by = $3, pause_reason = $4, pause_at = $5
  WHERE namespace_id = $1 AND scope = 'type' AND name = $2 AND is_paused RETURNING name`);

const MAX_WINDOW_MS = 31 * 86_400_000;

/** Changes the limits and pauses of job types and task queues. */
@Injectable()
export class RulesService {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly clock: Clock,
    private readonly commits: Commits,
  ) {}

  limit(call: LimitCall, scope: Scope, name: string): Promise<Done> {
    const { concurrency, rate } = call.body;
    const perMs = rate && readDuration('rate.per', rate.per, this.clock.now());
    if (perMs !== undefined && (perMs < 1 || perMs > MAX_WINDOW_MS)) {
      throw invalid('INVALID_REQUEST', 'rate.per: it must be from 1ms to 31d. For ten jobs a second, give 10 per 1s.');
    }
    const rule = [call.namespace.id, scope, name];
    const details = { concurrency, rate: rate && `${rate.count}/${rate.per}` };
    return this.change(call, { action: 'queue.limit', scope, name, details }, async (sql) => {
      await sql.run(SET_LIMITS, ...rule, ...this.signature(call), concurrency, rate?.count, rate?.per, perMs);
      if (!rate) await sql.run(FORGET_GRANTS, ...rule);
      await sql.run(NOTE_CONCURRENCY, call.namespace.id);
    });
  }

  pause(call: PauseCall): Promise<Done> {
    const { type } = call.body;
    return this.change(call, { action: 'queue.pause', scope: 'type', name: type }, (sql) =>
      sql.run(PAUSE, call.namespace.id, type, ...this.signature(call)),
    );
  }

  resume(call: PauseCall): Promise<Done> {
    const { type } = call.body;
    return this.change(call, { action: 'queue.resume', scope: 'type', name: type }, async (sql) => {
      if ((await sql.run(RESUME, call.namespace.id, type, ...this.signature(call))).length > 0) return;
      throw conflict(
        'NOT_PAUSED',
        `The job type "${type}" is not paused. Check its spelling in the list of job types.`,
      );
    });
  }

  private signature({ principal, body }: LimitCall | PauseCall): unknown[] {
    return [principal.name, body.reason, toRfc3339(this.clock.now())];
  }

  private async change(
    call: LimitCall | PauseCall,
    { action, scope, name, details }: Deed,
    write: (sql: Sql) => Promise<unknown>,
  ): Promise<Done> {
    const subject = { kind: scope === 'type' ? 'jobType' : 'taskQueue', id: name } as const;
    await this.idempotency.once(call, async (_, sql) => {
      // A deployment may hold this row for long. Waiting for it first keeps hand-outs from waiting behind us.
      await sql.run(LOCK_NAMESPACE, call.namespace.id);
      await lockRules(sql, call.namespace.id);
      await write(sql);
      await recordAudit(sql, call, this.clock.now(), { action, subject, reason: call.body.reason, details });
      return {};
    });
    for (const partition of call.namespace.partitions) this.commits.emit('room', partition);
    return {};
  }
}
