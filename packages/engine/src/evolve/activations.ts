import type { Activation, Role } from '../state/activation.ts';
import type { AskedAgain } from '../state/grants.ts';
import { activationOf, keyNameOf, type InstanceState } from '../state/instance.ts';
import { getOwn, remove, setOwn } from '../state/records.ts';
import { noteJoin } from './grants.ts';
import { dropLoopParts, noteChildClosed, noteChildOpened } from './loops.ts';
import { grantsOfNextToken, takeToken } from './tokens.ts';
import { dropVariables } from './variables.ts';

interface Opening {
  activation: number;
  elementId: string;
  scope: number;
  from?: string[];
  grants?: number[];
  askedAgain?: AskedAgain;
}

function countVisit(scope: Activation, keyName: string): number {
  const visits = (scope.visits ??= {});
  const visit = (getOwn(visits, keyName) ?? 0) + 1;
  setOwn(visits, keyName, visit);
  return visit;
}

export function open(state: InstanceState, { activation: id, elementId, ...event }: Opening, role: Role): Activation {
  const scope = activationOf(state, event.scope);
  const visit = role === 'compensation' || role === 'snapshot' ? 0 : countVisit(scope, keyNameOf(state, elementId));
  const since = state.clock;
  const activation: Activation = { id, elementId, role, parent: scope.id, children: [], waits: [], visit, since };
  if (event.askedAgain) activation.askedAgain = event.askedAgain;
  if (event.grants) {
    activation.grants = event.grants;
    noteJoin(
      state,
      activation,
      (event.from ?? []).map((flowId) => ({ flowId, grants: grantsOfNextToken(scope, flowId) })),
    );
  }
  for (const flowId of event.from ?? []) takeToken(scope, flowId);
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
