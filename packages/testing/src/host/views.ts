import { activeElements, openWaits, rootVariables, visibleVariables, type Attempt, type Event } from '@millrace/engine';
import type { InstanceSummary, InstanceView, OpenWork } from '../scenario/scenario-host.ts';
import type { Instance, OpenWait } from './instances.ts';

export function summaryOf({ key, state: { identity } }: Instance): InstanceSummary {
  const { processId, version } = identity.definition;
  return { executionId: key, workflowId: identity.workflowId, workflowType: processId, version };
}

export const viewOf = ({ state }: Instance): InstanceView => ({
  status: state.status,
  variables: rootVariables(state),
  active: activeElements(state),
  incidents: openWaits(state, 'incident').map(({ elementId, message }) => ({ elementId, message })),
});

export const eventsOf = ({ history }: Instance): Event[] => history.flatMap(({ events }) => events);

export const workOf = ({ key, instance, wait }: OpenWait<'job' | 'task'>): OpenWork => ({
  kind: wait.kind,
  key,
  executionId: instance.key,
  elementId: wait.elementId,
  variables: visibleVariables(instance.state, wait.activation),
  onOffer: wait.kind === 'task' || wait.status === 'ready',
});

/** In memory, an attempt takes no time. */
export const answerTo = (
  { wait }: Pick<OpenWait<'job'>, 'wait'>,
  now: number,
): { serial: number; attempt: Attempt } => ({
  serial: wait.serial,
  attempt: { attempt: wait.attempt, worker: 'test', leasedAt: now },
});
