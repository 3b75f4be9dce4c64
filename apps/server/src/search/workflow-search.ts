import type { FoundWorkflow, Page, WorkflowSearch as Query } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { errorCode } from '../database/errors.ts';
import { runQuery } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { ApiError } from '../http/api-error.ts';
import { DEFAULT_PAGE_SIZE, pageOf, readCursor } from '../http/paging.ts';
import { timeForSql } from '../time/clock.ts';
import { readTime } from '../time/durations.ts';
import type { Fragment } from './filter/conditions.ts';
import { beyond, firstMatches } from './first-matches.ts';
import { foundRows, foundWorkflows } from './found-rows.ts';
import { Selections, type Selection } from './selections.ts';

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
    const place = cursor == null ? undefined : readCursor(cursor);
    return this.matching(namespace, query, async (sql, selection, since) => {
      const bounds: Fragment = (bind) =>
        place
          ? `${since(bind)} AND (started_at, key) ${beyond(order)} (${bind(place.time)}, ${bind(place.key)})`
          : since(bind);
      // Finding them needs only an index. The table is read for the rows of the page alone.
      const keys = await firstMatches(sql, selection, { order, bounds, limit: limit + 1 });
      const rows = await foundRows(sql, keys);
      const itemOf = await foundWorkflows(sql, this.models, rows);
      return pageOf(rows, limit, ({ started_at, key }) => ({ time: started_at, key }), itemOf);
    });
  }

  count(namespace: Namespace, query: Query): Promise<{ count: number }> {
    return this.matching(namespace, query, async (sql, { where }, since) => {
      const [row] = await runQuery<{ count: string }>(
        sql,
        (bind) => `SELECT count(*) FROM instance WHERE ${where(bind)} AND ${since(bind)}`,
      );
      return { count: Number(row?.count) };
    });
  }

  private async matching<Result>(
    namespace: Namespace,
    { filter = '', startedAfter }: Query,
    read: (sql: Sql, selection: Selection, since: Fragment) => Promise<Result>,
  ): Promise<Result> {
    const after = startedAfter === undefined ? undefined : timeForSql(readTime('startedAfter', startedAfter));
    const since: Fragment = (bind) => (after ? `started_at > ${bind(after)}` : 'true');
    try {
      return await this.database.snapshot(async (sql) =>
        read(sql, await this.selections.select(sql, namespace, filter), since),
      );
    } catch (error) {
      throw errorCode(error) === STATEMENT_TIMED_OUT ? tooSlow() : error;
    }
  }
}
