import type { EventOf } from '../events.ts';
import type { AttributeValue, InstanceState } from '../state/instance.ts';

export function setAttributes(state: InstanceState, { attributes }: EventOf<'SearchAttributesSet'>): void {
  const kept = Object.entries({ ...state.searchAttributes, ...attributes }).filter(
    (entry): entry is [string, AttributeValue] => entry[1] !== null,
  );
  if (kept.length > 0) state.searchAttributes = Object.fromEntries(kept);
  else delete state.searchAttributes;
}
