import type { InstanceWait } from '@millrace/api';
import { activationOf, type Activation, type InstanceState, type Wait } from '@millrace/engine';
import { waitKey } from '../storage/keys.ts';
import { groupBy } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { Replay } from './replay.ts';

const timeOf = (at: number | undefined): string | undefined => (at === undefined ? undefined : toRfc3339(at));

function retryTime(state: InstanceState, { serial, activation }: Wait): number | undefined {
  const siblings = activationOf(state, activation).waits.map((other) => state.waits[other]);
  return siblings.flatMap((one) =>
    one?.kind === 'timer' && one.of === serial && one.purpose === 'backOff' ? one.dueAt : [],
  )[0];
}

/** A timer that serves a job, a task or an incident is part of that, and no wait of its own. */
export const isShown = (wait: Wait): boolean => wait.kind !== 'timer' || wait.of === undefined;

export function waitView(executionId: string, replay: Replay, wait: Wait): InstanceWait {
  const { state } = replay;
  const common = {
    key: waitKey(executionId, wait.serial),
    elementId: wait.elementId,
    ...replay.iterationOf(state.activations[wait.activation]),
    since: toRfc3339(wait.since),
  };
  switch (wait.kind) {
    case 'incident':
      return { ...common, kind: 'incident', code: wait.code, message: wait.message, owner: wait.owner };
    case 'job': {
      const { jobType, status, attempt, operationKey } = wait;
      const retryAt = timeOf(retryTime(state, wait));
      return { ...common, kind: 'job', jobType, status, attempt, operationKey, retryAt };
    }
    case 'task': {
      const candidates = [...(wait.candidateUsers ?? []), ...(wait.candidateGroups ?? [])];
      return { ...common, kind: 'task', assignee: wait.assignee, candidates, dueAt: timeOf(wait.dueAt) };
    }
    case 'timer':
      return { ...common, kind: wait.purpose ? 'deadline' : 'timer', dueAt: toRfc3339(wait.dueAt) };
    case 'subscription':
      return wait.channel === 'signal'
        ? { ...common, kind: 'signal', name: wait.name }
        : { ...common, kind: 'message', name: wait.name, correlationKey: wait.correlationKey };
    case 'condition':
      return { ...common, kind: 'condition' };
    case 'child':
      return { ...common, kind: 'child', workflowId: wait.workflowId };
    case 'question':
      return { ...common, kind: 'caller', code: wait.thrown.code };
  }
}

/** The gateways of a scope at which tokens wait for others. */
export function joinsIn(replay: Replay, scope: Activation): InstanceWait[] {
  const { flows, nodes } = replay.process;
  const filled = Object.keys(scope.tokens ?? {});
  return [...groupBy(filled, (flowId) => nodes.get(flows.get(flowId)?.targetId ?? ''))].flatMap(([node, arrived]) => {
    if (node?.kind !== 'parallelGateway' && node?.kind !== 'inclusiveGateway') return [];
    const missing = node.incoming.map(({ id }) => id).filter((id) => !arrived.includes(id));
    return missing.length > 0 ? { kind: 'join', elementId: node.id, ...replay.iterationOf(scope), missing } : [];
  });
}
