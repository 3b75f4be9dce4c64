import type { Sent } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { partitionOf } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { lockAll } from '../database/sql.ts';
import { Catalogs } from '../deployments/catalog.ts';
import { overloaded } from '../http/api-error.ts';
import { Limits } from '../limits.ts';
import { holdBackRepeats } from '../receipts/receipt-book.ts';
import { valueOf } from '../receipts/receipt.ts';
import { KeySource } from '../storage/key-source.ts';
import { Batcher, InOrder, type Entry } from '../support/batcher.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { ROUTING_WINDOW } from './mailbox-store.ts';
import { mailboxFor, type Posting } from './operations.ts';
import { Sorting, type Sorted } from './sorting.ts';

/** Where messages and subscriptions meet. Everything for one mailbox is done in its home partition, under its lock. */
@Injectable()
export class PostOffice {
  /** No larger than the window, so every message of a batch can find a subscription of its own. */
  private readonly batcher = new Batcher<Posting, Sorted>(
    () => new InOrder(ROUTING_WINDOW),
    (partition, entries) => this.commit(partition, entries),
  );

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly keys: KeySource,
    private readonly catalogs: Catalogs,
    private readonly commits: Commits,
    private readonly limits: Limits,
  ) {}

  async submit(posting: Posting): Promise<{ sent: Sent | null; partition: number; lanes: string[] }> {
    const partition = partitionOf(posting.namespace, mailboxFor(posting));
    const isFull = this.batcher.waiting(partition) >= this.limits.queuedRequests;
    if (isFull && posting.operation.kind === 'publish') throw overloaded();
    const { outcome, lanes } = await this.batcher.submit(partition, posting);
    return { sent: valueOf(outcome), partition, lanes };
  }

  private async commit(partition: number, all: Entry<Posting, Sorted>[]): Promise<Entry<Posting, Sorted>[]> {
    const [entries, repeats] = holdBackRepeats(all, ({ item }) => item.receipt);
    const postings = entries.map(({ item }) => item);
    const { sorted, lanes } = await this.database
      .transaction(async (sql) => {
        sql.acknowledge(partition);
        // The time is read behind the locks, so a mailbox's messages are in order whichever nodes took them.
        const [, now] = await Promise.all([lockAll(sql, postings.map(mailboxFor)), this.clock.read(sql)]);
        const sorting = new Sorting(sql, partition, now, this.keys, this.catalogs);
        return { sorted: await sorting.run(postings), lanes: sorting.outbox.lanes };
      })
      .catch((error: unknown) => {
        this.keys.forget(partition);
        throw error;
      });
    if (lanes.length > 0) this.commits.emit('lanes', partition, lanes);
    for (const [index, { resolve }] of entries.entries()) resolve(must(sorted[index], 'result of a posting'));
    return repeats;
  }
}
