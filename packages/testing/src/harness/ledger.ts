import { allEffects, type Effect } from '@millrace/engine';
import type { Json } from '@millrace/feel';
import type { Instance } from '../host/instances.ts';
import { eventsOf } from '../host/views.ts';

/** What one visit to a task with `millrace:effect` has done. */
export interface LedgerEntry extends Pick<Effect, 'elementId' | 'operationKey' | 'role' | 'state'> {
  compensates: string | null;
  receipt: Json;
}

export function ledgerOf(instance: Instance): LedgerEntry[] {
  const receipts = new Map<number, Json>();
  for (const event of eventsOf(instance)) {
    if (event.type === 'EffectChanged' && event.receipt !== undefined) receipts.set(event.effect, event.receipt);
  }
  return allEffects(instance.state).map(({ elementId, operationKey, role, state, compensates = null }, number) => ({
    elementId,
    operationKey,
    role,
    state,
    compensates,
    receipt: structuredClone(receipts.get(number) ?? null),
  }));
}
