import type { FoundWorkflow, Status } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import { MAX_SERIAL } from '@millrace/engine';
import { isIn } from '../database/citus/each-partition.ts';
import { runQuery } from '../database/query.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { Models } from '../deployments/models.ts';
import { decodeLabel } from '../inbox/case-label.ts';
import { stepName } from '../inbox/step-names.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct, groupBy } from '../support/collections.ts';

export interface FoundRow {
  key: string;
  workflow_id: string;
  workflow_type: string;
  process_version: number;
  definition_key: string;
  task_queue: string;
  status: Status;
  outcome: FoundWorkflow['outcome'];
  parked: boolean;
  started_at: Date;
  closed_at: Date | null;
  label: Buffer | null;
  active: string[] | null;
  attributes: FoundWorkflow['searchAttributes'] | null;
}

const rowsWhere = (isHere: string, keys: string): string => `
  SELECT instance.key, workflow_id, workflow_type, process_version, definition_key, task_queue, status, outcome, parked,
    started_at, closed_at, label,
    CASE WHEN status = 'running' THEN ARRAY(
      SELECT DISTINCT element_id FROM active_element
      WHERE ${isHere} AND key BETWEEN instance.key AND instance.key + ${MAX_SERIAL} ORDER BY 1
    ) END AS active,
    (SELECT json_object_agg(name, coalesce(to_json(text), to_json(number), to_json(flag)))
     FROM search_attribute WHERE ${isHere} AND key = instance.key) AS attributes
  FROM instance WHERE ${isHere} AND key = ANY(${keys}::bigint[])`;

const NAMES = statement<{ key: string; name: string | null }>(
  'SELECT key, name FROM definition WHERE key = ANY($1::bigint[])',
);

/** In the order of `keys`. */
export async function foundRows(sql: Sql, keys: string[]): Promise<FoundRow[]> {
  const parts = sql.isDistributed ? groupBy(keys, (key) => isIn(splitKey(key).partition)) : new Map([['true', keys]]);
  const lists = [...parts].map(([isHere, some]) => runQuery<FoundRow>(sql, (bind) => rowsWhere(isHere, bind(some))));
  const byKey = new Map((await Promise.all(lists)).flat().map((row) => [row.key, row]));
  return keys.flatMap((key) => byKey.get(key) ?? []);
}

/** Gives what turns each of these rows into an item of the list. Steps have the names of their own version. */
export async function foundWorkflows(
  sql: Sql,
  models: Models,
  rows: FoundRow[],
): Promise<(row: FoundRow) => FoundWorkflow> {
  const definitions = distinct(rows.map((row) => row.definition_key));
  const names = new Map((await sql.runFor(definitions, NAMES, definitions)).map(({ key, name }) => [key, name]));
  const processes = new Map<string, Process>();
  for (const { definition_key: key, workflow_type: processId, active } of rows) {
    if (active?.length && !processes.has(key)) processes.set(key, await models.process(sql, { key, processId }));
  }
  return (row) => {
    const process = processes.get(row.definition_key);
    return {
      workflowId: row.workflow_id,
      executionId: row.key,
      workflowType: row.workflow_type,
      version: row.process_version,
      taskQueue: row.task_queue,
      status: row.status,
      outcome: row.outcome,
      parked: row.parked,
      startTime: row.started_at.toISOString(),
      closeTime: row.closed_at?.toISOString() ?? null,
      processName: names.get(row.definition_key) ?? null,
      title: decodeLabel(row.label).title ?? null,
      activeElements: (row.active ?? []).map((id) => ({ id, name: process ? stepName(process, id) : id })),
      searchAttributes: row.attributes ?? {},
    };
  };
}
