import type { Workflow } from '@millrace/api';
import { activeElements, openWaits, outcomeOf, PartsNeeded, rootVariables, type InstanceState } from '@millrace/engine';
import { latestEffects } from '../ledger/effect-view.ts';
import { waitKey } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';

export interface WorkflowView {
  workflow: Workflow;
  /** About its size. */
  bytes: number;
}

function workflowOf(executionId: string, state: InstanceState): Workflow {
  const { workflowId, definition, taskQueue, caller } = state.identity;
  const incidents = openWaits(state, 'incident').map(({ serial, elementId, code, message, owner }) => ({
    key: waitKey(executionId, serial),
    elementId,
    code,
    message,
    owner,
  }));
  return {
    workflowId,
    executionId,
    workflowType: definition.processId,
    version: definition.version,
    taskQueue,
    status: state.status,
    outcome: outcomeOf(state),
    parked: incidents.length > 0,
    startTime: toRfc3339(state.startedAt),
    closeTime: state.status === 'running' ? null : toRfc3339(state.clock),
    variables: rootVariables(state),
    active: activeElements(state),
    incidents,
    effects: latestEffects(state),
    cancelRequested: state.ending !== undefined,
    suspended: null,
    hindrances: [],
    parent: caller ? { workflowId: caller.workflowId, executionId: caller.instanceKey } : null,
  };
}

export const viewOf = (executionId: string, state: InstanceState): WorkflowView => ({
  workflow: workflowOf(executionId, state),
  bytes: state.variableBytes,
});

/** Nothing if parts of the state would have to be read first. */
export function viewIfWhole(executionId: string, state: InstanceState): WorkflowView | undefined {
  try {
    return viewOf(executionId, state);
  } catch (error) {
    if (error instanceof PartsNeeded) return undefined;
    throw error;
  }
}
