import type { StartAction } from '@millrace/engine';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Namespaces } from '../access/namespaces.service.ts';
import { Chores } from '../cluster/chores.ts';
import { Database } from '../database/database.ts';
import { Errands } from '../follow-ups/errands.ts';
import { decode } from '../storage/codec.ts';
import { report } from '../support/report.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { HOLD_ON, REMOVE_HELD, worthTrying, type HeldStart } from './held-starts.ts';
import { freeOrphans, HELD_TABLES, type HeldTable } from './held-waits.ts';

const SWEEP_EVERY_MS = 5000;
const WAITS_PER_TRANSACTION = 2000;
/** Each may hold as much as a request's body. */
const STARTS_AT_ONCE = 100;

/** Lets go what is held for no reason any more: at once on the node that ended the hold, and by a sweep on each in turn. */
@Injectable()
export class Resumption implements OnApplicationBootstrap {
  private last: Promise<void> = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly namespaces: Namespaces,
    private readonly errands: Errands,
    private readonly commits: Commits,
    private readonly clock: Clock,
    private readonly chores: Chores,
    private readonly shutdown: Shutdown,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('Letting go what was held', SWEEP_EVERY_MS, () => this.sweep());
  }

  /** Sweeps take turns. It never rejects. */
  sweep(): Promise<void> {
    this.last = this.last
      .then(() => this.letGo())
      .catch((error: unknown) => report('Letting go what was held failed, and will be tried again', error));
    this.shutdown.track(this.last);
    return this.last;
  }

  /** A little of each in turn, so that a long backlog of one does not keep the others waiting. */
  private async letGo(): Promise<void> {
    for (let isBusy = true; isBusy && !this.shutdown.signal.aborted;) {
      isBusy = false;
      for (const table of HELD_TABLES) if (await this.freeWaits(table)) isBusy = true;
      if (await this.carryOutStarts()) isBusy = true;
    }
  }

  private async freeWaits(table: HeldTable): Promise<boolean> {
    const freed = await this.database.transaction((sql) => freeOrphans(sql, table, WAITS_PER_TRANSACTION));
    if (table === 'job') for (const partition of freed.keys()) this.commits.emit('room', partition);
    else if (freed.size > 0) this.commits.emit('due', this.clock.now());
    return freed.size > 0;
  }

  /** False if there were none, or none got anywhere. */
  private async carryOutStarts(): Promise<boolean> {
    const held = await this.database.transaction((sql) => worthTrying(sql, STARTS_AT_ONCE));
    if (held.length === 0) return false;
    const outcomes = await Promise.all(held.map((start) => this.carryOut(start)));
    await this.database.transaction(async (sql) => {
      // Two nodes may be at the same rows, so both lock them in one order.
      const inOrder = [...held.entries()].sort(([, one], [, other]) => (one.key < other.key ? -1 : 1));
      await Promise.all(
        inOrder.map(async ([index, { partition, key, revision }]) => {
          if (outcomes[index] === 'done') await sql.run(REMOVE_HELD, partition, [key]);
          else if (outcomes[index] === 'held') await sql.run(HOLD_ON, partition, key, revision);
        }),
      );
    });
    return outcomes.some((outcome) => outcome !== 'failed');
  }

  private async carryOut({ key, namespace_id, body }: HeldStart): Promise<'done' | 'held' | 'failed'> {
    try {
      const namespace = await this.namespaces.withId(namespace_id);
      return await this.errands.tryStart({ key, namespace, messageKey: null }, decode<StartAction>('followUp', body));
    } catch (error) {
      report(`The held start ${key} failed, and will be tried again`, error);
      return 'failed';
    }
  }
}
