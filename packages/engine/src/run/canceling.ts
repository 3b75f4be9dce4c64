import type { EventOf } from '../events.ts';
import { ROOT } from '../state/instance.ts';
import { cancelWaits, interruptScope } from './closing.ts';
import { disarmDeadline } from './ending.ts';
import type { Run } from './run.ts';
import { LAST_TIME } from './timers.ts';
import { startCompensation } from './undo.ts';

/** Stops the open work and undoes what was done. The instance ends once its root has nothing left inside. */
export function cancel(run: Run, how: Omit<EventOf<'CancelRequested'>, 'type'>): void {
  const root = run.activation(ROOT);
  const { limits, historyBytes } = run.context;
  const excess = Math.max(historyBytes - limits.historyBytes, run.state.variableBytes - limits.variableBytes);
  run.emit({ type: 'CancelRequested', ...how, ...(excess > 0 && { excess }) });
  run.ending = 'canceling';
  interruptScope(run, root);
  run.ending = undefined;
  cancelWaits(run, root);
  disarmDeadline(run);
  if (!startCompensation(run, root, root.elementId, { targets: [ROOT] })) run.settleLater(ROOT);
}

/** `execution` counts from the workflow's first run, and `run` from this one. Only the earlier can matter. */
export function armWorkflowDeadline(run: Run): void {
  const { timeouts: { executionMs = Infinity, runMs = Infinity } = {}, continues } = run.state.identity;
  const [execution, own] = [(continues?.firstStartedAt ?? run.now) + executionMs, run.now + runMs];
  if (Math.min(execution, own) === Infinity) return;
  const purpose = own < execution ? 'runTimeout' : 'executionTimeout';
  run.emit({
    type: 'TimerArmed',
    ...run.newWait(run.activation(ROOT)),
    purpose,
    dueAt: Math.min(execution, own, LAST_TIME),
  });
}
