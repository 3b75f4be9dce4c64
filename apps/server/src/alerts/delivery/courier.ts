import { setMaxListeners } from 'node:events';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Counter } from 'prom-client';
import type { BackgroundQueue, Verdict } from '../../background/queue.ts';
import { Pause } from '../../backup/pause.ts';
import { Database } from '../../database/database.ts';
import { statement } from '../../database/sql.ts';
import { storable } from '../../database/storable.ts';
import { Metrics } from '../../operations/metrics.ts';
import { Routine } from '../../support/routine.ts';
import { Shutdown } from '../../support/shutdown.ts';
import { Clock, toRfc3339 } from '../../time/clock.ts';
import { Commits } from '../../write-path/commits.ts';
import { readRule } from '../rules.repository.ts';
import { Channels, type Attempt } from './channels.ts';
import type { DeliveryRow } from './outbox.ts';

interface Job {
  id: string;
}

/** Only the first message that waits for a recipient is queued, so that "cleared" never overtakes "firing". */
const NEXT_UP = statement<{ id: string; message_id: string; is_queued: boolean }>(`
  SELECT id, message_id, is_queued FROM (
    SELECT DISTINCT ON (rule_id, recipient, is_test) id, message_id, is_queued FROM alert_delivery
    WHERE status = 'pending' ORDER BY rule_id, recipient, is_test, id
  ) firsts ORDER BY is_queued, id LIMIT 100`);

const MARK_QUEUED = statement('UPDATE alert_delivery SET is_queued = true WHERE id = $1');

const PENDING = statement<DeliveryRow>(`SELECT * FROM alert_delivery WHERE id = $1 AND status = 'pending'`);

/** One that was canceled while it was being sent stays so, unless it arrived. */
const RECORD = statement(`
  UPDATE alert_delivery SET status = $2, attempts = attempts + 1, last_attempt_at = $3, last_result = $4
  WHERE id = $1 AND (status = 'pending' OR $2 = 'delivered')`);

const SWEEP_MS = 2000;
const AT_ONCE = 8;
const TRIED_FOR_MS = 24 * 3_600_000;
/** A message that is cut off may have arrived, and would then arrive twice. So it gets this long to finish. */
const GRACE_MS = 3000;
const MAX_RESULT_LENGTH = 600;

function statusAfter({ outcome }: Attempt, delivery: DeliveryRow, now: number): DeliveryRow['status'] {
  if (outcome === 'delivered') return outcome;
  const isLastChance = delivery.is_test || now - delivery.created_at.getTime() >= TRIED_FOR_MS;
  return outcome === 'refused' || isLastChance ? 'failed' : 'pending';
}

/** Turns pending deliveries into jobs, and works on those. A server that never has one does not load BullMQ. */
@Injectable()
export class Courier implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly cutOff = new AbortController();
  private readonly attempts: Counter<'outcome'>;
  private readonly relay: Routine;
  private queue: BackgroundQueue<Job> | undefined;
  private round: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly channels: Channels,
    private readonly commits: Commits,
    private readonly clock: Clock,
    private readonly shutdown: Shutdown,
    { registry }: Metrics,
  ) {
    setMaxListeners(0, this.cutOff.signal);
    this.relay = new Routine('Passing on alerts', SWEEP_MS, shutdown, () => (this.round = this.passOn()));
    this.attempts = new Counter({
      name: 'millrace_alert_attempts_total',
      help: 'Attempts to deliver an alert, by how they ended',
      labelNames: ['outcome'],
      registers: [registry],
    });
  }

  onApplicationBootstrap(): void {
    this.wake();
  }

  async onModuleDestroy(): Promise<void> {
    const grace = setTimeout(() => this.cutOff.abort(), GRACE_MS);
    await this.round.catch(() => undefined);
    await this.queue?.close();
    clearTimeout(grace);
  }

  wake(): void {
    this.relay.runWithin(0);
  }

  /** Doing this twice has the effect of once, because a job has its message's id. */
  private async passOn(): Promise<void> {
    if (this.pause.isOn) return;
    const rows = await this.database.transaction((sql) => sql.run(NEXT_UP));
    if (rows.length === 0 || this.shutdown.signal.aborted) return;
    const { openQueue } = await import('../../background/queue.ts');
    const work = (job: Job): Promise<Verdict<Job>> => this.deliver(job);
    this.queue ??= await openQueue(this.database, { name: 'alerts', concurrency: AT_ONCE, work });
    for (const { id, message_id: messageId } of rows.filter((row) => !row.is_queued)) {
      await this.queue.add(messageId, { id });
      await this.database.transaction((sql) => sql.run(MARK_QUEUED, id));
    }
  }

  private async deliver(job: Job): Promise<Verdict<Job>> {
    const { delivery, rule } = await this.database.transaction(async (sql) => {
      const [row] = await sql.run(PENDING, job.id);
      return { delivery: row, rule: row && (await readRule(sql, row.rule_id)) };
    });
    if (!delivery || !rule) return 'done';
    const attempt = await this.channels.send(delivery, rule, this.cutOff.signal);
    this.attempts.inc({ outcome: attempt.outcome });
    const now = this.clock.now();
    const status = statusAfter(attempt, delivery, now);
    const result = storable(attempt.result, MAX_RESULT_LENGTH);
    await this.database.transaction((sql) => sql.run(RECORD, job.id, status, toRfc3339(now), result));
    this.commits.emit('cockpit', { namespaceId: rule.namespaceId });
    if (status === 'pending') return { again: job };
    this.wake();
    return 'done';
  }
}
