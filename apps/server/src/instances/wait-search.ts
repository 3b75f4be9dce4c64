import type { Page } from '@millrace/api';
import { findWait, type InstanceState, type WaitOf } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { runQuery, type Bind } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import { cursorAt, DEFAULT_PAGE_SIZE, MAX_PAGE_BYTES, readCursor } from '../http/paging.ts';
import { isKey, lastKeyOf, splitKey } from '../storage/keys.ts';
import { distinct, groupBy, must } from '../support/collections.ts';
import { report } from '../support/report.ts';
import type { InstanceCopy } from './instance-copy.ts';
import { InstanceStore } from './instance-store.ts';
import { findRuns } from './runs.ts';

type Listed = 'job' | 'task' | 'incident';

export interface WaitQuery {
  key?: string;
  workflowId?: string;
  elementId?: string;
  /** For jobs only. */
  type?: string;
  /** For incidents only. */
  owner?: string;
  /** For incidents only. */
  cause?: string;
  /** A further condition on the table. */
  where?: (bind: Bind) => string;
  limit?: number;
  cursor?: string | null;
}

/** The wait's row, with any further columns of its table. */
interface WaitRow {
  key: string;
  partition: number;
  created_at: Date;
}

export interface Listing<Kind extends Listed, Row> {
  executionId: string;
  state: InstanceState;
  wait: WaitOf<Kind>;
  row: Row & WaitRow;
}

/** Lists open jobs, tasks or incidents, oldest first, each as its instance sees it now. */
@Injectable()
export class WaitSearch {
  constructor(
    private readonly database: Database,
    private readonly store: InstanceStore,
  ) {}

  /** `itemOf` may give a function, if the item needs more than the state. */
  find<Kind extends Listed, Item extends object, Row = object>(
    kind: Kind,
    namespace: Namespace,
    query: WaitQuery,
    itemOf: (listing: Listing<Kind, Row>) => Item | ((sql: Sql) => Promise<Item>),
  ): Promise<Page<Item>> {
    const limit = query.limit ?? DEFAULT_PAGE_SIZE;
    return this.database.snapshot(async (sql) => {
      const rows = await this.rowsOf<Row & WaitRow>(sql, kind, namespace, query, limit + 1);
      const copies = await this.instancesOf(sql, rows.slice(0, limit));
      const items: Item[] = [];
      let bytes = 0;
      for (const [index, row] of rows.entries()) {
        const last = rows[index - 1];
        if (last && (index === limit || bytes > MAX_PAGE_BYTES)) {
          return { items, next: cursorAt({ time: last.created_at, key: last.key }) };
        }
        const { instanceKey: executionId, serial } = splitKey(row.key);
        try {
          const made = await must(copies.get(executionId), `instance ${executionId}`).read(sql, (state) => {
            const wait = must(findWait(state, kind, serial), `${kind} ${row.key} in its instance`);
            return itemOf({ executionId, state, wait, row });
          });
          const item = typeof made === 'function' ? await made(sql) : made;
          items.push(item);
          bytes += JSON.stringify(item).length;
        } catch (error) {
          if (sql.hasFailed) throw error;
          report(`The ${kind} ${row.key} cannot be listed. Run \`millrace verify\``, error);
        }
      }
      return { items, next: null };
    });
  }

  private async rowsOf<Row>(
    sql: Sql,
    kind: Listed,
    namespace: Namespace,
    query: WaitQuery,
    limit: number,
  ): Promise<Row[]> {
    const { workflowId, elementId, type, owner, cause, cursor } = query;
    if (query.key !== undefined && !isKey(query.key)) return [];
    const place = cursor == null ? undefined : readCursor(cursor);
    const [run] =
      workflowId === undefined
        ? []
        : await findRuns(sql, partitionOf(namespace, workflowId), [{ namespaceId: namespace.id, workflowId }]);
    if (workflowId !== undefined && !run) return [];
    return runQuery<Row>(sql, (bind) => {
      const conditions = [`namespace_id = ${bind(namespace.id)}`, `partition = ANY(${bind(namespace.partitions)})`];
      if (query.key !== undefined) conditions.push(`key = ${bind(query.key)}`);
      if (elementId !== undefined) conditions.push(`element_id = ${bind(elementId)}`);
      if (type !== undefined) conditions.push(`type = ${bind(type)}`);
      if (owner !== undefined) conditions.push(`owner = ${bind(owner)}`);
      if (cause !== undefined) conditions.push(`cause = ${bind(cause)}`);
      if (place) conditions.push(`(created_at, key) > (${bind(place.time)}, ${bind(place.key)})`);
      if (run) conditions.push(`key BETWEEN ${bind(run.key)} AND ${bind(lastKeyOf(run.key))}`);
      if (query.where) conditions.push(`(${query.where(bind)})`);
      return `SELECT * FROM ${kind} WHERE ${conditions.join(' AND ')} ORDER BY created_at, key LIMIT ${bind(limit)}`;
    });
  }

  private async instancesOf(sql: Sql, rows: WaitRow[]): Promise<Map<string, InstanceCopy>> {
    const copies = new Map<string, InstanceCopy>();
    for (const [partition, some] of groupBy(rows, (row) => row.partition)) {
      const keys = distinct(some.map(({ key }) => splitKey(key).instanceKey));
      for (const [key, copy] of await this.store.load(sql, partition, keys)) copies.set(key, copy);
    }
    return copies;
  }
}
