import type { Page } from '@millrace/api';
import { findWait, type InstanceState, type WaitOf } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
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

  find<Kind extends Listed, Item, Row = object>(
    kind: Kind,
    namespace: Namespace,
    query: WaitQuery,
    itemOf: (listing: Listing<Kind, Row>) => Item,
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
          const item = await must(copies.get(executionId), `instance ${executionId}`).read(sql, (state) => {
            const wait = must(findWait(state, kind, serial), `${kind} ${row.key} in its instance`);
            return itemOf({ executionId, state, wait, row });
          });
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
    const { workflowId, elementId, type, owner, cursor } = query;
    const values: unknown[] = [];
    const bind = (value: unknown): string => `$${values.push(value)}`;
    const conditions = [`namespace_id = ${bind(namespace.id)}`, `partition = ANY(${bind(namespace.partitions)})`];
    if (query.key !== undefined) {
      if (!isKey(query.key)) return [];
      conditions.push(`key = ${bind(query.key)}`);
    }
    if (elementId !== undefined) conditions.push(`element_id = ${bind(elementId)}`);
    if (type !== undefined) conditions.push(`type = ${bind(type)}`);
    if (owner !== undefined) conditions.push(`owner = ${bind(owner)}`);
    if (cursor != null) {
      const { time, key } = readCursor(cursor);
      conditions.push(`(created_at, key) > (${bind(time)}, ${bind(key)})`);
    }
    if (workflowId !== undefined) {
      const wanted = { namespaceId: namespace.id, workflowId };
      const [run] = await findRuns(sql, partitionOf(namespace, workflowId), [wanted]);
      if (!run) return [];
      conditions.push(`key BETWEEN ${bind(run.key)} AND ${bind(lastKeyOf(run.key))}`);
    }
    const text = `SELECT * FROM ${kind} WHERE ${conditions.join(' AND ')} ORDER BY created_at, key LIMIT ${bind(limit)}`;
    // With no name, it is planned for its values each time.
    return sql.run({ ...statement<Row>(text), name: '' }, ...values);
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
