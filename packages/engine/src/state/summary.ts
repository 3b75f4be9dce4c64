import { activationOf, isKind, waitsOf, type InstanceState } from './instance.ts';
import type { Wait } from './waits.ts';

/** The element that this wait makes active. Only an incident does that for a scope. */
export function activeElementOf(state: InstanceState, wait: Wait): string | undefined {
  const { role, elementId } = activationOf(state, wait.activation);
  return role === 'step' || isKind(wait, 'incident') ? elementId : undefined;
}

/** The ids of the elements that wait, once for each visit. */
export function activeElements(state: InstanceState): string[] {
  return Object.values(state.activations)
    .filter((activation) => waitsOf(state, activation).some((wait) => activeElementOf(state, wait) !== undefined))
    .map(({ elementId }) => elementId);
}

export const isParked = (state: InstanceState): boolean =>
  Object.values(state.waits).some((wait) => isKind(wait, 'incident'));

export function outcomeOf(state: InstanceState): 'completed' | 'compensated' | null {
  if (state.status !== 'completed') return null;
  return state.compensated ? 'compensated' : 'completed';
}
