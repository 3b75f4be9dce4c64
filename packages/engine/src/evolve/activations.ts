import type { Activation, Role } from '../state/activation.ts';
import { activationOf, type InstanceState } from '../state/instance.ts';
import { getOwn, remove, setOwn } from '../state/records.ts';
import { dropLoopParts, noteChildClosed, noteChildOpened } from './loops.ts';
import { dropVariables } from './variables.ts';

interface Opening {
  activation: number;
  elementId: string;
  scope: number;
  from?: string[];
}

export function addTokens(scope: Activation, flowId: string, change: number): void {
  const tokens = (scope.tokens ??= {});
  const count = (getOwn(tokens, flowId) ?? 0) + change;
  if (count > 0) setOwn(tokens, flowId, count);
  else delete tokens[flowId];
}

function countVisit(scope: Activation, elementId: string): number {
  const visits = (scope.visits ??= {});
  const visit = (getOwn(visits, elementId) ?? 0) + 1;
  setOwn(visits, elementId, visit);
  return visit;
}

export function open(state: InstanceState, { activation: id, elementId, ...event }: Opening, role: Role): Activation {
  const scope = activationOf(state, event.scope);
  for (const flowId of event.from ?? []) addTokens(scope, flowId, -1);
  const visit = role === 'compensation' || role === 'snapshot' ? 0 : countVisit(scope, elementId);
  const activation: Activation = { id, elementId, role, parent: scope.id, children: [], waits: [], visit };
  state.activations[id] = activation;
  scope.children.push(id);
  noteChildOpened(state, scope, activation, event.from !== undefined);
  return activation;
}

export function close(state: InstanceState, id: number, completed: boolean): void {
  const activation = activationOf(state, id);
  const scope = activationOf(state, activation.parent);
  dropVariables(state, activation);
  dropLoopParts(state, activation);
  for (const target of activation.compensation?.targets ?? []) {
    remove(state.activations[target]?.compensations ?? [], id);
  }
  remove(scope.children, id);
  noteChildClosed(state, scope, completed);
  delete state.activations[id];
}
