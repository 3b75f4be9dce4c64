import { Injectable } from '@nestjs/common';
import { AlertChecks } from '../alerts/checks.ts';
import { Pause } from '../backup/pause.ts';
import { Relay } from '../follow-ups/relay.ts';
import { ApiError, conflict, notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Polls } from '../jobs/polls.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock, TestClock, toRfc3339 } from '../time/clock.ts';
import { readDuration } from '../time/durations.ts';
import { Scheduler } from './scheduler.ts';

@Injectable()
export class TestClockService {
  /** Calls take turns, so that their durations add up. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly clock: Clock,
    private readonly pause: Pause,
    private readonly scheduler: Scheduler,
    private readonly relay: Relay,
    private readonly polls: Polls,
    private readonly alerts: AlertChecks,
    private readonly idempotency: Idempotency,
    private readonly shutdown: Shutdown,
  ) {}

  advance(call: Call<'advanceClock'>): Promise<{ now: string }> {
    const { clock } = this;
    if (!(clock instanceof TestClock)) {
      throw notFound('NO_TEST_CLOCK', 'This server runs on real time. Start it with --test-clock to move its clock.');
    }
    if (this.pause.warning) throw conflict('SERVER_PAUSED', this.pause.warning);
    const advanced = this.turn.then(async () => {
      // Another node may have moved it.
      await clock.sync();
      const end = (): number => clock.now() + readDuration('duration', call.body.duration, clock.now());
      const target = await this.idempotency.once(call, end);
      await this.scheduler.paused(() => this.passTime(clock, target, call.hangUp()));
      // A rate may have room now.
      this.polls.lookAgain();
      await this.alerts.checkAll();
      return { now: toRfc3339(target) };
    });
    this.turn = advanced.catch(() => undefined);
    return advanced;
  }

  /** Stops at each due time on the way, and lets everything that follows from it happen before it goes on. */
  private async passTime(clock: TestClock, target: number, hangUp: AbortSignal): Promise<void> {
    while (!hangUp.aborted && !this.shutdown.signal.aborted && (await this.relay.settle())) {
      const [first] = await this.scheduler.upcoming(target, 1);
      await clock.moveTo(first ? Math.max(first.dueAt, clock.now()) : target);
      if (!first) return;
      await this.scheduler.ringAll(await this.scheduler.upcoming(first.dueAt));
    }
    throw new ApiError(
      503,
      'NOT_QUIET',
      "The clock stopped short, because work could not be finished. The server's log says why.",
    );
  }
}
