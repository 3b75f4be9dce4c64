import { activeElementOf, isParked, outcomeOf, type InstanceState, type Wait, type WaitOf } from '@millrace/engine';
import type { Columns, RowOf } from '../database/table.ts';
import { targetTimeOf } from '../figures/target.ts';
import { groupTag } from '../inbox/audience.ts';
import { caseColumns } from '../inbox/case-label.ts';
import { TASK_COLUMNS, taskRow } from '../inbox/task-rows.ts';
import { causeOf } from '../incidents/cause.ts';
import { mailboxOf } from '../messages/mailbox-id.ts';
import { encode } from '../storage/codec.ts';
import { waitKey } from '../storage/keys.ts';
import { looseKey, looseName } from '../support/likeness.ts';

// The rows that follow from an instance's state. The write path stores them, and `verify` compares them.

export interface InstanceRef {
  key: string;
  namespaceId: number;
}

export const INSTANCE_COLUMNS = {
  key: 'bigint',
  namespace_id: 'integer',
  workflow_id: 'text',
  run: 'integer',
  workflow_type: 'text',
  process_version: 'integer',
  definition_key: 'bigint',
  task_queue: 'text',
  status: 'text',
  outcome: 'text',
  parked: 'boolean',
  replaced: 'boolean',
  started_at: 'timestamptz',
  closed_at: 'timestamptz',
  target_at: 'timestamptz',
  started_by: 'text',
  label: 'bytea',
  words: 'text',
  version: 'integer',
} as const;

export function instanceRow({ key, namespaceId }: InstanceRef, state: InstanceState): RowOf<typeof INSTANCE_COLUMNS> {
  const { workflowId, run, definition, taskQueue } = state.identity;
  return {
    key,
    namespace_id: namespaceId,
    workflow_id: workflowId,
    run,
    workflow_type: definition.processId,
    process_version: definition.version,
    definition_key: definition.key,
    task_queue: taskQueue,
    status: state.status,
    outcome: outcomeOf(state),
    parked: isParked(state),
    replaced: state.replaced ?? false,
    started_at: state.startedAt,
    closed_at: state.status === 'running' ? null : state.clock,
    target_at: targetTimeOf(state),
    ...caseColumns(state),
    version: state.events,
  };
}

export interface WaitTable {
  /** Also the name of the table. */
  kind: Wait['kind'];
  columns: Columns;
  /** Nothing for a wait of another kind. */
  rowOf(instance: InstanceRef, state: InstanceState, wait: Wait): RowOf<Columns> | undefined;
}

function waitTable<Kind extends Wait['kind'], Own extends Columns>(
  kind: Kind,
  columns: Own,
  ownValues: (wait: WaitOf<Kind>, state: InstanceState, instance: InstanceRef) => RowOf<Own>,
): WaitTable {
  return {
    kind,
    columns: {
      key: 'bigint',
      namespace_id: 'integer',
      element_id: 'text',
      active_element: 'text',
      created_at: 'timestamptz',
      ...columns,
    },
    rowOf(instance, state, wait) {
      if (wait.kind !== kind) return undefined;
      return {
        key: waitKey(instance.key, wait.serial),
        namespace_id: instance.namespaceId,
        element_id: wait.elementId,
        active_element: activeElementOf(state, wait) ?? null,
        created_at: wait.since,
        ...ownValues(wait as WaitOf<Kind>, state, instance),
      };
    },
  };
}

export const WAIT_TABLES: WaitTable[] = [
  waitTable(
    'job',
    {
      process_id: 'text',
      task_queue: 'text',
      type: 'text',
      status: 'text',
      attempt: 'integer',
      priority: 'integer',
      tracked: 'boolean',
      heartbeat_ms: 'bigint',
    },
    (job, { identity }) => ({
      process_id: identity.definition.processId,
      task_queue: identity.taskQueue,
      type: job.jobType,
      status: job.interrupted ? 'interrupted' : job.status,
      attempt: job.attempt,
      priority: job.priority ?? 0,
      tracked: job.tracked ?? false,
      heartbeat_ms: job.heartbeatMs?.toString() ?? null,
    }),
  ),
  waitTable('task', TASK_COLUMNS, taskRow),
  waitTable(
    'incident',
    { process_id: 'text', code: 'text', cause: 'text', owner: 'text', owner_tag: 'text', message: 'bytea' },
    (incident, { identity: { definition, workflowId } }) => ({
      process_id: definition.processId,
      code: incident.code,
      cause: causeOf(definition.processId, workflowId, incident),
      owner: incident.owner,
      owner_tag: groupTag(incident.owner),
      message: encode('value', incident.message),
    }),
  ),
  waitTable('timer', { due_at: 'timestamptz' }, ({ dueAt }) => ({ due_at: dueAt })),
  waitTable(
    'subscription',
    {
      mailbox: 'bigint',
      channel: 'text',
      name: 'text',
      correlation_key: 'text',
      process_id: 'text',
      repeats: 'boolean',
      loose_name: 'text',
      loose_key: 'text',
    },
    (subscription, { identity }, { namespaceId }) => ({
      mailbox: mailboxOf(namespaceId, subscription),
      channel: subscription.channel,
      name: subscription.name,
      correlation_key: subscription.correlationKey,
      process_id: identity.definition.processId,
      repeats: subscription.repeats,
      loose_name: looseName(subscription.name),
      loose_key: looseKey(subscription.correlationKey),
    }),
  ),
  // Only a search by `activeElement` reads these.
  ...(['child', 'condition', 'question'] as const).map((kind) => waitTable(kind, {}, () => ({}))),
];
