import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '../cluster/chores.ts';
import { Database } from '../database/database.ts';
import { statement, type Statement } from '../database/sql.ts';
import { Limits } from '../limits.ts';
import { groupBy } from '../support/collections.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';

/** One that is held has not been received, so it has no receipt yet, and needs no message but its own. */
const OLDEST_FOLLOW_UP = statement<{ since: Date | null }>(
  'SELECT min(created_at) AS since FROM follow_up WHERE held_for IS NULL',
);

const OLD_RECEIPTS = statement<{ partition: number; id: Buffer }>(
  'SELECT partition, id FROM receipt WHERE created_at < $1 ORDER BY created_at LIMIT $2',
);
const DELETE_RECEIPTS = statement('DELETE FROM receipt WHERE partition = $1 AND id = ANY($2::bytea[])');

const OLD_MESSAGES = statement<{ partition: number; id: string }>(`
  SELECT partition, key AS id FROM message WHERE expires_at < $1
    AND key NOT IN (SELECT message_key FROM follow_up WHERE message_key IS NOT NULL) ORDER BY expires_at LIMIT $2`);
const DELETE_MESSAGES = statement('DELETE FROM message WHERE partition = $1 AND key = ANY($2::bigint[])');

const EVERY_MS = 60_000;
const CLOCK_EVERY_MS = 5000;
/** Covers the difference between two nodes' readings of the time, and transactions that are still open. */
const MARGIN_MS = 60_000;
const ROWS_PER_STATEMENT = 2000;
/** BullMQ goes by each machine's own time, and its locks last 30 s. */
const TOLERATED_SKEW_MS = 10_000;

/** Removes receipts and messages that have expired, and keeps the clock true. */
@Injectable()
export class Housekeeping implements OnApplicationBootstrap {
  private isSkewed = false;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly limits: Limits,
    private readonly chores: Chores,
    private readonly shutdown: Shutdown,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('Removing what has expired', EVERY_MS, () => this.removeExpired());
    new Routine('Reading the time', CLOCK_EVERY_MS, this.shutdown, () => this.readTime()).runWithin(0);
  }

  private async readTime(): Promise<void> {
    await this.clock.sync();
    const aheadMs = this.clock.isStopped ? 0 : Date.now() - this.clock.now();
    const wasSkewed = this.isSkewed;
    this.isSkewed = Math.abs(aheadMs) > TOLERATED_SKEW_MS;
    if (wasSkewed || !this.isSkewed) return;
    new Logger('Clock').warn(
      `This machine's clock is ${Math.round(Math.abs(aheadMs) / 1000)} s ${aheadMs > 0 ? 'ahead of' : 'behind'} the ` +
        "database's. Timers are not affected, but mail and alerts may be late or sent twice. Check NTP on both.",
    );
  }

  /** A follow-up that is still waiting may need any receipt or message since it was made, however long ago that is. */
  private async removeExpired(): Promise<void> {
    const [now, [oldest]] = await this.database.transaction((sql) =>
      Promise.all([this.clock.read(sql), sql.run(OLDEST_FOLLOW_UP)]),
    );
    const horizon = Math.min(now, oldest?.since?.getTime() ?? now) - MARGIN_MS;
    await this.remove(OLD_RECEIPTS, DELETE_RECEIPTS, Math.min(horizon, now - this.limits.idempotencyMs));
    await this.remove(OLD_MESSAGES, DELETE_MESSAGES, horizon);
  }

  private async remove(
    find: Statement<{ partition: number; id: unknown }>,
    remove: Statement<never>,
    before: number,
  ): Promise<void> {
    for (let found = ROWS_PER_STATEMENT; found === ROWS_PER_STATEMENT && !this.shutdown.signal.aborted;) {
      found = await this.database.transaction(async (sql) => {
        const rows = await sql.run(find, toRfc3339(Math.max(0, before)), ROWS_PER_STATEMENT);
        for (const [partition, some] of groupBy(rows, (row) => row.partition)) {
          await sql.run(
            remove,
            partition,
            some.map(({ id }) => id),
          );
        }
        return rows.length;
      });
    }
  }
}
