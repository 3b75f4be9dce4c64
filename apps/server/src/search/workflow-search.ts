import type { FoundWorkflow, Page, WorkflowSearch as Query } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { errorCode } from '../database/errors.ts';
import { runQuery, type Bind } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { ApiError } from '../http/api-error.ts';
import { DEFAULT_PAGE_SIZE, pageOf, readCursor } from '../http/paging.ts';
import { timeForSql } from '../time/clock.ts';
import { readTime } from '../time/durations.ts';
import type { Fragment } from './filter/conditions.ts';
import { FOUND_COLUMNS, foundWorkflows, type FoundRow } from './found-rows.ts';
import { Selections } from './selections.ts';

const STATEMENT_TIMED_OUT = '57014';

const tooSlow = (): ApiError =>
  new ApiError(503, 'SEARCH_TOO_SLOW', 'The search was stopped for taking too long. Narrow it, as by startTime.');

/** It reads the rows that each commit writes, so it is never behind. */
@Injectable()
export class WorkflowSearch {
  constructor(
    private readonly database: Database,
    private readonly selections: Selections,
    private readonly models: Models,
  ) {}

  search(namespace: Namespace, query: Query): Promise<Page<FoundWorkflow>> {
    const { limit = DEFAULT_PAGE_SIZE, cursor, order = 'newest' } = query;
    const [direction, beyond] = order === 'newest' ? ['DESC', '<'] : ['ASC', '>'];
    const ordered = `ORDER BY instance.started_at ${direction}, instance.key ${direction}`;
    const place = cursor == null ? undefined : readCursor(cursor);
    const after = (bind: Bind): string =>
      place ? `AND (started_at, key) ${beyond} (${bind(place.time)}, ${bind(place.key)})` : '';
    return this.matching(namespace, query, async (sql, where) => {
      // The inner query needs only an index. The table is read for the rows of the page alone.
      const rows = await runQuery<FoundRow>(
        sql,
        (bind) => `
          SELECT ${FOUND_COLUMNS} FROM (
            SELECT key, partition FROM instance WHERE ${where(bind)} ${after(bind)} ${ordered} LIMIT ${bind(limit + 1)}
          ) page JOIN instance USING (key, partition) ${ordered}`,
      );
      const itemOf = await foundWorkflows(sql, this.models, rows);
      return pageOf(rows, limit, ({ started_at, key }) => ({ time: started_at, key }), itemOf);
    });
  }

  count(namespace: Namespace, query: Query): Promise<{ count: number }> {
    return this.matching(namespace, query, async (sql, where) => {
      const [row] = await runQuery<{ count: string }>(
        sql,
        (bind) => `SELECT count(*) FROM instance WHERE ${where(bind)}`,
      );
      return { count: Number(row?.count) };
    });
  }

  private async matching<Result>(
    namespace: Namespace,
    { filter = '', startedAfter }: Query,
    read: (sql: Sql, where: Fragment) => Promise<Result>,
  ): Promise<Result> {
    const after = startedAfter === undefined ? undefined : timeForSql(readTime('startedAfter', startedAfter));
    try {
      return await this.database.snapshot(async (sql) => {
        const where = await this.selections.where(sql, namespace, filter);
        return read(sql, after ? (bind) => `${where(bind)} AND started_at > ${bind(after)}` : where);
      });
    } catch (error) {
      throw errorCode(error) === STATEMENT_TIMED_OUT ? tooSlow() : error;
    }
  }
}
