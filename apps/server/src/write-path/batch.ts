import { findWait, type Attempt, type JobWait } from '@millrace/engine';
import { ItemBook } from '../bulk/item-book.ts';
import type { Sql } from '../database/sql.ts';
import type { Catalogs } from '../deployments/catalog.ts';
import type { Models } from '../deployments/models.ts';
import { Outbox } from '../follow-ups/outbox.ts';
import { unknownKey, unknownWorkflow } from '../http/api-error.ts';
import { StaleCopy, type InstanceCopy } from '../instances/instance-copy.ts';
import { InstanceFault } from '../instances/instance-fault.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import type { NewJobs } from '../jobs/new-jobs.ts';
import type { Limits } from '../limits.ts';
import { MailOutbox } from '../mail/outbox.ts';
import { ReceiptBook } from '../receipts/receipt-book.ts';
import { outcomeOf, type Outcome } from '../receipts/receipt.ts';
import { refuseIfSuspended, waitsForResumption } from '../releases/gate.ts';
import { holdWaits } from '../set-aside/held-waits.ts';
import { SetAsideRefusal } from '../set-aside/refusal.ts';
import type { KeySource } from '../storage/key-source.ts';
import { splitKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { report } from '../support/report.ts';
import type { Clock } from '../time/clock.ts';
import { answerJob, expireLease } from './attempts.ts';
import { Decider } from './decider.ts';
import type { InstanceChange } from './instance-change.ts';
import { addressOf, ENGINE, type Order, type Request } from './orders.ts';
import { startInstance } from './starts.ts';
import { WorkingSet } from './working-set.ts';
import { startsWork } from './write-queue.ts';
import { Writes } from './writes.ts';

export interface BatchTools {
  store: InstanceStore;
  catalogs: Catalogs;
  models: Models;
  keys: Pick<KeySource, 'next' | 'forget'>;
  limits: Limits;
  sendsMail: boolean;
}

/** A `failure` is a bug, or damaged data. A request that has `moved` met another transaction's lock, or its change. */
export type Verdict = Outcome | { failure: unknown } | 'moved';

/** A batch of heavy commands stops early, so that the requests behind it are not kept waiting. */
const DECIDING_MS = 100;
const HISTORY_BYTES = 16 * 1024 * 1024;

/** A job's answer may be the repeat of one that was recorded before. */
const reachesSetAside = (order: Order): boolean =>
  order.kind === 'answer' || (order.kind === 'work' && order.mends === true);

/** The work of one transaction: lock and load, decide, write. */
export class Batch {
  /** A request that has none was not reached. */
  readonly verdicts = new Map<Request, Verdict>();
  readonly set: WorkingSet;
  /** Those of the requests, and then any of hand-outs. */
  readonly writes: Writes[] = [];
  readonly changes: InstanceChange[] = [];
  /** The partitions whose jobs may have been waiting for a slot that this batch frees. */
  readonly eased = new Set<number>();
  /** Read from the database along with the instances, so that no node's own clock can make anything due. */
  private now = NaN;
  /** The instances that are set aside, and whose timers and jobs this batch has marked. */
  private readonly held = new Set<string>();

  constructor(
    private readonly sql: Sql,
    private readonly partition: number,
    private readonly clock: Clock,
    private readonly tools: BatchTools,
    isLocking = true,
  ) {
    this.set = new WorkingSet(sql, partition, tools.store, isLocking);
  }

  /** The caller must write what it leaves in `newJobs`. */
  async run(requests: Request[], newJobs: NewJobs): Promise<Writes> {
    const { sql, partition, tools, set } = this;
    const receipts = requests.map(({ receipt }) => receipt);
    const namespaceIds = requests.map(({ namespace }) => namespace.id);
    const starting = new Set(requests.filter(startsWork).map(({ namespace }) => namespace));
    const [now, catalogs, book] = await Promise.all([
      this.clock.read(sql),
      tools.catalogs.current(sql, namespaceIds),
      ReceiptBook.open(
        sql,
        partition,
        receipts,
        [...starting].flatMap(({ partitions }) => partitions),
      ),
      set.load(requests),
    ]);
    this.now = now;

    const items = new ItemBook();
    const tickets = requests.flatMap(({ ticket }) => ticket ?? []);
    await items.claim(sql, partition, tickets);

    const decider = new Decider(sql, now, set, catalogs, tools);
    const deadline = performance.now() + DECIDING_MS;
    for (const request of requests) {
      const { receipt, ticket } = request;
      // Whether it still matches its operation's filter was asked before this batch changed it, so it joins the next.
      if (ticket && decider.changes.has(ticket.item.instanceKey)) continue;
      const known = set.hasMoved(request) ? 'moved' : (book.firstAnswer(receipt) ?? items.answerInstead(ticket));
      this.verdicts.set(request, known ?? (await this.judge(decider, request)));
      if (performance.now() > deadline || decider.bytes > HISTORY_BYTES) break;
    }

    const answers = [];
    for (const [request, verdict] of this.verdicts) {
      if (verdict === 'moved' || set.hasMoved(request)) this.verdicts.set(request, 'moved');
      else if (!('failure' in verdict))
        answers.push({ receipt: request.receipt, ticket: request.ticket, outcome: verdict });
    }
    set.dropMoved();
    const writes = await this.writesOf(decider, newJobs);
    const limited = requests.filter(({ namespace }) => catalogs.get(namespace.id)?.limitsConcurrency);
    for (const { id, partitions } of new Set(limited.map(({ namespace }) => namespace))) {
      if (writes.endedLeasesIn.has(id)) for (const eased of partitions) this.eased.add(eased);
    }
    await Promise.all([
      book.store(sql, partition, now, answers),
      items.store(sql, partition, now, answers),
      writes.run(sql),
    ]);
    return writes;
  }

  /** Decides one request, and neither locks nor writes anything. */
  async rehearse(request: Request): Promise<Verdict> {
    const { sql, tools, set } = this;
    const [now, catalogs] = await Promise.all([
      this.clock.read(sql),
      tools.catalogs.current(sql, [request.namespace.id]),
      set.load([request]),
    ]);
    return this.judge(new Decider(sql, now, set, catalogs, tools), request);
  }

  /**
   * Records that these tracked jobs go to workers, before any of them hears. Their instances must be locked, and in the
   * set. A job that is in neither list has met a time-out instead.
   */
  async recordHandOuts(
    namespaceId: number,
    jobs: Map<string, Attempt>,
  ): Promise<{ running: string[]; failed: string[] }> {
    const { sql, now, set, tools } = this;
    const result = { running: [] as string[], failed: [] as string[] };
    if (jobs.size === 0) return result;
    const decider = new Decider(sql, now, set, await tools.catalogs.current(sql, [namespaceId]), tools);
    const copyOf = (key: string): InstanceCopy =>
      must(set.copies.get(splitKey(key).instanceKey), `instance of job ${key}`);
    const jobOf = (key: string): Promise<JobWait | undefined> =>
      copyOf(key).read(sql, (state) => findWait(state, 'job', splitKey(key).serial));
    const send = (type: 'HandOutJob' | 'ReturnJob', key: string, attempt: Attempt): Promise<unknown> =>
      decider.apply(copyOf(key), { type, serial: splitKey(key).serial, attempt }, { by: ENGINE });

    // A hand-out may find a time-out overdue, and that may interrupt the other jobs of its instance.
    for (const [key, attempt] of jobs) {
      const bytesBefore = decider.bytes;
      try {
        if ((await jobOf(key))?.status === 'ready') await send('HandOutJob', key, attempt);
      } catch (error) {
        if (sql.hasFailed || decider.bytes > bytesBefore) throw error;
        if (error instanceof InstanceFault) tools.store.noteFault(error);
        else report(`Job ${key} cannot be handed out. Run \`millrace verify\``, error);
        result.failed.push(key);
      }
    }
    for (const [key, attempt] of jobs) {
      const job = result.failed.includes(key) ? undefined : await jobOf(key);
      if (job?.status !== 'running') continue;
      if (job.interrupted) await send('ReturnJob', key, attempt);
      else result.running.push(key);
    }
    await (await this.writesOf(decider)).run(sql);
    return result;
  }

  private async writesOf({ changes }: Decider, newJobs?: NewJobs): Promise<Writes> {
    const mail = this.tools.sendsMail ? new MailOutbox(this.partition) : undefined;
    const writes = new Writes(this.partition, new Outbox(this.partition, this.now, this.tools.keys), mail, newJobs);
    this.writes.push(writes);
    for (const change of changes.values()) {
      if (!this.set.copies.has(change.copy.key)) continue;
      this.changes.push(change);
      await change.copy.read(this.sql, (state) => writes.add(change, state));
    }
    return writes;
  }

  private async judge(decider: Decider, request: Request): Promise<Verdict> {
    const bytesBefore = decider.bytes;
    try {
      return await outcomeOf(() => this.carryOut(decider, request));
    } catch (failure) {
      if (failure instanceof StaleCopy && this.set.markStale(request)) return 'moved';
      // Neither a statement that failed nor half of a request can be taken back, except with the whole transaction.
      if (this.sql.hasFailed || decider.bytes > bytesBefore) throw failure;
      return { failure };
    }
  }

  private async carryOut(decider: Decider, request: Request): Promise<object> {
    const { namespace, order } = request;
    if (order.kind === 'start') return startInstance(decider, request as Request<typeof order>);
    const address = addressOf(order);
    const copy = this.set.find(namespace.id, address);
    if (!copy && 'workflowId' in address) throw unknownWorkflow(address.workflowId);
    if (!copy) throw unknownKey('jobKey' in order ? 'job' : (order.subject ?? 'instance'));
    if (copy.isSetAside && !reachesSetAside(order)) throw await this.refuseAsSetAside(copy, request);
    if (order.kind === 'work') return order.carryOut(decider, copy, request);
    if ('jobKey' in order) {
      if (order.kind === 'answer') await answerJob(decider, copy, request as Request<typeof order>);
      else await expireLease(decider, copy, request as Request<typeof order>);
      return {};
    }
    const command = typeof order.command === 'function' ? await order.command(this.sql, copy) : order.command;
    if (waitsForResumption(command, request)) await refuseIfSuspended(decider, copy);
    const { reply } = await decider.apply(copy, command, request);
    return reply === undefined ? {} : { result: reply };
  }

  /** An alarm that has rung for it is not marked yet, and would ring again. */
  private async refuseAsSetAside({ key }: InstanceCopy, { by }: Request): Promise<SetAsideRefusal> {
    if (by === ENGINE && !this.held.has(key)) await holdWaits(this.sql, key, this.now);
    if (by === ENGINE) this.held.add(key);
    return new SetAsideRefusal(key);
  }
}
