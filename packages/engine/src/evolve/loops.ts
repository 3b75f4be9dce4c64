import type { EventOf } from '../events.ts';
import type { Activation, Progress } from '../state/activation.ts';
import { activationOf, type InstanceState } from '../state/instance.ts';
import { ITEMS_PER_PART, partNames } from '../state/parts.ts';
import { must } from '../state/records.ts';
import { sizeOf } from './variables.ts';

export const progressOf = (state: InstanceState, id: number): Progress =>
  must(activationOf(state, id).progress, 'plan of iterations');

export function planIterations(state: InstanceState, event: EventOf<'IterationsPlanned'>): void {
  const { activation: id, total, maxActive, pending, items } = event;
  const progress = (activationOf(state, id).progress ??= { started: 0, completed: 0 });
  if (total !== undefined) progress.total = total;
  if (maxActive !== undefined) progress.maxActive = maxActive;
  if (pending) progress.pending = [...(progress.pending ?? []), ...pending];
  if (!items) return;
  progress.hasItems = true;
  for (let first = 0; first < items.length; first += ITEMS_PER_PART) {
    state.parts[partNames.items(id, first / ITEMS_PER_PART)] = items.slice(first, first + ITEMS_PER_PART);
  }
}

export function gatherResult(state: InstanceState, { activation, index, value }: EventOf<'ResultGathered'>): void {
  const progress = progressOf(state, activation);
  progress.gathered = Math.max(progress.gathered ?? 0, index + 1);
  state.parts[partNames.result(activation, index)] = value;
  const bytes = sizeOf(value);
  progress.gatheredBytes = (progress.gatheredBytes ?? 0) + bytes;
  state.variableBytes += bytes;
}

export function noteChildOpened(state: InstanceState, scope: Activation, child: Activation, byFlow: boolean): void {
  if (!scope.progress) return;
  scope.progress.started++;
  if (scope.role === 'loop') state.iterations++;
  if (!byFlow && scope.progress.pending?.[0] === child.elementId) scope.progress.pending.shift();
}

export function noteChildClosed(state: InstanceState, scope: Activation, completed: boolean): void {
  if (scope.progress && completed) scope.progress.completed++;
  if (scope.role === 'loop') state.iterations--;
}

export function dropLoopParts(state: InstanceState, { id, progress }: Activation): void {
  if (!progress) return;
  state.variableBytes -= progress.gatheredBytes ?? 0;
  const pages = progress.hasItems ? Math.ceil((progress.total ?? 0) / ITEMS_PER_PART) : 0;
  for (let page = 0; page < pages; page++) state.parts[partNames.items(id, page)] = undefined;
  for (let index = 0; index < (progress.gathered ?? 0); index++) state.parts[partNames.result(id, index)] = undefined;
}
