import type { FoundWorkflow, Status } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import { MAX_SERIAL } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import type { Models } from '../deployments/models.ts';
import { decodeLabel } from '../inbox/case-label.ts';
import { stepName } from '../inbox/step-names.ts';

export interface FoundRow {
  key: string;
  workflow_id: string;
  workflow_type: string;
  process_name: string | null;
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

export const FOUND_COLUMNS = `
  instance.key, workflow_id, workflow_type, process_version, definition_key, task_queue, status, outcome, parked,
  started_at, closed_at, label, (SELECT name FROM definition WHERE key = definition_key) AS process_name,
  CASE WHEN status = 'running' THEN ARRAY(
    SELECT DISTINCT element_id FROM active_element
    WHERE key BETWEEN instance.key AND instance.key + ${MAX_SERIAL} ORDER BY 1
  ) END AS active,
  (SELECT json_object_agg(name, coalesce(to_json(text), to_json(number), to_json(flag)))
   FROM search_attribute WHERE key = instance.key) AS attributes`;

/** Gives what turns each of these rows into an item of the list. Steps have the names of their own version. */
export async function foundWorkflows(
  sql: Sql,
  models: Models,
  rows: FoundRow[],
): Promise<(row: FoundRow) => FoundWorkflow> {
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
      processName: row.process_name,
      title: decodeLabel(row.label).title ?? null,
      activeElements: (row.active ?? []).map((id) => ({ id, name: process ? stepName(process, id) : id })),
      searchAttributes: row.attributes ?? {},
    };
  };
}
