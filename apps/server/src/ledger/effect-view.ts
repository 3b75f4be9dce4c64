import type { EffectSummary } from '@millrace/api';
import { effectCount, effectOf, type Effect, type InstanceState } from '@millrace/engine';

/** A workflow and an incident list this many. The search has the rest. */
const MAX_LISTED_EFFECTS = 100;

export const effectSummary = ({ elementId, operationKey, role, state }: Effect): EffectSummary => ({
  elementId,
  operationKey,
  role,
  state,
});

/** Oldest first. */
export function latestEffects(state: InstanceState): EffectSummary[] {
  const count = effectCount(state);
  const first = Math.max(0, count - MAX_LISTED_EFFECTS);
  return Array.from({ length: count - first }, (_, index) => effectSummary(effectOf(state, first + index)));
}
