import type { EventOf } from '../events.ts';
import { openWaits, type InstanceState } from '../state/instance.ts';

export function becomeNewRun(state: InstanceState, event: EventOf<'InstanceReset'>): void {
  const { from, toEvent, run, keyRun, renewed, standing, startKey } = event;
  const { startKey: _former, ...identity } = state.identity;
  state.identity = { ...identity, run, ...(startKey !== undefined && { startKey }) };
  state.reset = { from, toEvent, keyRun, ...(renewed && { renewed }), ...(standing && { standing }) };
  // They are opened anew, so nobody has kept them waiting yet.
  for (const wait of [...openWaits(state, 'job'), ...openWaits(state, 'incident')]) wait.since = state.clock;
}
