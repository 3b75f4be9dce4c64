import type { Page, WorkflowSearch as Query, WorkflowSummary } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { In, type SelectQueryBuilder } from 'typeorm';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { DEFAULT_PAGE_SIZE, pageOf, readCursor } from '../http/paging.ts';
import { must } from '../support/collections.ts';
import { readTime } from '../time/durations.ts';
import { timeForSql } from './filter-fields.ts';
import { parseFilter } from './filter.ts';
import { InstanceEntity } from './instance.entity.ts';

type Select = SelectQueryBuilder<InstanceEntity>;

const summaryOf = (instance: InstanceEntity): WorkflowSummary => ({
  workflowId: instance.workflowId,
  executionId: instance.key,
  workflowType: instance.workflowType,
  version: instance.version,
  taskQueue: instance.taskQueue,
  status: instance.status,
  outcome: instance.outcome,
  parked: instance.parked,
  startTime: instance.startTime.toISOString(),
  closeTime: instance.closeTime?.toISOString() ?? null,
});

/** It reads the rows that each commit writes, so it is never behind. */
@Injectable()
export class WorkflowSearch {
  constructor(private readonly database: Database) {}

  async search(namespace: Namespace, query: Query): Promise<Page<WorkflowSummary>> {
    const { limit = DEFAULT_PAGE_SIZE, cursor, order = 'newest' } = query;
    const [direction, beyond] = order === 'newest' ? (['DESC', '<'] as const) : (['ASC', '>'] as const);
    const select = this.matching(namespace, query).orderBy({
      'instance.startTime': direction,
      'instance.key': direction,
    });
    if (cursor != null)
      select.andWhere(`(instance.startTime, instance.key) ${beyond} (:time, :key)`, readCursor(cursor));
    const rows = await this.run(select.limit(limit + 1), (ready) => ready.getMany());
    return pageOf(rows, limit, ({ startTime, key }) => ({ time: startTime, key }), summaryOf);
  }

  async count(namespace: Namespace, query: Query): Promise<{ count: number }> {
    const row = await this.run(this.matching(namespace, query).select('count(*)', 'count'), (ready) =>
      ready.getRawOne<{ count: string }>(),
    );
    return { count: Number(row?.count) };
  }

  private run<Result>(select: Select, read: (select: Select) => Promise<Result>): Promise<Result> {
    return this.database.snapshot((_sql, { queryRunner }) =>
      read(select.setQueryRunner(must(queryRunner, 'query runner'))),
    );
  }

  private matching({ id, partitions }: Namespace, { filter = '', startedAfter }: Query): Select {
    const select = this.database.orm.manager
      .createQueryBuilder(InstanceEntity, 'instance')
      .where({ namespaceId: id, partition: In(partitions) });
    if (startedAfter !== undefined) {
      select.andWhere('instance.startTime > :after', { after: timeForSql(readTime('startedAfter', startedAfter)) });
    }
    if (filter.trim() === '') return select;
    const { text, parameters } = parseFilter(filter);
    return select.andWhere(text, parameters);
  }
}
