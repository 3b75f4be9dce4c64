import type { InstanceState, Wait } from '@millrace/engine';
import { waitKey } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';

export interface WaitView {
  key: string;
  workflowId: string;
  workflowType: string;
  executionId: string;
  elementId: string;
  createdAt: string;
}

export const waitView = (executionId: string, { identity }: InstanceState, wait: Wait): WaitView => ({
  key: waitKey(executionId, wait.serial),
  workflowId: identity.workflowId,
  workflowType: identity.definition.processId,
  executionId,
  elementId: wait.elementId,
  createdAt: toRfc3339(wait.since),
});
