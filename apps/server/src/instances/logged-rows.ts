import type { Event, Identity } from '@millrace/engine';
import type { Columns, RowOf } from '../database/table.ts';
import { TASK_RECORD_COLUMNS, taskRecordOf } from '../inbox/task-rows.ts';
import { encode } from '../storage/codec.ts';
import { waitKey } from '../storage/keys.ts';
import type { InstanceRef } from './derived-rows.ts';

// Rows that follow from events rather than from the state, and so outlive what they are about. A later event with the
// same key replaces a row, except for the columns in which it has null.

export type LoggedRow = RowOf<Columns> & { key: string };

export interface LoggedTable {
  name: string;
  columns: Columns;
  /** Nothing for an event of another kind. */
  rowOf(instance: InstanceRef, identity: Identity, event: Event, at: number): LoggedRow | undefined;
}

const COMMON = {
  key: 'bigint',
  namespace_id: 'integer',
  workflow_id: 'text',
  workflow_type: 'text',
  element_id: 'text',
  created_at: 'timestamptz',
} as const;

const common = (
  instance: InstanceRef,
  identity: Identity,
  event: { serial?: number; elementId: string },
): LoggedRow => ({
  key: waitKey(instance.key, event.serial ?? 0),
  namespace_id: instance.namespaceId,
  workflow_id: identity.workflowId,
  workflow_type: identity.definition.processId,
  element_id: event.elementId,
});

export const LOGGED_TABLES: LoggedTable[] = [
  {
    name: 'effect',
    columns: {
      ...COMMON,
      operation_key: 'text',
      compensates: 'text',
      role: 'text',
      state: 'text',
      updated_at: 'timestamptz',
      receipt: 'bytea',
    },
    rowOf(instance, identity, event, at) {
      if (event.type !== 'EffectChanged' && event.type !== 'EffectMoved') return undefined;
      const { operationKey, compensates = null, role, state, since } = event;
      const receipt = event.type === 'EffectChanged' ? event.receipt : undefined;
      return {
        ...common(instance, identity, event),
        created_at: since,
        operation_key: operationKey,
        compensates,
        role,
        state,
        updated_at: at,
        receipt: receipt === undefined ? null : encode('value', receipt),
      };
    },
  },
  {
    name: 'notice',
    columns: { ...COMMON, owner: 'text', reason: 'text', body: 'bytea' },
    rowOf(instance, identity, event, at) {
      if (event.type !== 'OwnerNotified') return undefined;
      const { owner, reason, message, effects = [] } = event;
      return {
        ...common(instance, identity, event),
        created_at: at,
        owner,
        reason,
        body: encode('value', { message, effects }),
      };
    },
  },
  {
    name: 'task_record',
    columns: { ...COMMON, ...TASK_RECORD_COLUMNS },
    rowOf(instance, identity, event, at) {
      const own = taskRecordOf(identity, event, at);
      return own && 'serial' in event ? { ...common(instance, identity, event), ...own } : undefined;
    },
  },
];

/** The rows that some events of one instance lead to. */
export class LoggedRows {
  /** By `table key`. */
  readonly rows = new Map<string, { table: LoggedTable; row: LoggedRow }>();

  add(instance: InstanceRef, identity: Identity, events: Event[], at: number): void {
    for (const event of events) {
      if (event.type === 'InstanceReset') this.dropCopiedItems();
      for (const table of LOGGED_TABLES) {
        const row = table.rowOf(instance, identity, event, at);
        if (!row) continue;
        const name = `${table.name} ${row.key}`;
        for (const [column, value] of Object.entries(this.rows.get(name)?.row ?? {})) row[column] ??= value;
        this.rows.set(name, { table, row });
      }
    }
  }

  /** The old run has the rows of what was over before a reset. A second set would show each twice in an inbox. */
  private dropCopiedItems(): void {
    for (const [name, { table, row }] of this.rows) {
      if (table.name === 'notice' || (table.name === 'task_record' && row.ended_at != null)) this.rows.delete(name);
    }
  }
}
