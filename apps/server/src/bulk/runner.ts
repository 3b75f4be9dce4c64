import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { BackgroundQueue } from '../background/queue.ts';
import { Pause } from '../backup/pause.ts';
import { Database } from '../database/database.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { Writer } from '../write-path/writer.ts';
import { outcomeForOne } from './faults.ts';
import { storeResults, type Ticket } from './item-book.ts';
import { approverOf, findOperation } from './operation-rows.ts';
import { giveBack, issueTurns, reserveStep, settle, type Turn } from './turns.ts';
import { WorkSource, type Work } from './work.ts';

const SWEEP_MS = 2000;
/** A job ends after this long, so that more operations than `AT_ONCE` all get on. */
const TURN_MS = 2000;
const AT_ONCE = 4;

/**
 * Works through the lists of running operations, a BullMQ job for each turn. The database alone says what is left to
 * do, so a job that is lost, or runs twice, costs only time.
 */
@Injectable()
export class OperationRunner implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly sweep: Routine;
  private round: Promise<unknown> = Promise.resolve();
  private queue: BackgroundQueue<Turn> | undefined;

  constructor(
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly source: WorkSource,
    private readonly writer: Writer,
    private readonly commits: Commits,
    private readonly clock: Clock,
    private readonly shutdown: Shutdown,
  ) {
    this.sweep = new Routine('Starting bulk operations', SWEEP_MS, shutdown, () => (this.round = this.queueTurns()));
  }

  onApplicationBootstrap(): void {
    this.wake();
  }

  async onModuleDestroy(): Promise<void> {
    await this.round.catch(() => undefined);
    await this.queue?.close();
  }

  /** Only saves time: the next sweep finds the same. */
  wake(): void {
    this.sweep.runWithin(0);
  }

  private async queueTurns(): Promise<void> {
    if (this.pause.isOn) return;
    for (const turn of await this.database.transaction(issueTurns)) {
      // A server that never runs an operation does not load the library, or hold its connections.
      const { openQueue } = await import('../background/queue.ts');
      const work = (data: Turn): Promise<'done'> => this.takeTurn(data).then(() => 'done');
      this.queue ??= await openQueue(this.database, { name: 'bulk', concurrency: AT_ONCE, work });
      await this.queue.add(`${turn.id}-${turn.turn}`, turn);
    }
  }

  private async takeTurn(turn: Turn): Promise<void> {
    const { database, shutdown } = this;
    const endsAt = performance.now() + TURN_MS;
    const operation = await database.transaction((sql) => findOperation(sql, turn.namespaceId, turn.id));
    const { id, rate } = operation;
    const work = await this.source.workOf(operation);
    const mandate = { id, approvedBy: approverOf(operation)?.name, fitting: work.fitting.bind(work) };
    for (;;) {
      const isOver = performance.now() >= endsAt || shutdown.signal.aborted;
      const step = await database.transaction(async (sql) => {
        await settle(sql, id, rate, this.clock.now());
        return isOver ? undefined : reserveStep(sql, turn, rate);
      });
      this.commits.emit('cockpit', { namespaceId: turn.namespaceId });
      if (!step) break;
      if (step.waitMs > 0) await sleep(step.waitMs, undefined, { signal: shutdown.signal }).catch(() => undefined);
      if (shutdown.signal.aborted) continue;
      const acts = await Promise.allSettled(step.items.map((item) => this.act(work, { mandate, item })));
      for (const act of acts) if (act.status === 'rejected') throw act.reason;
    }
    await database.transaction((sql) => giveBack(sql, turn));
    this.wake();
  }

  /** If it rejects, the item may still be pending, and is then tried again. */
  private async act(work: Work, ticket: Ticket): Promise<void> {
    const { mandate, item } = ticket;
    const outcome = await outcomeForOne(async () => this.writer.attempt({ ...(await work.requestFor(item)), ticket }));
    // It has been through the write path, which has stored its result.
    if ('value' in outcome) return;
    const results = [{ operationId: mandate.id, item, outcome }];
    await this.database.transaction((sql) => storeResults(sql, item.partition, this.clock.now(), results));
  }
}
