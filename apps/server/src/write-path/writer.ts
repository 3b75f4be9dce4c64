import { Injectable, Logger } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { Catalogs } from '../deployments/catalog.ts';
import { Models } from '../deployments/models.ts';
import { busy, overloaded } from '../http/api-error.ts';
import { mergeNews } from '../inbox/live/news.ts';
import { InstanceFault } from '../instances/instance-fault.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { Handout } from '../jobs/handout.ts';
import { NewJobs } from '../jobs/new-jobs.ts';
import { Polls } from '../jobs/polls.ts';
import { Limits } from '../limits.ts';
import { MailConfig } from '../mail/config.ts';
import { Metrics } from '../operations/metrics.ts';
import { holdBackRepeats } from '../receipts/receipt-book.ts';
import { outcomeOf, valueOf, type Outcome } from '../receipts/receipt.ts';
import { blame } from '../set-aside/blame.ts';
import { SetAsideRefusal } from '../set-aside/refusal.ts';
import { SetAside } from '../set-aside/set-aside.service.ts';
import { KeySource } from '../storage/key-source.ts';
import { Batcher } from '../support/batcher.ts';
import { report } from '../support/report.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Batch, type BatchTools } from './batch.ts';
import { Commits } from './commits.ts';
import type { InstanceChange } from './instance-change.ts';
import { ENGINE, partitionFor, type Request } from './orders.ts';
import { itemOf, startsWork, WriteQueue, type Item, type Queued } from './write-queue.ts';

const BATCHES_AT_WORK = 2;
const LONGEST_PAUSE_MS = 200;
const PATIENCE_MS = 10_000;
const REHEARSALS = 5;
const FAILED_AGAIN =
  "This action failed too, and changed nothing. Try another, or terminate it. The server's log has the cause.";
const DONE = { value: {} };

function subjectsPutOff(entries: Queued[], { verdicts }: Batch): Set<string | undefined> {
  const putOff = entries.filter(({ item: { request } }) => request && (verdicts.get(request) ?? 'moved') === 'moved');
  return new Set(putOff.map(({ item }) => item.subject));
}

