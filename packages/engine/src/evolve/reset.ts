import type { EventOf } from '../events.ts';
import type { InstanceState } from '../state/instance.ts';

export function becomeNewRun(state: InstanceState, event: EventOf<'InstanceReset'>): void {
  const { from, toEvent, run, keyRun, renewed, standing, startKey } = event;
  const { startKey: _former, ...identity } = state.identity;
  state.identity = { ...identity, run, ...(startKey !== undefined && { startKey }) };
  state.reset = { from, toEvent, keyRun, ...(renewed && { renewed }), ...(standing && { standing }) };
}
