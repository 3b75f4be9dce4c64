import type { FoundWorkflow } from '@millrace/api';

type Keyed = Pick<FoundWorkflow, 'executionId'>;

/** The rows in the places that they have, each with the latest that is known of it. */
export function updated<Item extends Keyed>(shown: Item[], latest: Item[]): Item[] {
  const byKey = new Map(latest.map((item) => [item.executionId, item]));
  return shown.map((item) => byKey.get(item.executionId) ?? item);
}

export const haveSameRows = (one: Keyed[], other: Keyed[]): boolean =>
  one.length === other.length && one.every(({ executionId }, index) => executionId === other[index]?.executionId);