/** The write path. Every change to an instance joins its partition's queue here, and is answered after the commit. */
@Injectable()
export class Writer {
  private readonly logger = new Logger('Instances');
  private readonly batcher = new Batcher<Item, Outcome, WriteQueue>(
    (partition) =>
      new WriteQueue(this.database.embedded ? 1 : BATCHES_AT_WORK, () => this.polls.backlogs.existIn(partition)),
    (partition, entries) => this.commit(partition, entries),
  );
  private readonly tools: BatchTools;
  /** The partitions whose queue holds a turn for the polls. */
  private readonly serving = new Set<number>();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly polls: Polls,
    private readonly commits: Commits,
    private readonly metrics: Metrics,
    private readonly shutdown: Shutdown,
    private readonly setAside: SetAside,
    store: InstanceStore,
    catalogs: Catalogs,
    models: Models,
    keys: KeySource,
    limits: Limits,
    mail: MailConfig,
  ) {
    this.tools = { store, catalogs, models, keys, limits, sendsMail: mail.sending !== undefined };
    polls.on('due', (partition) => this.servePolls(partition));
    commits.on('room', (partition) => {
      polls.lookAgain(partition);
      commits.emit('jobs', partition);
    });
  }

  /** Resolves with the answer, or rejects with the refusal. */
  async submit<Value = Record<string, never>>(request: Request): Promise<Value> {
    return valueOf(await this.attempt(request)) as Value;
  }

  /** Resolves with the answer or the refusal. If it rejects, nothing is known, and it should be tried again. */
  async attempt(request: Request): Promise<Outcome> {
    const partition = partitionFor(request);
    if (request.by !== ENGINE) this.refuseIfFull(partition, startsWork(request) ? 'starts' : 'others');
    return this.batcher.submit(partition, itemOf(request)).catch((error: unknown) => this.afterFailure(request, error));
  }

  /** From half of the limit on, so that the calls which were let in before still find room for all their starts. */
  isBehindWithStarts({ partitions }: Namespace): boolean {
    const most = this.tools.limits.queuedRequests / 2;
    return partitions.some((partition) => this.batcher.queueOf(partition).waiting('starts') >= most);
  }

  /** Calls back when the requests queued so far have been decided, and their jobs are about to be handed out. */
  async beforeHandOut(partition: number, callback: NonNullable<Item['beforeHandOut']>): Promise<void> {
    this.refuseIfFull(partition, 'others');
    await this.batcher.submit(partition, { beforeHandOut: callback });
  }

  /** Gives the answer that a request would get now. Nothing is written, and it does not join the queue. */
  async rehearse<Value>(request: Request): Promise<Value> {
    const partition = partitionFor(request);
    let lastKey = 0;
    const keys = { next: async (): Promise<string> => String(--lastKey), forget: (): void => undefined };
    for (let tries = 0; tries < REHEARSALS; tries++) {
      const verdict = await this.database.transaction((sql) =>
        new Batch(sql, partition, this.clock, { ...this.tools, keys }, false).rehearse(request),
      );
      if (verdict === 'moved') continue;
      if ('failure' in verdict) throw verdict.failure;
      return valueOf(verdict) as Value;
    }
    throw busy();
  }

  /**
   * Sets aside the instance that is to blame, if any is. The request then goes once more: it may be a mending action,
   * which now gets a rebuilt state, or have failed only with a neighbour's hand-out.
   */
  private async afterFailure(request: Request, error: unknown, isRepeat = false): Promise<Outcome> {
    const fault = await blame(this.database, request, error);
    if (!fault || !(await this.setAside.put(fault))) throw error;
    if (isRepeat) {
      report(`A command failed on instance ${fault.instanceKey}, which is set aside`, fault);
      return outcomeOf(() => Promise.reject(new SetAsideRefusal(fault.instanceKey, FAILED_AGAIN)));
    }
    return this.batcher
      .submit(partitionFor(request), itemOf(request))
      .catch((again: unknown) => this.afterFailure(request, again, true));
  }

  private refuseIfFull(partition: number, kind: 'starts' | 'others'): void {
    if (this.batcher.queueOf(partition).waiting(kind) >= this.tools.limits.queuedRequests) throw overloaded();
  }

  private servePolls(partition: number): void {
    if (this.serving.has(partition)) return;
    this.serving.add(partition);
    const turn = this.batcher.submit(partition, {});
    const fail = (error: unknown): void => {
      if (error instanceof InstanceFault) this.setAside.putLater(error);
      this.polls.fail(partition, error);
    };
    this.shutdown.track(turn.catch(fail));
  }

  private async commit(partition: number, all: Queued[]): Promise<Queued[]> {
    const [entries, repeats] = holdBackRepeats(all, ({ item }) => item.request?.receipt);
    const requests = entries.flatMap(({ item }) => item.request ?? []);
    const callbacks = entries.flatMap(({ item }) => item.beforeHandOut ?? []);
    if (requests.length + callbacks.length < entries.length) this.serving.delete(partition);
    if (requests.length + callbacks.length === 0 && !this.polls.isAnyDue(partition)) {
      for (const { resolve } of entries) resolve(DONE);
      return [];
    }
    const newJobs = new NewJobs(partition);
    const handout = new Handout(partition, this.polls, this.tools.store, this.clock, newJobs);
    const batch = await this.database
      .pipeline(async (sql) => {
        sql.partition = partition;
        if (requests.length > 0) sql.acknowledge();
        const work = new Batch(sql, partition, this.clock, this.tools);
        const { offered } = await work.run(requests, newJobs);
        const putOff = subjectsPutOff(entries, work);
        for (const callback of callbacks) callback(putOff);
        await handout.prepare(sql, work, offered);
        return work;
      })
      .catch((error: unknown) => {
        this.tools.keys.forget(partition);
        handout.abandon();
        throw error;
      });

    const { instanceKeys } = handout;
    for (const copy of batch.set.copies.values()) this.tools.store.keep(copy, instanceKeys.has(copy.key));
    handout.deliver();
    this.announce(partition, batch, handout);
    return [...entries.filter((entry) => !this.settle(partition, entry, batch)), ...repeats];
  }

  /** False if the entry must join the next batch. */
  private settle(partition: number, entry: Queued, { verdicts }: Batch): boolean {
    const { item, resolve, reject } = entry;
    const verdict = item.request ? verdicts.get(item.request) : DONE;
    if (verdict === undefined) return false;
    if (verdict === 'moved') {
      this.metrics.versionConflicts.inc();
      if (item.lostAt !== undefined) return this.tryLater(partition, entry, performance.now() - item.lostAt);
      item.lostAt = performance.now();
      return false;
    }
    if ('failure' in verdict) reject(verdict.failure);
    else resolve(verdict);
    return true;
  }

  /** Another transaction holds its instance. It waits outside the queue, a tenth of the time that it has waited so far. */
  private tryLater(partition: number, { item, resolve, reject }: Queued, waitedMs: number): true {
    const submit = (): void => void this.batcher.submit(partition, item).then(resolve, reject);
    if (waitedMs > PATIENCE_MS) reject(busy());
    else setTimeout(submit, Math.min(waitedMs / 10, LONGEST_PAUSE_MS));
    return true;
  }

  private announce(partition: number, { writes, changes, eased, set }: Batch, handout: Handout): void {
    const dueAt = Math.min(handout.firstExpiry, ...writes.map(({ firstDueAt }) => firstDueAt));
    const lanes = writes.flatMap(({ outbox }) => outbox.lanes);
    const closed = writes
      .flatMap((some) => some.closed)
      .map((run) => (set.isLatest(run.name, run.key) ? run : { name: run.name }));
    const news = writes.flatMap(({ inbox }) => inbox.news);
    const [offered, ...offeredLate] = writes.map((some) => some.offered.length > 0);
    if (dueAt < Infinity) this.commits.emit('due', dueAt);
    if (lanes.length > 0) this.commits.emit('lanes', partition, lanes);
    if (offered === true || handout.hasLeftovers) this.commits.emit('jobs', partition);
    if (offeredLate.includes(true)) eased.add(partition);
    for (const waiting of eased) this.commits.emit('room', waiting);
    if (closed.length > 0) this.commits.emit('closed', closed);
    if (writes.some(({ mail }) => mail?.isEmpty === false)) this.commits.emit('mail');
    if (news.length > 0) this.commits.emit('inbox', mergeNews(news));
    for (const some of writes.flatMap(({ cockpit }) => cockpit.news)) this.commits.emit('cockpit', some);
    for (const move of set.takenBack) this.commits.emit('takenBack', move);
    this.metrics.commits.inc();
    this.metrics.commands.inc(changes.reduce((count, { history }) => count + history.length, 0));
    this.metrics.closedInstances.inc(closed.length);
    for (const change of changes) this.warnOfLongHistory(change);
  }

  private warnOfLongHistory({ copy, before }: InstanceChange): void {
    const { historyWarningEvents, historyWarningBytes } = this.tools.limits;
    const isLong = (events: number, bytes: number): boolean =>
      events >= historyWarningEvents || bytes >= historyWarningBytes;
    if (isLong(before.version, before.historyBytes) || !isLong(copy.version, copy.historyBytes)) return;
    this.logger.warn(
      `Workflow ${JSON.stringify(copy.workflowId)} has ${copy.version} events in ${copy.historyBytes} bytes. ` +
        'It will park at the history limit: look for a loop that does not end, or split the work.',
    );
  }
}
