import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf } from './errors.ts';
import { statement, type Sql } from './sql.ts';

export interface Mark {
  number: number;
  partition: number;
}

export type Settlement = { outcome: 'committed' | 'rolled_back' } | { outcome: 'unknown'; why: string };

/** A transaction that leaves no mark, and rejects unless its commit is confirmed. */
type Unmarked = <Result>(work: (sql: Sql) => Promise<Result>) => Promise<Result>;

const INSERT = 'INSERT INTO commit_mark (node, number, partition, is_committed)';
const LEAVE = statement(`${INSERT} VALUES ($1, $2, $3, true)`);

/**
 * It waits for the transaction if that is still committing, and bars it if it has not got so far. It writes either way,
 * so its own commit waits until the synchronous standbys have everything before it.
 */
const SETTLE = statement<{ is_committed: boolean }>(`
  ${INSERT} VALUES ($1, $2, $3, false)
  ON CONFLICT (node, number, partition) DO UPDATE SET is_committed = commit_mark.is_committed RETURNING is_committed`);

const REMOVE_OWN = statement(
  'DELETE FROM commit_mark WHERE partition = $1 AND node = $2 AND number < $3 AND is_committed',
);
/** Those that bar a transaction, and those of nodes that were killed. */
const REMOVE_OLD = statement(`DELETE FROM commit_mark WHERE made_at < now() - interval '1 day'`);

/** Enough for a failover. */
const PATIENCE_MS = 45_000;
const PATIENCE_WHEN_STOPPING_MS = 5000;
const PAUSE_MS = 100;
const SWEEP_MS = 60_000;
const SWEEPS_PER_HOUR = 3_600_000 / SWEEP_MS;

/**
 * Each transaction that writes leaves a row, by which a commit that got no answer is settled. A transaction's id would not
 * do: after a crash or a failover, PostgreSQL gives the ids of lost transactions to others.
 */
export class CommitMarks {
  private readonly node = randomUUID();
  private count = 0;
  /** The numbers of commits whose outcome is not known yet, lowest first. */
  private readonly open = new Set<number>();
  private readonly unswept = new Set<number>();
  private sweeps = 0;
  private timer: NodeJS.Timeout | undefined;
  private giveUpAt = Infinity;
  private isClosed = false;

  constructor(private readonly unmarked: Unmarked) {}

  /** The statement is not waited for, and so goes out with the COMMIT. The caller must `forget` the mark. */
  leave(sql: Sql): Mark {
    const mark = { number: ++this.count, partition: sql.partition };
    this.open.add(mark.number);
    sql.send(LEAVE, this.node, mark.number, mark.partition);
    return mark;
  }

  forget({ number, partition }: Mark): void {
    this.open.delete(number);
    this.unswept.add(partition);
    this.sweepSoon();
  }

  async settle({ number, partition }: Mark): Promise<Settlement> {
    const deadline = performance.now() + PATIENCE_MS;
    for (;;) {
      try {
        const [row] = await this.unmarked((sql) => sql.run(SETTLE, this.node, number, partition));
        return { outcome: row?.is_committed ? 'committed' : 'rolled_back' };
      } catch (error) {
        if (performance.now() >= Math.min(deadline, this.giveUpAt)) return { outcome: 'unknown', why: causeOf(error) };
        await sleep(PAUSE_MS);
      }
    }
  }

  /** So that a database that is away does not hold up a node that is stopping. */
  hurry(): void {
    this.giveUpAt = Math.min(this.giveUpAt, performance.now() + PATIENCE_WHEN_STOPPING_MS);
  }

  async close({ canSweep }: { canSweep: boolean }): Promise<void> {
    this.isClosed = true;
    this.giveUpAt = 0;
    clearTimeout(this.timer);
    if (canSweep) await this.removeOwn().catch(() => undefined);
  }

  private sweepSoon(): void {
    if (!this.isClosed) this.timer ??= setTimeout(() => void this.sweep(), SWEEP_MS).unref();
  }

  private async sweep(): Promise<void> {
    try {
      await this.removeOwn();
      if (this.sweeps++ % SWEEPS_PER_HOUR === 0) await this.unmarked((sql) => sql.run(REMOVE_OLD));
    } catch {
      // Other work reports what ails the database, and the rows do no harm until the next sweep.
    }
    this.timer = undefined;
    if (this.unswept.size > 0) this.sweepSoon();
  }

  private async removeOwn(): Promise<void> {
    const [firstOpen = this.count + 1] = this.open;
    const partitions = [...this.unswept];
    if (partitions.length === 0) return;
    await this.unmarked((sql) => Promise.all(partitions.map((one) => sql.run(REMOVE_OWN, one, this.node, firstOpen))));
    if (firstOpen > this.count) this.unswept.clear();
  }
}
