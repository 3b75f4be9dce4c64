import type { FlowNode, JobDefinition, RetryPolicy } from '@millrace/bpmn';
import type { Run } from '../run/run.ts';
import { must } from '../state/records.ts';
import type { JobWait } from '../state/waits.ts';

export function findDefinition(node: FlowNode, { position }: JobWait): JobDefinition | undefined {
  if (!position) return node.kind === 'jobTask' ? node.job : undefined;
  const index = position.index ?? 0;
  if (position.stage === 'startListeners') return node.startListeners[index];
  if (position.stage === 'endListeners') return node.endListeners[index];
  const result = 'results' in node ? node.results[index] : undefined;
  return result?.kind === 'message' ? result.job : undefined;
}

export const definitionOf = (run: Run, job: JobWait): JobDefinition =>
  must(findDefinition(run.node(job.elementId), job), 'definition of the job');

/** The wait after a job's nth failure. Jitter comes from the operation key, so deciding stays repeatable. */
export function backOffMs(policy: RetryPolicy, job: JobWait, failures: number): number {
  if (policy.initialIntervalMs === 0) return 0;
  const ceiling = Math.min(policy.maxIntervalMs, policy.initialIntervalMs * policy.coefficient ** (failures - 1));
  if (policy.jitter === 'none') return Math.round(ceiling);
  const GOLDEN_RATIO = 0.618_033_988_75;
  const fraction = (Number.parseInt(job.operationKey.slice(0, 8), 16) / 2 ** 32 + failures * GOLDEN_RATIO) % 1;
  return Math.ceil(ceiling * fraction);
}
