import { Injectable } from '@nestjs/common';
import type { BackgroundQueue } from '../background/queue.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { decode } from '../storage/codec.ts';
import { groupBy } from '../support/collections.ts';
import { report } from '../support/report.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { nextDigestAt } from './digest-time.ts';
import { closeDueDigest, keepForDigest, type DigestReader } from './digests.ts';
import { letterId, type Letter } from './letter.ts';
import type { News } from './news.ts';
import type { Dispatch } from './outbox.ts';
import { readPreferences } from './preferences.ts';
import { Recipients } from './recipients.ts';
import { Topics } from './topics.ts';

interface Row {
  id: string;
  partition: number;
  namespace_id: number;
  created_at: Date;
  body: Buffer;
}

const FREE = statement<{ id: string; partition: number; now: Date }>(`
  SELECT id, partition, now() FROM mail_outbox WHERE taken_until <= now() ORDER BY taken_until, created_at LIMIT $1`);

const TAKE = statement<Row>(`
  UPDATE mail_outbox SET taken_until = $4 WHERE partition = $1 AND id IN (
    SELECT id FROM mail_outbox WHERE partition = $1 AND id = ANY($2::text[]) AND taken_until <= $3 FOR UPDATE SKIP LOCKED
  ) RETURNING id, partition, namespace_id, created_at, body`);

const REMOVE = statement<{ id: string }>('DELETE FROM mail_outbox WHERE partition = $1 AND id = $2 RETURNING id');

const ROWS_AT_ONCE = 20;
/** After this, the rows of a node that died, and those that failed, are taken again. */
const TAKEN_MS = 15_000;

async function takeRows(sql: Sql): Promise<Row[]> {
  const free = await sql.run(FREE, ROWS_AT_ONCE);
  const rows: Row[] = [];
  for (const [partition, some] of groupBy(free, (row) => row.partition)) {
    const now = (some[0]?.now.getTime() ?? 0) + 1;
    const ids = some.map(({ id }) => id);
    rows.push(...(await sql.run(TAKE, partition, ids, toRfc3339(now), toRfc3339(now + TAKEN_MS))));
  }
  return rows.sort((one, other) => one.created_at.getTime() - other.created_at.getTime());
}

/** Turns each row of the outbox into a job for each recipient. Doing that twice has the effect of once. */
@Injectable()
export class MailRelay {
  constructor(
    private readonly database: Database,
    private readonly topics: Topics,
    private readonly recipients: Recipients,
    private readonly clock: Clock,
    private readonly shutdown: Shutdown,
  ) {}

  /** Passes on some rows. True if there may be more. */
  async passOn(queue: BackgroundQueue<Letter>): Promise<boolean> {
    const rows = await this.database.transaction(takeRows);
    for (const row of rows) {
      await this.dispatch(row, queue).catch((error: unknown) =>
        report('Addressing a mail failed, and will be tried again', error),
      );
    }
    return rows.length > 0;
  }

  /** True if there was one. */
  async closeDigests(): Promise<boolean> {
    let hasClosed = false;
    while (
      !this.shutdown.signal.aborted &&
      (await this.database.transaction((sql) => closeDueDigest(sql, this.clock.now())))
    ) {
      hasClosed = true;
    }
    return hasClosed;
  }

  private async dispatch(row: Row, queue: BackgroundQueue<Letter>): Promise<void> {
    const { id, partition, namespace_id: namespaceId } = row;
    const at = row.created_at.getTime();
    const dispatch = decode<Dispatch>('value', row.body);
    const isDigest = 'digestFor' in dispatch;
    const items = isDigest ? dispatch.items : [dispatch.news];
    const { now, later } = isDigest
      ? { now: [dispatch.digestFor], later: [] }
      : await this.address(namespaceId, dispatch.news, at);
    for (const username of now) {
      // The row stays, and is taken again.
      if (this.shutdown.signal.aborted) return;
      const letter = { id: letterId(id, at, username), namespaceId, username, isDigest, items };
      await queue.add(letter.id, letter);
    }
    await this.database.transaction(async (sql) => {
      const removed = await sql.run(REMOVE, partition, id);
      if (removed.length > 0 && !isDigest) await keepForDigest(sql, namespaceId, dispatch.news, later);
    });
  }

  private async address(
    namespaceId: number,
    news: News,
    at: number,
  ): Promise<{ now: string[]; later: DigestReader[] }> {
    const [topic] = await this.topics.current([news]);
    const usernames = topic ? await this.recipients.of(namespaceId, topic) : [];
    const preferenceOf = await this.database.transaction((sql) => readPreferences(sql, namespaceId, usernames));
    return {
      now: usernames.filter((username) => preferenceOf(username).mode === 'each'),
      later: usernames
        .filter((username) => preferenceOf(username).mode === 'digest')
        .map((username) => ({ username, sendAt: nextDigestAt(at, preferenceOf(username)) })),
    };
  }
}
