import type { FlowNode, JobDefinition, RetryPolicy } from '@millrace/bpmn';
import type { Activation } from '../state/activation.ts';
import { lineage } from '../state/instance.ts';
import type { Position } from '../state/position.ts';
import { isEmpty } from '../state/records.ts';
import type { JobWait } from '../state/waits.ts';
import { Evaluator } from './expressions.ts';
import { operationKeyOf } from './operation-key.ts';
import type { Run } from './run.ts';

export function createJob(run: Run, activation: Activation, definition: JobDefinition, position?: Position): void {
  const evaluator = new Evaluator(run, activation);
  const jobType = evaluator.name(definition.type, `the job type of "${activation.elementId}"`);
  const maxAttempts = evaluator.count(definition.retry.maxAttempts, `the retries of "${activation.elementId}"`, 0);
  const compensates = lineage(run.state, activation).find(({ restores }) => restores)?.restores?.operationKey;
  run.emit({
    type: 'JobCreated',
    ...run.newWait(activation),
    jobType,
    operationKey: operationKeyOf(run.state, activation, position && `${position.stage}/${position.index}`),
    maxAttempts: Math.max(1, maxAttempts),
    ...(!isEmpty(definition.headers) && { headers: definition.headers }),
    ...(compensates !== undefined && { compensates }),
    ...(position && { position }),
  });
}

export function definitionOf(node: FlowNode, { position }: JobWait): JobDefinition | undefined {
  if (!position) return node.kind === 'jobTask' ? node.job : undefined;
  const index = position.index ?? 0;
  if (position.stage === 'startListeners') return node.startListeners[index];
  if (position.stage === 'endListeners') return node.endListeners[index];
  const result = 'results' in node ? node.results[index] : undefined;
  return result?.kind === 'message' ? result.job : undefined;
}

/** The wait after a job's nth failure. Jitter comes from the operation key, so deciding stays repeatable. */
export function backOffMs(policy: RetryPolicy, job: JobWait, failures: number): number {
  if (policy.initialIntervalMs === 0) return 0;
  const ceiling = Math.min(policy.maxIntervalMs, policy.initialIntervalMs * policy.coefficient ** (failures - 1));
  if (policy.jitter === 'none') return Math.round(ceiling);
  const GOLDEN_RATIO = 0.618_033_988_75;
  const fraction = (Number.parseInt(job.operationKey.slice(0, 8), 16) / 2 ** 32 + job.attempt * GOLDEN_RATIO) % 1;
  return Math.ceil(ceiling * fraction);
}
