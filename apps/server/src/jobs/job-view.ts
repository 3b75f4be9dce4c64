import type { OpenJob } from '@millrace/api';
import { visibleVariables, type InstanceState, type JobWait } from '@millrace/engine';
import { waitKey } from '../storage/keys.ts';

export type JobView = Omit<OpenJob, 'state' | 'worker' | 'createdAt'>;

export function jobView(executionId: string, state: InstanceState, job: JobWait): JobView {
  return {
    key: waitKey(executionId, job.serial),
    type: job.jobType,
    attempt: job.attempt,
    operationKey: job.operationKey,
    workflowId: state.identity.workflowId,
    workflowType: state.identity.definition.processId,
    executionId,
    elementId: job.elementId,
    variables: visibleVariables(state, job.activation),
    headers: job.headers ?? {},
    compensates: job.compensates ?? null,
    ...(job.inDoubt && { inDoubt: true }),
  };
}
