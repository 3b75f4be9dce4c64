import type { Address } from '@millrace/engine';
import { workflowName } from '../access/namespace.ts';
import type { Sql } from '../database/sql.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import { latestRuns, type Run, type WorkflowRef } from '../instances/runs.ts';
import { readLeases, type Lease } from '../jobs/leases.ts';
import type { Move } from '../set-aside/moves.ts';
import { addressOf, type Request } from './orders.ts';

const nameOf = ({ namespaceId, workflowId }: InstanceCopy): string => workflowName(namespaceId, workflowId);

/** The instances and leases that one batch decides on. They are locked as they are read. */
export class WorkingSet {
  readonly copies = new Map<string, InstanceCopy>();
  /** As they were loaded. */
  leases = new Map<string, Lease>();
  /** Those that were set aside until this batch. */
  readonly takenBack: Move[] = [];
  private readonly latestKeys = new Map<string, string>();
  /** Those that another transaction holds, by `workflowName`. All the requests for one workflow share their fate. */
  private readonly moved = new Set<string>();
  /** The copies that were loaded with no lock. */
  private readonly unlocked = new Set<string>();

  /** Without `isLocking`, as in a rehearsal, what is loaded can change meanwhile. */
  constructor(
    private readonly sql: Sql,
    readonly partition: number,
    private readonly store: InstanceStore,
    readonly isLocking: boolean,
  ) {}

  async load(requests: Request[]): Promise<void> {
    const { sql, partition } = this;
    const [workflows, keys, jobKeys] = [[] as WorkflowRef[], new Set<string>(), new Set<string>()];
    for (const { namespace, order } of requests) {
      const address = addressOf(order);
      if ('workflowId' in address) workflows.push({ namespaceId: namespace.id, workflowId: address.workflowId });
      else keys.add(address.instanceKey);
      if ('jobKey' in order) jobKeys.add(order.jobKey);
    }
    const [runs, , leases] = await Promise.all([
      latestRuns(sql, partition, workflows),
      this.take([...keys]),
      readLeases(sql, partition, [...jobKeys], false),
    ]);
    this.leases = leases;
    await this.lockUnsteadyLeases(requests);
    for (const [name, { key }] of runs) this.latestKeys.set(name, key);
    await this.take([...this.latestKeys.values()].filter((key) => !keys.has(key)));
    await this.checkLatest(runs);
  }

  /** Adds instances whose jobs are being handed out. Those in `locked` have just been locked, and will be changed. */
  async loadMore(keys: string[], locked: Set<string>): Promise<void> {
    const lacking = keys.filter((key) => !this.copies.has(key) || this.unlocked.has(key));
    // One that was loaded for an earlier claim may since have been given the job, or the attempt, that is claimed now.
    for (const key of lacking) {
      const earlier = this.copies.get(key);
      if (earlier) this.store.keep(earlier, true);
    }
    for (const [key, copy] of await this.store.take(this.sql, this.partition, lacking, false)) {
      this.copies.set(key, copy);
      if (locked.has(key)) this.unlocked.delete(key);
      else this.unlocked.add(key);
    }
  }

  /** Keys can be guessed, so an instance of another namespace is not found. */
  find(namespaceId: number, address: Address): InstanceCopy | undefined {
    const key =
      'instanceKey' in address
        ? address.instanceKey
        : this.latestKeys.get(workflowName(namespaceId, address.workflowId));
    const copy = this.copies.get(key ?? '');
    return copy?.namespaceId === namespaceId ? copy : undefined;
  }

  add(copy: InstanceCopy): void {
    this.copies.set(copy.key, copy);
    this.latestKeys.set(nameOf(copy), copy.key);
  }

  /** False if this batch has put another run in its place. */
  isLatest(name: string, key: string): boolean {
    return (this.latestKeys.get(name) ?? key) === key;
  }

  hasMoved(request: Request): boolean {
    return this.moved.size > 0 && this.moved.has(this.workflowOf(request));
  }

  /** A part that the request needs is gone. False if no later commit can explain that. */
  markStale(request: Request): boolean {
    if (!this.isLocking) this.moved.add(this.workflowOf(request));
    return this.hasMoved(request);
  }

  dropMoved(): void {
    for (const copy of this.copies.values()) if (this.moved.has(nameOf(copy))) this.copies.delete(copy.key);
  }

  private workflowOf({ namespace, order }: Request): string {
    const address = addressOf(order);
    if ('workflowId' in address) return workflowName(namespace.id, address.workflowId);
    const copy = this.find(namespace.id, address);
    return copy ? nameOf(copy) : '';
  }

  private async take(keys: string[]): Promise<void> {
    const { sql, partition, store, copies } = this;
    for (const [key, copy] of await store.take(sql, partition, keys, this.isLocking)) copies.set(key, copy);
    const passedOver = this.isLocking ? keys.filter((key) => !copies.has(key)) : [];
    for (const [key, copy] of await store.load(sql, partition, passedOver)) {
      copies.set(key, copy);
      this.moved.add(nameOf(copy));
    }
  }

  /**
   * Only a command ends a lease that is running, so the instance's lock is enough for its answer. But one that has run out
   * can be replaced by a poll, and one that is about to can be renewed by a heartbeat.
   */
  private async lockUnsteadyLeases(requests: Request[]): Promise<void> {
    const keys = requests.flatMap((request) => {
      const { order } = request;
      if (!('jobKey' in order) || !this.leases.has(order.jobKey)) return [];
      const isSteady = order.kind === 'answer' && this.leases.get(order.jobKey)?.until !== null;
      return isSteady || this.hasMoved(request) ? [] : [order.jobKey];
    });
    for (const key of keys) this.leases.delete(key);
    for (const [key, lease] of await readLeases(this.sql, this.partition, keys, true)) this.leases.set(key, lease);
  }

  /** A run that changed between being found and being loaded may have been followed by another. */
  private async checkLatest(runs: Map<string, Run>): Promise<void> {
    const changed = [...runs.values()].flatMap(({ key, version }) => {
      const copy = this.copies.get(key);
      return copy && copy.version !== version ? [copy] : [];
    });
    for (const [name, { key }] of await latestRuns(this.sql, this.partition, changed)) {
      if (key !== runs.get(name)?.key) this.moved.add(name);
    }
  }
}
