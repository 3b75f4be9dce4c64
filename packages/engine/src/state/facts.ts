import type { JsonObject } from '@millrace/feel';
import type { Activation } from './activation.ts';
import { lineage, type InstanceState } from './instance.ts';
import type { Who } from './people.ts';

export const startFacts = (starter: Who | undefined): JsonObject => ({
  startedBy: starter?.id ?? null,
  startedByName: starter?.name ?? null,
  completedBy: {},
});

/** What expressions read as `millrace`. Inside an iteration, who did a step there comes before who did it elsewhere. */
export function factsAt(state: InstanceState, from: Activation): JsonObject {
  const performers = lineage(state, from)
    .toReversed()
    .flatMap((scope) => Object.entries(scope.performers ?? {}));
  const completedBy = Object.fromEntries(performers.map(([elementId, { last }]) => [elementId, last]));
  return { ...startFacts(state.identity.starter), completedBy };
}
