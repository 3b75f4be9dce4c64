import { EventEmitter } from 'node:events';
import type { InstanceState } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql, type Statement } from '../database/sql.ts';
import { must } from '../support/collections.ts';
import { HISTORY_BETWEEN } from './history.ts';
import { InstanceCopy, StaleCopy } from './instance-copy.ts';
import type { InstanceFault } from './instance-fault.ts';
import { ReadingCopy } from './reading-copy.ts';

interface InstanceRow {
  key: string;
  namespace_id: number;
  workflow_id: string;
  version: number;
  history_bytes: string;
  state_version: number;
  set_aside: boolean;
  rebuilds: number;
  state: Buffer | null;
  /** An event of its history that is past its version, as only a damaged instance has. */
  later_event: number | null;
}

/**
 * $3 has the versions of the states that the node has already. A command on a state that is behind its history would
 * fork that for good, and the history's key stops only one that happens to end at the same event as another.
 */
const loading = (lock: string): Statement<InstanceRow> =>
  statement(`
    SELECT found.*, (
      SELECT last_event FROM history
      WHERE partition = $1 AND instance_key = found.key AND last_event > found.version LIMIT 1
    ) AS later_event
    FROM unnest($2::bigint[], $3::integer[]) wanted (key, known), LATERAL (
      SELECT key, namespace_id, workflow_id, version, history_bytes, state_version, set_aside, rebuilds,
        CASE WHEN state_version IS DISTINCT FROM wanted.known THEN state END AS state
      FROM instance WHERE partition = $1 AND key = wanted.key LIMIT 1 ${lock}
    ) found`);

const LOAD = loading('');
/** It waits for no one, so a node that stalls with an instance locked holds up only that instance. */
const LOCK = loading('FOR NO KEY UPDATE SKIP LOCKED');

const RELOADS = 5;

/** Loads instances. No node owns any: what is kept in memory is checked against the database at every use. */
@Injectable()
export class InstanceStore {
  /** Of the faults that are found where no command fails for them: in a read, or in a hand-out. */
  readonly faults = new EventEmitter<{ found: [fault: InstanceFault] }>();
  private readonly large = new LRUCache<string, InstanceCopy>({
    maxSize: 32 * 1024 * 1024,
    sizeCalculation: ({ bytes }) => bytes,
    ttl: 60_000,
    ttlAutopurge: true,
  });
  /** Small ones whose job a worker has. A state in memory is several times its stored size. */
  private readonly atWork = new LRUCache<string, InstanceCopy>({
    max: 5000,
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: ({ bytes }) => bytes,
  });

  readonly noteFault = (fault: InstanceFault): void => void this.faults.emit('found', fault);

  /** For showing only: see `ReadingCopy`. */
  async load(sql: Sql, partition: number, keys: string[]): Promise<Map<string, InstanceCopy>> {
    const copies = await this.loadBeyond(sql, LOAD, partition, keys, new Map(), ReadingCopy);
    for (const copy of copies.values()) if (copy instanceof ReadingCopy) copy.onDamage = this.noteFault;
    return copies;
  }

  /**
   * For deciding. It starts from the copies that were kept. They are the caller's until it has them kept again. With
   * `lock`, it leaves out the instances that another transaction holds.
   */
  take(sql: Sql, partition: number, keys: string[], lock: boolean): Promise<Map<string, InstanceCopy>> {
    const kept = new Map<string, InstanceCopy>();
    for (const key of keys) {
      const cache = this.atWork.has(key) ? this.atWork : this.large;
      const copy = cache.peek(key);
      if (copy) kept.set(key, copy);
      cache.delete(key);
    }
    return this.loadBeyond(sql, lock ? LOCK : LOAD, partition, keys, kept);
  }

  /** For a copy that holds nothing but what is committed. */
  keep(copy: InstanceCopy, isAtWork: boolean): void {
    if (copy.isSetAside || copy instanceof ReadingCopy) return;
    if (copy.isLarge) this.large.set(copy.key, copy);
    else if (isAtWork) this.atWork.set(copy.key, copy);
  }

  forgetAll(): void {
    this.large.clear();
    this.atWork.clear();
  }

  /** Reads an instance that is not locked, and that may therefore have to be loaded again. */
  async view<Result>(sql: Sql, first: InstanceCopy, view: (state: InstanceState) => Result): Promise<Result> {
    for (let [copy, reloads] = [first, 0]; ; reloads++) {
      try {
        return await copy.read(sql, view);
      } catch (error) {
        if (!(error instanceof StaleCopy) || reloads === RELOADS) throw error;
        copy = must((await this.load(sql, copy.partition, [copy.key])).get(copy.key), `instance ${copy.key}`);
      }
    }
  }

  private async loadBeyond(
    sql: Sql,
    how: Statement<InstanceRow>,
    partition: number,
    keys: string[],
    kept: Map<string, InstanceCopy>,
    Copy = InstanceCopy,
  ): Promise<Map<string, InstanceCopy>> {
    const known = binaryArray(
      'integer',
      keys.map((key) => kept.get(key)?.snapshot?.version ?? null),
    );
    const copies = new Map<string, InstanceCopy>();
    for (const row of await sql.runFor(keys, how, partition, binaryArray('bigint', keys), known)) {
      const { key, version, state } = row;
      // A rebuilt state has the version of the one that it replaced.
      if (!state && kept.get(key)?.rebuilds !== row.rebuilds) {
        for (const fresh of await this.loadBeyond(sql, how, partition, [key], new Map())) copies.set(...fresh);
        continue;
      }
      const copy = state
        ? new Copy(key, partition, row.namespace_id, row.workflow_id, {
            version: row.state_version,
            head: state,
          })
        : must(kept.get(key), 'kept copy');
      if (copy.version < version) {
        copy.catchUp(
          await sql.run(HISTORY_BETWEEN, partition, key, copy.version, version, null, Number.MAX_SAFE_INTEGER),
          version,
        );
      }
      if (row.later_event !== null) copy.storedVersion = row.later_event;
      copy.historyBytes = Number(row.history_bytes);
      copy.isSetAside = row.set_aside;
      copy.rebuilds = row.rebuilds;
      copies.set(key, copy);
    }
    return copies;
  }
}
