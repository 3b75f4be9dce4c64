import type { InboxSelection, InboxSort } from '@millrace/api';
import type { Actor } from '@millrace/engine';
import type { Namespace } from '../../access/namespace.ts';
import type { Bind } from '../../database/query.ts';
import { ApiError } from '../../http/api-error.ts';
import { toRfc3339 } from '../../time/clock.ts';
import { groupTagsOf, tasksWhere } from '../audience.ts';
import { holdingWords } from '../case-label.ts';
import type { Ordering } from './ordering.ts';

export interface Asking {
  namespace: Namespace;
  actor: Actor;
  selection: InboxSelection;
  now: number;
}

/** One view as SQL. The table that it lists is called `item`. */
export interface View {
  columns: string;
  from: string;
  conditions(asking: Asking, bind: Bind): string[];
  ordering(sort: InboxSort | undefined): Ordering;
}

const HOUR_MS = 3_600_000;

function common({ namespace, selection }: Asking, bind: Bind, typeColumn: string): string[] {
  return [
    `item.namespace_id = ${bind(namespace.id)}`,
    `item.partition = ANY(${bind(namespace.partitions)})`,
    ...(selection.workflowType === undefined ? [] : [`${typeColumn} = ${bind(selection.workflowType)}`]),
  ];
}

function whose({ actor, selection: { view } }: Asking, bind: Bind): string[] {
  if (view === 'mine') return [tasksWhere.heldBy(actor, bind)];
  if (view === 'groups') return [tasksWhere.offeredTo(actor, bind)];
  if (actor.supervises) return [];
  throw new ApiError(403, 'FORBIDDEN', 'Only operators and administrators see all tasks. Choose another view.');
}

function urgency({ selection: { minPriority, dueWithinHours, followUp }, now }: Asking, bind: Bind): string[] {
  return [
    minPriority === undefined ? [] : `priority >= ${bind(minPriority)}`,
    dueWithinHours === undefined ? [] : `due_at <= ${bind(toRfc3339(now + dueWithinHours * HOUR_MS))}`,
    followUp === undefined ? [] : `follow_up_at ${followUp === 'later' ? '>' : '<='} ${bind(toRfc3339(now))}`,
  ].flat();
}

const TASK_RANKS: Partial<Record<InboxSort, Ordering['rank']>> = {
  priority: { text: '-priority', type: 'integer' },
  due: { text: "coalesce(due_at, 'infinity')", type: 'timestamptz' },
  followUp: { text: "coalesce(follow_up_at, 'infinity')", type: 'timestamptz' },
};

export const OPEN_TASKS: View = {
  columns: 'item.*',
  from: 'task item',
  conditions: (asking, bind) => [
    ...common(asking, bind, 'workflow_type'),
    ...urgency(asking, bind),
    ...whose(asking, bind),
    ...holdingWords('words', asking.selection.text, bind),
  ],
  ordering: (sort = 'priority') => ({ rank: TASK_RANKS[sort], time: 'created_at', isNewestFirst: sort === 'newest' }),
};

export const INCIDENTS: View = {
  columns: 'item.*, i.workflow_id, i.workflow_type, i.definition_key, i.label',
  // An instance's key is that of its incident without the serial.
  from: 'incident item JOIN instance i ON i.key = item.key >> 17 << 17 AND i.partition = item.partition',
  conditions: (asking, bind) => [
    ...common(asking, bind, 'i.workflow_type'),
    ...(asking.actor.supervises ? [] : [`owner_tag = ANY(${bind(groupTagsOf(asking.actor))})`]),
    ...holdingWords("concat_ws(' ', i.words, lower(i.workflow_id), lower(element_id))", asking.selection.text, bind),
  ],
  ordering: (sort) => ({ time: 'created_at', isNewestFirst: sort === 'newest' }),
};

export const DONE_TASKS: View = {
  columns: 'item.*',
  from: 'task_record item',
  conditions: (asking, bind) => [
    ...common(asking, bind, 'workflow_type'),
    `(done_by = ${bind(asking.actor.id)} OR done_for = ${bind(asking.actor.id)})`,
    ...holdingWords("words || ' ' || lower(name)", asking.selection.text, bind),
  ],
  ordering: (sort) => ({ time: 'ended_at', isNewestFirst: sort !== 'oldest' }),
};
