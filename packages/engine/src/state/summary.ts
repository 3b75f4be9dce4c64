import { isKind, waitsOf, type InstanceState } from './instance.ts';

/** The ids of the elements that wait, once for each visit. Scopes are listed only if they have an incident. */
export function activeElements(state: InstanceState): string[] {
  return Object.values(state.activations)
    .filter((activation) =>
      waitsOf(state, activation).some((wait) => activation.role === 'step' || isKind(wait, 'incident')),
    )
    .map(({ elementId }) => elementId);
}

export const isParked = (state: InstanceState): boolean =>
  Object.values(state.waits).some((wait) => isKind(wait, 'incident'));

export function outcomeOf(state: InstanceState): 'completed' | 'compensated' | null {
  if (state.status !== 'completed') return null;
  return state.compensated ? 'compensated' : 'completed';
}
