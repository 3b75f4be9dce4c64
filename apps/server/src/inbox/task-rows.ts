import type { Event, EventOf, FormRef, Identity, InstanceState, TaskWait } from '@millrace/engine';
import { storable } from '../database/storable.ts';
import type { RowOf } from '../database/table.ts';
import { encode } from '../storage/codec.ts';
import { candidateTags, userTags } from './audience.ts';
import { encodeLabel, wordsOf, type Label } from './case-label.ts';

// A task has a row in `task` while it is open, and one in `task_record` for good.

export const NORMAL_PRIORITY = 50;

/** All that a list shows of an open task, besides its columns, so that it need not load the instance. */
export interface TaskLabel extends Label {
  name: string;
  workflowId: string;
  form?: FormRef;
}

export type TaskEnding = Pick<EventOf<'TaskCompleted'>, 'by' | 'revision' | 'variables'>;

export const TASK_COLUMNS = {
  revision: 'integer',
  workflow_type: 'text',
  definition_key: 'bigint',
  priority: 'integer',
  due_at: 'timestamptz',
  follow_up_at: 'timestamptz',
  assignee: 'text',
  delegated_by: 'text',
  candidates: 'jsonb',
  barred: 'jsonb',
  words: 'text',
  label: 'bytea',
} as const;

const nameOrNull = (name: string | undefined): string | null => (name === undefined ? null : storable(name));

export function taskRow(task: TaskWait, { identity }: InstanceState): RowOf<typeof TASK_COLUMNS> {
  const { workflowId, definition } = identity;
  const { name, title, columns, form } = task;
  return {
    revision: task.revision,
    workflow_type: definition.processId,
    definition_key: definition.key,
    priority: task.priority ?? NORMAL_PRIORITY,
    due_at: task.dueAt ?? null,
    follow_up_at: task.followUpAt ?? null,
    assignee: nameOrNull(task.assignee),
    delegated_by: nameOrNull(task.delegatedBy?.id),
    candidates: candidateTags(task),
    barred: userTags(...(task.excluded ?? [])),
    words: wordsOf({ title, columns }, name, workflowId),
    label: encode('value', { name, workflowId, title, columns, form } satisfies TaskLabel),
  };
}

export const TASK_RECORD_COLUMNS = {
  definition_key: 'bigint',
  name: 'text',
  form: 'bytea',
  label: 'bytea',
  words: 'text',
  candidates: 'jsonb',
  barred: 'jsonb',
  holders: 'jsonb',
  ended_at: 'timestamptz',
  done_by: 'text',
  done_for: 'text',
  ending: 'bytea',
} as const;

type RecordChange = Partial<RowOf<typeof TASK_RECORD_COLUMNS & { created_at: 'timestamptz' }>>;

/** The columns of `task_record` that an event sets. */
export function taskRecordOf({ definition, workflowId }: Identity, event: Event, at: number): RecordChange | undefined {
  switch (event.type) {
    case 'TaskCreated':
      return {
        created_at: at,
        definition_key: definition.key,
        name: storable(event.name),
        form: event.form ? encode('value', event.form) : null,
        label: encodeLabel(event),
        words: wordsOf(event, workflowId),
        candidates: candidateTags(event),
        barred: userTags(...(event.excluded ?? [])),
        holders: userTags(event.assignee),
      };
    case 'TaskMoved':
      // A null column would leave the earlier form in place.
      return { definition_key: definition.key, name: storable(event.name), form: encode('value', event.form ?? null) };
    case 'TaskRelabeled':
      return { label: encodeLabel(event), words: wordsOf(event, workflowId) };
    case 'TaskRestricted':
      return {
        barred: userTags(...event.excluded),
        ...(event.candidateGroups && { candidates: candidateTags(event) }),
      };
    case 'TaskAssigned':
      return { holders: userTags(event.assignee, event.delegatedBy?.id) };
    case 'TaskCompleted': {
      const { by, revision, variables } = event;
      const ending = encode('value', { by, revision, variables } satisfies TaskEnding);
      return { ended_at: at, done_by: by?.id ?? null, done_for: by?.for?.id ?? null, ending };
    }
    case 'TaskCanceled':
      return { ended_at: at };
    default:
      return undefined;
  }
}
