import { activationOf, isIteration, lineage, ROOT, type InstanceState } from '../state/instance.ts';
import type { Person, Who } from '../state/people.ts';
import { getOwn, setOwn } from '../state/records.ts';
import type { WaitOwner } from '../state/waits.ts';

/** Each person is noted once for each step, so this grows with the people, not with the past. */
export function notePerformer(state: InstanceState, step: WaitOwner, by: Who, delegator?: Person): void {
  const people = [by, by.for, delegator].flatMap((person) => person?.id ?? []);
  for (const scope of lineage(state, activationOf(state, step.activation)).slice(1)) {
    if (scope.id !== ROOT && scope.role !== 'loop' && !isIteration(state, scope)) continue;
    const performers = (scope.performers ??= {});
    const ids = [...new Set([...(getOwn(performers, step.elementId)?.ids ?? []), ...people])];
    setOwn(performers, step.elementId, { ids, last: by.id });
  }
}
