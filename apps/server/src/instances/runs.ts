import { workflowName } from '../access/namespace.ts';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import { isKey } from '../storage/keys.ts';

export interface WorkflowRef {
  namespaceId: number;
  workflowId: string;
}

/** One instance of a workflow: its latest, unless `executionId` names another. */
export interface RunRef extends WorkflowRef {
  executionId?: string;
}

export interface Run {
  key: string;
  status: string;
  version: number;
}

const LATEST_RUNS = statement<Run & WorkflowRef>(`
  SELECT wanted.namespace_id AS "namespaceId", wanted.workflow_id AS "workflowId", latest.*
  FROM unnest($2::integer[], $3::text[]) wanted (namespace_id, workflow_id), LATERAL (
    SELECT key, status, version FROM instance
    WHERE partition = $1 AND namespace_id = wanted.namespace_id AND workflow_id = wanted.workflow_id
    ORDER BY run DESC LIMIT 1
  ) latest`);

const BY_KEY = statement<Run & WorkflowRef>(`
  SELECT key, status, version, namespace_id AS "namespaceId", workflow_id AS "workflowId"
  FROM instance WHERE partition = $1 AND key = ANY($2::bigint[])`);

/** By `workflowName`. */
export async function latestRuns(sql: Sql, partition: number, wanted: WorkflowRef[]): Promise<Map<string, Run>> {
  const namespaceIds = wanted.map(({ namespaceId }) => namespaceId);
  const workflowIds = wanted.map(({ workflowId }) => workflowId);
  const arrays = [binaryArray('integer', namespaceIds), binaryArray('text', workflowIds)];
  const rows = await sql.runFor(wanted, LATEST_RUNS, partition, ...arrays);
  return new Map(rows.map((row) => [workflowName(row.namespaceId, row.workflowId), row]));
}

/** In the order of `wanted`. */
export async function findRuns(sql: Sql, partition: number, wanted: RunRef[]): Promise<(Run | undefined)[]> {
  const keys = wanted.flatMap(({ executionId = '' }) => (isKey(executionId) ? [executionId] : []));
  const unnamed = wanted.filter(({ executionId }) => executionId === undefined);
  const [named, latest] = await Promise.all([
    sql.runFor(keys, BY_KEY, partition, keys),
    latestRuns(sql, partition, unnamed),
  ]);
  return wanted.map(({ namespaceId, workflowId, executionId }) =>
    executionId === undefined
      ? latest.get(workflowName(namespaceId, workflowId))
      : named.find(
          (run) => run.key === executionId && run.namespaceId === namespaceId && run.workflowId === workflowId,
        ),
  );
}
