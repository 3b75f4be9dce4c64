import type { BodyOf, Operation, OperationItem, OperationResult, Page } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { runQuery } from '../database/query.ts';
import type { Call } from '../http/endpoint.ts';
import { badCursor, DEFAULT_PAGE_SIZE, MAX_PAGE_BYTES } from '../http/paging.ts';
import type { Outcome } from '../receipts/receipt.ts';
import { decode } from '../storage/codec.ts';
import { isKey } from '../storage/keys.ts';
import { findOperation, OPERATIONS, operationView, withExactCounts, type OperationRow } from './operation-rows.ts';

interface ItemRow {
  position: number;
  workflow_id: string;
  instance_key: string;
  result: OperationResult;
  at: Date | null;
  outcome: Buffer | null;
}

function itemView(row: ItemRow): OperationItem {
  const outcome = row.outcome && decode<Outcome<{ executionId?: string }>>('receipt', row.outcome);
  const made = outcome && 'value' in outcome ? outcome.value.executionId : undefined;
  return {
    position: row.position,
    workflowId: row.workflow_id,
    executionId: row.instance_key,
    result: row.result,
    at: row.at?.toISOString() ?? null,
    refusal: outcome && 'refusal' in outcome ? { code: outcome.refusal.code, detail: outcome.refusal.detail } : null,
    newExecutionId: made === undefined || made === row.instance_key ? null : made,
  };
}

function checked(cursor: string): string {
  if (isKey(cursor)) return cursor;
  throw badCursor();
}

@Injectable()
export class OperationReader {
  constructor(private readonly database: Database) {}

  async get({ namespace, principal, id }: Call<'getOperation'>): Promise<Operation> {
    return operationView(await this.database.snapshot((sql) => findOperation(sql, namespace.id, id)), principal);
  }

  async search({ namespace, principal, body }: Call<'searchOperations'>): Promise<Page<Operation>> {
    const { status, cursor, limit = DEFAULT_PAGE_SIZE } = body;
    return this.database.snapshot(async (sql) => {
      // An action may carry large variables, so the sizes are read first.
      const found = await runQuery<{ id: string; bytes: number }>(
        sql,
        (bind) => `
          SELECT id, octet_length(plan) AS bytes FROM bulk_operation WHERE namespace_id = ${bind(namespace.id)}
            ${status === undefined ? '' : `AND status = ${bind(status)}`}
            ${cursor == null ? '' : `AND id < ${bind(checked(cursor))}`}
          ORDER BY id DESC LIMIT ${bind(limit + 1)}`,
      );
      let bytes = 0;
      const ids = found
        .filter((row, index) => index < limit && (bytes += row.bytes) - row.bytes < MAX_PAGE_BYTES)
        .map(({ id }) => id);
      const rows = await runQuery<OperationRow>(
        sql,
        (bind) => `${OPERATIONS} WHERE id = ANY(${bind(ids)}::bigint[]) ORDER BY id DESC`,
      );
      const next = found.length > ids.length ? (ids.at(-1) ?? null) : null;
      const exact = await Promise.all(rows.map((row) => withExactCounts(sql, row)));
      return { items: exact.map((row) => operationView(row, principal)), next };
    });
  }

  items(namespace: Namespace, id: string, query: BodyOf<'searchOperationItems'>): Promise<Page<OperationItem>> {
    const { result, cursor, limit = DEFAULT_PAGE_SIZE } = query;
    return this.database.snapshot(async (sql) => {
      await findOperation(sql, namespace.id, id);
      const rows = await runQuery<ItemRow>(
        sql,
        (bind) => `
          SELECT * FROM bulk_item WHERE operation_id = ${bind(id)}
            ${result === undefined ? '' : `AND result = ${bind(result)}`}
            ${cursor == null ? '' : `AND position > ${bind(checked(cursor))}::bigint`}
          ORDER BY position LIMIT ${bind(limit + 1)}`,
      );
      const items = rows.slice(0, limit).map(itemView);
      return { items, next: rows.length > limit ? String(items.at(-1)?.position) : null };
    });
  }
}
