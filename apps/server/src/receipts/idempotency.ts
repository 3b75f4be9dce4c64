import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { lockAll, type Sql } from '../database/sql.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { ReceiptBook } from './receipt-book.ts';
import { outcomeOf, valueOf, type Outcome, type Receipt } from './receipt.ts';

/** Idempotency for ordinary writes. The write path keeps its receipts in its own batches. */
@Injectable()
export class Idempotency {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly commits: Commits,
  ) {}

  /** Runs `work` in a transaction, unless the request is a repeat. If `work` refuses, it must not have written. */
  async once<Value>(
    { namespace, receipt }: { namespace: Namespace; receipt: Receipt | undefined },
    work: (manager: EntityManager, sql: Sql) => Value | Promise<Value>,
  ): Promise<Value> {
    const outcome = await this.database.ormTransaction(async (manager, sql) => {
      if (!receipt) return outcomeOf(() => work(manager, sql));
      const partition = partitionOf(namespace, receipt.id);
      sql.acknowledge(partition);
      await lockAll(sql, [shortHashOf('receipt', receipt.id)]);
      const book = await ReceiptBook.open(sql, partition, [receipt]);
      const answer = book.firstAnswer(receipt) ?? (await outcomeOf(() => work(manager, sql)));
      await book.store(sql, partition, this.clock.now(), [{ receipt, outcome: answer }]);
      return answer as Outcome<Value>;
    });
    const value = valueOf(outcome);
    this.commits.emit('cockpit', { namespaceId: namespace.id });
    return value;
  }
}
