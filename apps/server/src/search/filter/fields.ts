import { EFFECT_STATES, STATUSES } from '@millrace/api';
import { isSuspended } from '../../releases/suspension.sql.ts';
import { BOOLEAN, DURATION, KEY, oneOf, TEXT, TIME, WHOLE_NUMBER, type ValueType } from './values.ts';

/** A table in which an instance has any number of rows, each with a `key` that lies among the instance's. */
export interface Rows {
  table: string;
  /** Which of its rows count. */
  only?: string;
}

export interface Field {
  type: ValueType;
  /** On the table `instance`, whose index `instance_started` must hold what it reads; or on `rows`. */
  sql: string;
  /** Present if the field is a list. */
  rows?: Rows;
  /** For a field that is worked out: when it has each of its values. `NOW` stands for the present. */
  cases?: Record<string, string>;
}

const own = (type: ValueType, column: string): Field => ({ type, sql: `instance.${column}` });
const list = (type: ValueType, table: string, sql: string, only?: string): Field => ({
  type,
  sql,
  rows: { table, only },
});

/** It is read from the incidents. To index `instance.parked` would make each parking write every index. */
export const PARKED: Field = { type: BOOLEAN, sql: 'instance.parked' };

const TARGET_CASES = {
  met: "instance.status = 'completed' AND instance.closed_at <= instance.target_at",
  missed: `instance.status <> 'running' AND instance.target_at IS NOT NULL
    AND (instance.status <> 'completed' OR instance.closed_at > instance.target_at)`,
  overdue: "instance.status = 'running' AND instance.target_at < NOW",
  pending: "instance.status = 'running' AND instance.target_at >= NOW",
};

const byCases = (cases: Record<string, string>): Field => ({
  type: oneOf(Object.keys(cases)),
  sql: `CASE ${Object.entries(cases)
    .map(([value, when]) => `WHEN ${when} THEN '${value}'`)
    .join(' ')} END`,
  cases,
});

/** A search attribute may have none of these names: see `RESERVED_ATTRIBUTE_NAMES`. */
export const FIELDS = new Map<string, Field>([
  ['workflowId', own(TEXT, 'workflow_id')],
  ['workflowType', own(TEXT, 'workflow_type')],
  ['version', own(WHOLE_NUMBER, 'process_version')],
  ['status', own(oneOf(STATUSES), 'status')],
  ['outcome', own(oneOf(['completed', 'compensated']), 'outcome')],
  ['parked', PARKED],
  ['suspended', { type: BOOLEAN, sql: isSuspended('instance') }],
  ['replaced', own(BOOLEAN, 'replaced')],
  ['activeElement', list(TEXT, 'active_element', 'element_id')],
  ['startTime', own(TIME, 'started_at')],
  ['closeTime', own(TIME, 'closed_at')],
  ['duration', { type: DURATION, sql: '(instance.closed_at - instance.started_at)' }],
  ['targetTime', own(TIME, 'target_at')],
  ['target', byCases(TARGET_CASES)],
  ['taskQueue', own(TEXT, 'task_queue')],
  ['executionId', own(KEY, 'key')],
  ['jobType', list(TEXT, 'job', 'type')],
  ['jobWaitingSince', list(TIME, 'job', 'created_at', "status = 'ready' AND lease_until IS NULL")],
  ['effectState', list(oneOf(EFFECT_STATES), 'effect', 'state')],
  ['incidentCode', list(TEXT, 'incident', 'code')],
  ['incidentCause', list(TEXT, 'incident', 'cause')],
  ['incidentElement', list(TEXT, 'incident', 'element_id')],
  ['incidentOwner', list(TEXT, 'incident', 'owner')],
  ['incidentTime', list(TIME, 'incident', 'created_at')],
]);
