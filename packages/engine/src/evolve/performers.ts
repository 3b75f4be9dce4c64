import { activationOf, isIteration, lineage, ROOT, type InstanceState } from '../state/instance.ts';
import type { Who } from '../state/people.ts';
import { getOwn, setOwn } from '../state/records.ts';
import type { WaitOwner } from '../state/waits.ts';

/** Each person is noted once for each step, so this grows with the people, not with the past. */
export function notePerformer(
  state: InstanceState,
  step: WaitOwner,
  by: Who,
  others: (string | undefined)[] = [],
): void {
  const people = [by.id, by.for?.id, ...others].filter((id) => id !== undefined);
  for (const scope of lineage(state, activationOf(state, step.activation)).slice(1)) {
    if (scope.id !== ROOT && scope.role !== 'loop' && !isIteration(state, scope)) continue;
    const performers = (scope.performers ??= {});
    const ids = [...new Set([...(getOwn(performers, step.elementId)?.ids ?? []), ...people])];
    setOwn(performers, step.elementId, { ids, last: by.id });
  }
}
