import type { Sql } from '../database/sql.ts';
import type { Catalogs } from '../deployments/catalog.ts';
import type { Models } from '../deployments/models.ts';
import { Outbox } from '../follow-ups/outbox.ts';
import { unknownKey, unknownWorkflow } from '../http/api-error.ts';
import { StaleCopy } from '../instances/instance-copy.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import type { Limits } from '../limits.ts';
import { ReceiptBook } from '../receipts/receipt-book.ts';
import { outcomeOf, type Outcome } from '../receipts/receipt.ts';
import type { KeySource } from '../storage/key-source.ts';
import { must } from '../support/collections.ts';
import { answerJob, expireLease } from './attempts.ts';
import { Decider } from './decider.ts';
import type { InstanceChange } from './instance-change.ts';
import { addressOf, type Request } from './orders.ts';
import { startInstance } from './starts.ts';
import { WorkingSet } from './working-set.ts';
import { Writes } from './writes.ts';

export interface BatchTools {
  store: InstanceStore;
  catalogs: Catalogs;
  models: Models;
  keys: KeySource;
  limits: Limits;
}

/** A `failure` is a bug, or damaged data. A request that has `moved` lost the version check. */
export type Verdict = Outcome | { failure: unknown } | 'moved';

/** A batch of heavy commands stops early, so that the requests behind it are not kept waiting. */
const DECIDING_MS = 100;
const HISTORY_BYTES = 16 * 1024 * 1024;

/** The work of one transaction: load, decide, check the versions, write. */
export class Batch {
  /** A request that has none was not reached. */
  readonly verdicts = new Map<Request, Verdict>();
  readonly set: WorkingSet;
  readonly writes: Writes;
  readonly changes: InstanceChange[] = [];
  /** The partitions whose jobs may have been waiting for a slot that this batch frees. */
  readonly eased = new Set<number>();
  private readonly moved = new Set<string>();

  constructor(
    private readonly sql: Sql,
    private readonly partition: number,
    private readonly now: number,
    private readonly tools: BatchTools,
    isLocked: boolean,
  ) {
    this.set = new WorkingSet(sql, partition, isLocked);
    this.writes = new Writes(partition, new Outbox(partition, now, tools.keys));
  }

  async run(requests: Request[]): Promise<void> {
    const { sql, partition, now, tools, set } = this;
    const receipts = requests.map(({ receipt }) => receipt);
    const namespaceIds = requests.map(({ namespace }) => namespace.id);
    const [catalogs, book] = await Promise.all([
      tools.catalogs.current(sql, namespaceIds),
      ReceiptBook.open(sql, partition, receipts),
      set.load(tools.store, requests),
    ]);

    const decider = new Decider(sql, now, catalogs, tools.models, tools.limits);
    const deadline = performance.now() + DECIDING_MS;
    for (const request of requests) {
      this.verdicts.set(request, book.firstAnswer(request.receipt) ?? (await this.judge(decider, request)));
      if (performance.now() > deadline || decider.bytes > HISTORY_BYTES) break;
    }

    await set.checkVersions(this.moved);
    const answers = [];
    for (const [request, verdict] of this.verdicts) {
      if (verdict === 'moved' || this.moved.has(set.workflowOf(request) ?? '')) this.verdicts.set(request, 'moved');
      else if (!('failure' in verdict)) answers.push({ receipt: request.receipt, outcome: verdict });
    }
    set.drop(this.moved);
    for (const change of decider.changes.values()) {
      if (!set.copies.has(change.copy.key)) continue;
      this.changes.push(change);
      await change.copy.read(sql, (state) => this.writes.add(change, state));
    }
    const limited = requests.filter(({ namespace }) => catalogs.get(namespace.id)?.limitsConcurrency);
    for (const { id, partitions } of new Set(limited.map(({ namespace }) => namespace))) {
      if (this.writes.endedLeasesIn.has(id)) for (const eased of partitions) this.eased.add(eased);
    }
    await Promise.all([book.store(sql, partition, now, answers), this.writes.run(sql)]);
  }

  private async judge(decider: Decider, request: Request): Promise<Verdict> {
    try {
      return await outcomeOf(async () => (await this.carryOut(decider, request)) ?? {});
    } catch (failure) {
      // A statement that failed has ended the whole transaction.
      if (this.sql.hasFailed) throw failure;
      if (!(failure instanceof StaleCopy) || this.set.isLocked) return { failure };
      this.moved.add(must(this.set.workflowOf(request), 'workflow of a stale copy'));
      return 'moved';
    }
  }

  private async carryOut(decider: Decider, request: Request): Promise<object | void> {
    const { sql, partition, set } = this;
    const { namespace, order } = request;
    if (order.kind === 'start') {
      const key = await this.tools.keys.next(sql, partition);
      return startInstance(decider, set, { ...request, order }, { key, partition });
    }
    const address = addressOf(order);
    const copy = set.find(namespace.id, address);
    if (!copy && 'workflowId' in address) throw unknownWorkflow(address.workflowId);
    if (!copy) throw unknownKey(order.kind === 'command' ? (order.subject ?? 'instance') : 'job');
    if (order.kind === 'answer') return answerJob(decider, set, copy, { ...request, order });
    if (order.kind === 'expire') return expireLease(decider, set, copy, { ...request, order });
    await decider.apply(copy, order.command, request);
  }
}
