import type { Address } from '@millrace/engine';
import { workflowName } from '../access/namespace.ts';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import { latestRuns } from '../instances/runs.ts';
import { readLeases, type Lease } from '../jobs/leases.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct } from '../support/collections.ts';
import { addressOf, type Request } from './orders.ts';

const LOCK_INSTANCES = statement<{ key: string; version: number }>(`
  SELECT key, version FROM instance WHERE partition = $1 AND key = ANY($2::bigint[]) ORDER BY key FOR NO KEY UPDATE`);

async function lockInstances(sql: Sql, partition: number, keys: string[]): Promise<Map<string, number>> {
  const rows = await sql.runFor(keys, LOCK_INSTANCES, partition, binaryArray('bigint', keys));
  return new Map(rows.map(({ key, version }) => [key, version]));
}

const nameOf = ({ namespaceId, workflowId }: InstanceCopy): string => workflowName(namespaceId, workflowId);

/** The instances and leases that one batch decides on. */
export class WorkingSet {
  readonly copies = new Map<string, InstanceCopy>();
  /** As they were loaded. */
  leases = new Map<string, Lease>();
  private readonly latestKeys = new Map<string, string>();
  private jobKeys: string[] = [];

  /** With `isLocked`, everything is locked before it is read, so that nothing can move. */
  constructor(
    private readonly sql: Sql,
    private readonly partition: number,
    readonly isLocked: boolean,
  ) {}

  async load(store: InstanceStore, requests: Request[]): Promise<void> {
    const { sql, partition } = this;
    const addresses = requests.map(({ namespace, order }) => ({ namespaceId: namespace.id, ...addressOf(order) }));
    const workflows = addresses.filter((address) => 'workflowId' in address);
    for (const [name, { key }] of await latestRuns(sql, partition, workflows)) this.latestKeys.set(name, key);

    const named = addresses.flatMap((address) => ('instanceKey' in address ? [address.instanceKey] : []));
    const keys = distinct([...this.latestKeys.values(), ...named]);
    this.jobKeys = distinct(requests.flatMap(({ order }) => ('jobKey' in order ? [order.jobKey] : [])));
    const [, copies, leases] = await Promise.all([
      this.isLocked && lockInstances(sql, partition, keys),
      store.take(sql, partition, keys),
      readLeases(sql, partition, this.jobKeys, this.isLocked),
    ]);
    for (const [key, copy] of copies) this.copies.set(key, copy);
    this.leases = leases;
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

  /** The workflow whose fate a request shares, by `workflowName`. */
  workflowOf({ namespace, order }: Request): string | undefined {
    const address = addressOf(order);
    if ('workflowId' in address) return workflowName(namespace.id, address.workflowId);
    const copy = this.find(namespace.id, address);
    return copy && nameOf(copy);
  }

  drop(workflows: Set<string>): void {
    for (const copy of this.copies.values()) if (workflows.has(nameOf(copy))) this.copies.delete(copy.key);
  }

  /** Locks the instances in key order, and adds to `moved` the workflows whose version or leases have changed. */
  async checkVersions(moved: Set<string>): Promise<void> {
    if (this.isLocked) return;
    const stored = [...this.copies.values()].filter(({ storedVersion }) => storedVersion > 0);
    const keys = stored.map(({ key }) => key);
    const [versions, leases] = await Promise.all([
      lockInstances(this.sql, this.partition, keys),
      readLeases(this.sql, this.partition, this.jobKeys, true),
    ]);
    const withNewLease = new Set<string>();
    for (const key of this.jobKeys) {
      const [before, now] = [this.leases.get(key), leases.get(key)];
      if (before?.token !== now?.token || before?.until !== now?.until) withNewLease.add(splitKey(key).instanceKey);
    }
    for (const copy of stored) {
      if (versions.get(copy.key) !== copy.storedVersion || withNewLease.has(copy.key)) moved.add(nameOf(copy));
    }
  }
}
