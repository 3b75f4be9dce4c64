import { isParkedAtLimit, resume } from '../run/agenda.ts';
import { cancel } from '../run/canceling.ts';
import { endInstance } from '../run/ending.ts';
import type { Run } from '../run/run.ts';
import { Rejected, requireRunning } from './rejection.ts';
import type { CommandOf } from './types.ts';

export function terminateInstance(run: Run, { byCaller, byReset }: CommandOf<'Terminate'>): void {
  requireRunning(run.state);
  endInstance(
    run,
    { status: 'terminated', ...(byCaller && { byCaller }), ...(byReset && { byReset: true }) },
    byReset?.keptEffects,
  );
}

/** Asking again, while it is still undoing its work, changes nothing. */
export function cancelInstance(run: Run, { byCaller, by }: CommandOf<'Cancel'>): void {
  requireRunning(run.state);
  if (!run.state.ending) cancel(run, { status: 'canceled', ...(byCaller && { byCaller }), ...(by && { by }) });
}

export function continueInstance(run: Run): void {
  requireRunning(run.state);
  if (isParkedAtLimit(run)) throw new Rejected('conflict', 'WORKFLOW_PARKED', 'The instance is parked at a limit.');
  resume(run);
}
