import type { Address } from '@millrace/engine';
import { workflowName } from '../access/namespace.ts';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import { latestRuns, type Run } from '../instances/runs.ts';
import { readLeases, type Lease } from '../jobs/leases.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct } from '../support/collections.ts';
import { addressOf, type Request } from './orders.ts';

/** It waits for no one, so a node that stalls with an instance locked holds up only that instance. */
const LOCK_INSTANCES = statement<{ key: string; version: number }>(`
  SELECT key, version FROM instance WHERE partition = $1 AND key = ANY($2::bigint[]) FOR NO KEY UPDATE SKIP LOCKED`);

const nameOf = ({ namespaceId, workflowId }: InstanceCopy): string => workflowName(namespaceId, workflowId);

/** The instances and leases that one batch decides on. */
export class WorkingSet {
  readonly copies = new Map<string, InstanceCopy>();
  /** As they were loaded. */
  leases = new Map<string, Lease>();
  private readonly latestKeys = new Map<string, string>();
  /** By `workflowName`. All the requests for one workflow share their fate. */
  private readonly moved = new Set<string>();
  /** The copies that were loaded with no lock, and that no version check has confirmed. */
  private readonly unchecked = new Set<string>();
  private jobKeys: string[] = [];

  /** With `isLocked`, everything is locked before it is read, so that nothing can move. */
  constructor(
    private readonly sql: Sql,
    readonly partition: number,
    private readonly store: InstanceStore,
    private readonly isLocked: boolean,
  ) {}

  async load(requests: Request[]): Promise<void> {
    const { sql, partition } = this;
    const addresses = requests.map(({ namespace, order }) => ({ namespaceId: namespace.id, ...addressOf(order) }));
    const workflows = addresses.filter((address) => 'workflowId' in address);
    const runs = await latestRuns(sql, partition, workflows);
    for (const [name, { key }] of runs) this.latestKeys.set(name, key);

    const named = addresses.flatMap((address) => ('instanceKey' in address ? [address.instanceKey] : []));
    const keys = distinct([...this.latestKeys.values(), ...named]);
    this.jobKeys = distinct(requests.flatMap(({ order }) => ('jobKey' in order ? [order.jobKey] : [])));
    const locked = this.isLocked ? await this.lock(keys) : undefined;
    const [copies, leases] = await Promise.all([
      this.store.take(sql, partition, keys),
      locked?.leases ?? readLeases(sql, partition, this.jobKeys, false),
    ]);
    this.leases = leases;
    for (const [key, copy] of copies) {
      this.copies.set(key, copy);
      if (locked && !locked.versions.has(key)) this.moved.add(nameOf(copy));
    }
    await this.checkLatest(runs);
  }

  /** Adds instances whose jobs are being handed out. Those in `locked` have just been locked, and will be changed. */
  async loadMore(keys: string[], locked: Set<string>): Promise<void> {
    const lacking = keys.filter((key) => !this.copies.has(key) || (locked.has(key) && this.unchecked.has(key)));
    for (const [key, copy] of await this.store.take(this.sql, this.partition, lacking)) {
      this.copies.set(key, copy);
      if (locked.has(key)) this.unchecked.delete(key);
      else this.unchecked.add(key);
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

  hasMoved(request: Request): boolean {
    return this.moved.size > 0 && this.moved.has(this.workflowOf(request));
  }

  /** A part that the request needs is gone. False if no later commit can explain that. */
  markStale(request: Request): boolean {
    if (!this.isLocked) this.moved.add(this.workflowOf(request));
    return this.hasMoved(request);
  }

  dropMoved(): void {
    for (const copy of this.copies.values()) if (this.moved.has(nameOf(copy))) this.copies.delete(copy.key);
  }

  /** Locks the instances, and notes those whose version or leases have changed since they were loaded. */
  async checkVersions(): Promise<void> {
    if (this.isLocked) return;
    const stored = [...this.copies.values()].filter(({ storedVersion }) => storedVersion > 0);
    const { versions, leases } = await this.lock(stored.map(({ key }) => key));
    const withNewLease = new Set<string>();
    for (const key of this.jobKeys) {
      const [before, now] = [this.leases.get(key), leases.get(key)];
      if (before?.token !== now?.token || before?.until !== now?.until) withNewLease.add(splitKey(key).instanceKey);
    }
    for (const copy of stored) {
      if (versions.get(copy.key) !== copy.storedVersion || withNewLease.has(copy.key)) this.moved.add(nameOf(copy));
    }
  }

  private workflowOf({ namespace, order }: Request): string {
    const address = addressOf(order);
    if ('workflowId' in address) return workflowName(namespace.id, address.workflowId);
    const copy = this.find(namespace.id, address);
    return copy ? nameOf(copy) : '';
  }

  private async lock(keys: string[]): Promise<{ versions: Map<string, number>; leases: Map<string, Lease> }> {
    const { sql, partition } = this;
    const rows = await sql.runFor(keys, LOCK_INSTANCES, partition, binaryArray('bigint', keys));
    const versions = new Map(rows.map(({ key, version }) => [key, version]));
    const jobKeys = this.jobKeys.filter((key) => versions.has(splitKey(key).instanceKey));
    return { versions, leases: await readLeases(sql, partition, jobKeys, true) };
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
