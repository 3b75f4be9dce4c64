import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { FollowUpRow } from '../follow-ups/lanes.ts';
import { Outbox } from '../follow-ups/outbox.ts';
import { Metrics } from '../operations/metrics.ts';
import { KeySource } from '../storage/key-source.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct, groupBy } from '../support/collections.ts';
import { report } from '../support/report.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';

/** In `held_for`: its first follow-up can never work as things stand, and no instance is to blame. */
const FOR_A_WHILE = '0';

const SWEEP_EVERY_MS = 30_000;
/** While anything is held. A repair tells no node of what it takes back. */
const SWEEP_SOON_MS = 5000;
const TRY_AGAIN_MS = 60_000;

const HOLD = statement('UPDATE follow_up SET held_for = $3 WHERE partition = $1 AND lane = $2');

const HOLDERS = statement<{ partition: number; key: string }>(
  'SELECT DISTINCT held_for AS key, partition FROM follow_up WHERE held_for IS NOT NULL',
);

const STILL_ASIDE = statement<{ key: string }>(
  'SELECT key FROM instance WHERE partition = $1 AND key = ANY($2::bigint[]) AND set_aside',
);

const FREE = statement<{ lane: string }>(
  'UPDATE follow_up SET held_for = NULL WHERE partition = $1 AND held_for = ANY($2::bigint[]) RETURNING lane',
);

const LAST_POSITION = statement<{ position: string | null }>(
  'SELECT max(position) AS position FROM follow_up WHERE partition = $1 AND lane = $2',
);

async function stillAside(sql: Sql, keys: string[]): Promise<Set<string>> {
  const found = new Set<string>();
  for (const [partition, some] of groupBy(keys, (key) => splitKey(key).partition))
    for (const { key } of await sql.run(STILL_ASIDE, partition, some)) found.add(key);
  return found;
}

/**
 * Keeps the follow-ups for an instance that is set aside, in their lanes and in order, with a mark that sweeps and
 * clean-ups pass over. Removing the mark is always safe: the follow-up is then refused, and marked again.
 */
@Injectable()
export class HeldLanes implements OnApplicationBootstrap {
  private readonly sweeping: Routine;
  private triedAgainAt = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly keys: KeySource,
    private readonly clock: Clock,
    private readonly commits: Commits,
    private readonly metrics: Metrics,
    shutdown: Shutdown,
  ) {
    this.sweeping = new Routine('Letting go held follow-ups', SWEEP_EVERY_MS, shutdown, () => this.sweep());
  }

  onApplicationBootstrap(): void {
    this.commits.on('takenBack', () => this.sweeping.runWithin(0));
    this.sweeping.runWithin(0);
  }

  async holdFor({ key, lane }: FollowUpRow, instanceKey: string): Promise<'held'> {
    await this.database.transaction((sql) => sql.run(HOLD, splitKey(key).partition, lane, instanceKey));
    // It may have been taken back since it refused.
    this.sweeping.runWithin(SWEEP_SOON_MS);
    return 'held';
  }

  /** Nothing of the follow-up may have been done yet, since the receipts of its steps would not be kept for it. */
  holdForAWhile(followUp: FollowUpRow, fault: unknown): Promise<'held'> {
    this.metrics.failedFollowUps.inc();
    report(`The follow-up ${followUp.key} failed, and will be tried again once a minute`, fault);
    return this.holdFor(followUp, FOR_A_WHILE);
  }

  /** Gives a signal a follow-up of its own for each of these subscriptions, so that they hold up no other. */
  async splitOff(
    signal: { key: string; namespaceId: number; messageKey: string },
    subscriptionKeys: string[],
  ): Promise<{ partition: number; lanes: string[] }> {
    const { key: partOf, namespaceId, messageKey } = signal;
    const { partition } = splitKey(partOf);
    const write = async (sql: Sql): Promise<string[]> => {
      const outbox = new Outbox(partition, this.clock.now(), this.keys);
      for (const key of subscriptionKeys) {
        const lane = `signal>${key}`;
        const position = Number((await sql.run(LAST_POSITION, partition, lane))[0]?.position ?? 0) + 1;
        const errand = { kind: 'signal' as const, subscriptionKeys: [key], partOf };
        outbox.add({ namespaceId, lane, position, messageKey, errand });
      }
      await outbox.store(sql);
      return outbox.lanes;
    };
    const lanes = await this.database.transaction(write).catch((error: unknown) => {
      this.keys.forget(partition);
      throw error;
    });
    return { partition, lanes };
  }

  private async sweep(): Promise<void> {
    const triesAgain = performance.now() - this.triedAgainAt >= TRY_AGAIN_MS;
    if (triesAgain) this.triedAgainAt = performance.now();
    const ended = await this.database.transaction(async (sql) => {
      const holders = await sql.run(HOLDERS);
      if (holders.length > 0) this.sweeping.runWithin(SWEEP_SOON_MS);
      const aside = await stillAside(sql, distinct(holders.map(({ key }) => key)));
      return holders.filter(({ key }) => (key === FOR_A_WHILE ? triesAgain : !aside.has(key)));
    });
    for (const [partition, some] of groupBy(ended, (holder) => holder.partition)) {
      const keys = some.map(({ key }) => key);
      const freed = await this.database.transaction((sql) => sql.run(FREE, partition, keys));
      if (freed.length > 0) this.commits.emit('lanes', partition, distinct(freed.map(({ lane }) => lane)));
    }
  }
}
