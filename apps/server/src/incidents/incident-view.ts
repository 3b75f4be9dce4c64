import type { Incident } from '@millrace/api';
import { effectOf, visibleVariables, type IncidentWait, type InstanceState } from '@millrace/engine';
import { waitView } from '../instances/wait-view.ts';
import { effectSummary, latestEffects } from '../ledger/effect-view.ts';
import { waitKey } from '../storage/keys.ts';
import { causeOf } from './cause.ts';

function jobBehind(executionId: string, state: InstanceState, { activation, retry }: IncidentWait): Incident['job'] {
  const waits = retry.stage === 'job' ? (state.activations[activation]?.waits ?? []) : [];
  const job = waits.map((serial) => state.waits[serial]).find((wait) => wait?.kind === 'job');
  if (!job) return null;
  const { serial, jobType: type, attempt, operationKey } = job;
  return { key: waitKey(executionId, serial), type, attempts: attempt - 1, operationKey };
}

/** An incident with what its owner needs in order to decide. */
export function incidentView(executionId: string, state: InstanceState, incident: IncidentWait): Incident {
  const { code, message, owner, errorType = null, reminders = 0, effect } = incident;
  return {
    ...waitView(executionId, state, incident),
    code,
    cause: causeOf(state.identity.definition.processId, state.identity.workflowId, incident),
    message,
    owner,
    errorType,
    reminders,
    job: jobBehind(executionId, state, incident),
    effect: effect === undefined ? null : effectSummary(effectOf(state, effect)),
    effects: latestEffects(state),
    variables: visibleVariables(state, incident.activation),
  };
}
