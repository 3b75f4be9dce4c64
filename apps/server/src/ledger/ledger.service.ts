import type { Effect, Json, Notice, Page } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { In, type EntityTarget } from 'typeorm';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import type { Call } from '../http/endpoint.ts';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_BYTES, pageOf, readCursor } from '../http/paging.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { EffectEntity, NoticeEntity, type LoggedEntity } from './entities.ts';

type Search = { limit?: number; cursor?: string | null } & Record<string, unknown>;

const placeOf = ({
  key,
  workflowId,
  workflowType,
  elementId,
  createdAt,
}: LoggedEntity): Omit<Notice, 'owner' | 'reason' | 'message' | 'effects'> => ({
  key,
  workflowId,
  workflowType,
  executionId: splitKey(key).instanceKey,
  elementId,
  createdAt: createdAt.toISOString(),
});

/** Searches the effects of all instances, and what their owners have been told. */
@Injectable()
export class LedgerService {
  constructor(private readonly database: Database) {}

  effects({ namespace, body }: Call<'searchEffects'>): Promise<Page<Effect>> {
    return this.find(EffectEntity, 'receipt', namespace, body, (row) => ({
      ...placeOf(row),
      operationKey: row.operationKey,
      compensates: row.compensates,
      role: row.role,
      state: row.state,
      updatedAt: row.updatedAt.toISOString(),
      receipt: row.receipt && decode<Json>('value', row.receipt),
    }));
  }

  notices({ namespace, body }: Call<'searchNotices'>): Promise<Page<Notice>> {
    return this.find(NoticeEntity, 'body', namespace, body, (row) => ({
      ...placeOf(row),
      owner: row.owner,
      reason: row.reason,
      ...decode<Pick<Notice, 'message' | 'effects'>>('value', row.body),
    }));
  }

  /** Each field of the search but the paging is a property that must have that value, or one of those values. */
  private find<Row extends LoggedEntity, Item>(
    entity: EntityTarget<Row>,
    payload: keyof Row & string,
    namespace: Namespace,
    { limit = DEFAULT_PAGE_SIZE, cursor, ...wanted }: Search,
    itemOf: (row: Row) => Item,
  ): Promise<Page<Item>> {
    const conditions = Object.entries(wanted).map(([property, value]) => [property, In([value].flat())]);
    return this.database.snapshot(async (_sql, manager) => {
      const select = manager
        .createQueryBuilder(entity, 'logged')
        .where({ ...Object.fromEntries(conditions), namespaceId: namespace.id })
        .orderBy({ 'logged.createdAt': 'ASC', 'logged.key': 'ASC' });
      if (cursor != null) select.andWhere('(logged.createdAt, logged.key) > (:time, :key)', readCursor(cursor));
      const sizes = await select
        .clone()
        .select(`octet_length(logged.${payload})`, 'bytes')
        .limit(limit)
        .getRawMany<{ bytes: number | null }>();
      let total = 0;
      const fitting = sizes.findIndex(({ bytes }) => (total += bytes ?? 0) > MAX_PAGE_BYTES) + 1 || limit;
      const rows = await select.limit(fitting + 1).getMany();
      return pageOf(rows, fitting, ({ createdAt, key }) => ({ time: createdAt, key }), itemOf);
    });
  }
}
