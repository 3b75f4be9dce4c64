import type { InboxItem } from '@millrace/api';
import { runQuery } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import { SUPERVISORS } from '../inbox/audience.ts';
import type { Asking, View } from '../inbox/lists/views.ts';
import type { News } from '../inbox/live/news.ts';
import { NORMAL_PRIORITY } from '../inbox/task-rows.ts';
import { distinct } from '../support/collections.ts';
import { planOf, type OperationRow } from './operation-rows.ts';
import { isSecondPerson } from './second-person.ts';

/** Keeps it apart from the keys of tasks and incidents. */
export const inboxKeyOf = (id: string): string => `operation-${id}`;

export const newsOf = (namespaceId: number, id: string): News => ({
  namespaceId,
  keys: [inboxKeyOf(id)],
  to: [SUPERVISORS],
  barred: [],
});

const WORDS = `lower(concat_ws(' ', id, reason, proposer_name, jsonb_path_query_array(processes, '$[*].name')))`;

/** The proposals that this person may decide on. */
export const PROPOSALS: View = {
  columns: 'item.*, id AS key, proposed_at AS created_at',
  from: 'bulk_operation item',
  conditions: ({ namespace, actor, selection: { workflowType, text = '' } }, bind) => [
    `namespace_id = ${bind(namespace.id)} AND status = 'proposed'`,
    actor.supervises ? isSecondPerson(actor.id, actor.standsInFor?.map(({ id }) => id) ?? [], bind) : 'false',
    ...(workflowType === undefined ? [] : [`processes @> ${bind(JSON.stringify([{ workflowType }]))}`]),
    ...text.split(/\s+/).map((word) => `strpos(${WORDS}, lower(${bind(word)})) > 0`),
  ],
  ordering: (sort) => ({ time: 'created_at', isNewestFirst: sort === 'newest' }),
};

export async function countProposals(sql: Sql, asking: Asking, cap: number): Promise<number> {
  if (!asking.actor.supervises) return 0;
  const rows = await runQuery(
    sql,
    (bind) =>
      `SELECT FROM ${PROPOSALS.from} WHERE ${PROPOSALS.conditions(asking, bind).join(' AND ')} LIMIT ${bind(cap)}`,
  );
  return rows.length;
}

export const processNamesOf = ({ processes }: OperationRow): string =>
  distinct(processes.map(({ name }) => name)).join(', ');

export function inboxItemOf(row: OperationRow): InboxItem {
  return {
    kind: 'operation',
    key: inboxKeyOf(row.id),
    operation: { id: row.id, type: planOf(row).action.type, total: row.total },
    name: row.proposer_name,
    message: row.reason,
    elementId: '',
    workflowId: '',
    workflowType: row.processes[0]?.workflowType ?? '',
    processName: processNamesOf(row),
    title: null,
    columns: [],
    createdAt: row.proposed_at.toISOString(),
    priority: NORMAL_PRIORITY,
    dueAt: null,
    followUpAt: null,
    assignee: null,
    delegatedBy: null,
    groups: [],
    revision: 1,
    answers: [],
    ending: null,
  };
}
