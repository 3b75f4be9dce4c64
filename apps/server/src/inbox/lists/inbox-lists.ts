import type { InboxCounts, InboxItem, InboxView, Page } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { countProposals, inboxItemOf, PROPOSALS } from '../../bulk/inbox-item.ts';
import type { OperationRow } from '../../bulk/operation-rows.ts';
import { Database } from '../../database/database.ts';
import { runQuery } from '../../database/query.ts';
import type { Sql } from '../../database/sql.ts';
import { Models } from '../../deployments/models.ts';
import type { Call } from '../../http/endpoint.ts';
import { DEFAULT_PAGE_SIZE } from '../../http/paging.ts';
import { Clock } from '../../time/clock.ts';
import { actorOf } from '../actors.ts';
import type { EndedTask } from '../task-records.ts';
import { InboxItems, type IncidentRow, type TaskRow } from './items.ts';
import { after, cursorOf, orderBy, placeColumns, type Placed } from './ordering.ts';
import { DONE_TASKS, INCIDENTS, OPEN_TASKS, type Asking, type View } from './views.ts';

/** Every change makes each open inbox count again, so the cost of counting must have a ceiling. */
const COUNT_CAP = 1000;

interface Tally {
  workflow_type: string;
  definition_key: string;
  count: number;
}

@Injectable()
export class InboxLists {
  constructor(
    private readonly database: Database,
    private readonly items: InboxItems,
    private readonly models: Models,
    private readonly clock: Clock,
  ) {}

  async search(call: Call<'searchInbox'>): Promise<Page<InboxItem>> {
    const { items } = this;
    const found = await this.database.snapshot((sql) => {
      if (call.body.view === 'done')
        return this.page<EndedTask>(sql, DONE_TASKS, call, (row) => items.ofEnded(sql, row));
      if (call.body.view === 'parked')
        return this.page<IncidentRow>(sql, INCIDENTS, call, (row) => items.ofIncident(sql, row));
      if (call.body.view === 'operations') return this.page<OperationRow>(sql, PROPOSALS, call, inboxItemOf);
      return this.page<TaskRow>(sql, OPEN_TASKS, call, (row) => items.ofTask(sql, row));
    });
    await items.withNames(
      call.namespace.id,
      found.items.flatMap(({ assignee, delegatedBy }) => [assignee, delegatedBy]),
    );
    return found;
  }

  count({ namespace, principal }: Call<'countInbox'>): Promise<InboxCounts> {
    return this.database.snapshot(async (sql) => {
      const names = new Map<string, string>();
      const asker = { namespace, actor: actorOf(principal), now: this.clock.now() };
      const countOf = async (view: InboxView, source: View): Promise<number> => {
        const asking = { ...asker, selection: { view } };
        let total = 0;
        for (const { workflow_type: processId, definition_key: key, count } of await this.tally(sql, source, asking)) {
          names.set(processId, (await this.models.process(sql, { key, processId })).name ?? processId);
          total += count;
        }
        return total;
      };
      const mine = await countOf('mine', OPEN_TASKS);
      const groups = await countOf('groups', OPEN_TASKS);
      const parked = await countOf('parked', INCIDENTS);
      const processes = [...names].map(([workflowType, name]) => ({ workflowType, name }));
      return {
        mine,
        groups,
        parked,
        operations: await countProposals(sql, { ...asker, selection: { view: 'operations' } }, COUNT_CAP),
        cap: COUNT_CAP,
        processes: processes.sort((a, b) => a.name.localeCompare(b.name)),
      };
    });
  }

  private tally(sql: Sql, view: View, asking: Asking): Promise<Tally[]> {
    return runQuery<Tally>(
      sql,
      (bind) => `
        SELECT workflow_type, max(definition_key) AS definition_key, count(*)::integer FROM (
          SELECT workflow_type, definition_key FROM ${view.from}
          WHERE ${view.conditions(asking, bind).join(' AND ')} LIMIT ${COUNT_CAP}
        ) counted GROUP BY workflow_type`,
    );
  }

  private async page<Row>(
    sql: Sql,
    view: View,
    { namespace, principal, body }: Call<'searchInbox'>,
    itemOf: (row: Row) => InboxItem | Promise<InboxItem>,
  ): Promise<Page<InboxItem>> {
    const { limit = DEFAULT_PAGE_SIZE, cursor, ...selection } = body;
    const asking = { namespace, actor: actorOf(principal), selection, now: this.clock.now() };
    const ordering = view.ordering(selection.sort);
    const rows = await runQuery<Row & Placed>(sql, (bind) => {
      const conditions = [...view.conditions(asking, bind), ...(cursor == null ? [] : [after(ordering, cursor, bind)])];
      // PostgreSQL takes any word for a common one, and would walk the order's index through the whole table in search
      // of a rare one. OFFSET 0 makes it filter first and sort what is left.
      const fence = selection.text ? 'OFFSET 0' : '';
      return `
        SELECT item.*, ${placeColumns(ordering)}
        FROM (SELECT ${view.columns} FROM ${view.from} WHERE ${conditions.join(' AND ')} ${fence}) item
        ORDER BY ${orderBy(ordering)} LIMIT ${bind(limit + 1)}`;
    });
    const items: InboxItem[] = [];
    for (const row of rows.slice(0, limit)) items.push(await itemOf(row));
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return { items, next: last ? cursorOf(last) : null };
  }
}
