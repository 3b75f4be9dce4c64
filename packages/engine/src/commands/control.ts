import { canStart, planActivations } from '../elements/ad-hoc-sub-process.ts';
import { isParkedAtLimit, resume } from '../run/agenda.ts';
import { cancel } from '../run/canceling.ts';
import { endInstance } from '../run/ending.ts';
import { isBusy } from '../run/lifecycle.ts';
import type { Run } from '../run/run.ts';
import { setLocal } from '../run/variables.ts';
import type { Activation } from '../state/activation.ts';
import { ROOT } from '../state/instance.ts';
import { isEmpty } from '../state/records.ts';
import { Rejected, requireRunning } from './rejection.ts';
import type { CommandOf } from './types.ts';

export function terminateInstance(run: Run, { byCaller }: CommandOf<'Terminate'>): void {
  requireRunning(run.state);
  endInstance(run, { status: 'terminated', ...(byCaller && { byCaller }) });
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

function adHocScopeFor(run: Run, elementId: string): Activation {
  const scopes = Object.values(run.state.activations).filter((scope) => {
    const { role, progress, interrupted } = scope;
    const node = run.node(scope.elementId);
    const isOpen = role === 'scope' && progress && !progress.satisfied && !interrupted && !isBusy(run, scope);
    return isOpen && node.kind === 'adHocSubProcess' && canStart(node, elementId);
  });
  // Of several, as in a multi-instance, the oldest that has nothing to do needs it most.
  const chosen = scopes.find(({ children }) => children.length === 0) ?? scopes[0];
  if (chosen) return chosen;
  const message = `"${elementId}" is a first step of no running ad-hoc sub-process. Check its id, and where the instance stands.`;
  throw new Rejected('conflict', 'CANNOT_ACTIVATE', message);
}

export function modifyInstance(run: Run, { variables, activate = [] }: CommandOf<'Modify'>): void {
  requireRunning(run.state);
  if (isEmpty(variables) && activate.length === 0) {
    throw new Rejected('invalid', 'NOTHING_TO_MODIFY', 'Give `variables` to set, or elements to `activate`.');
  }
  const scopes = activate.map((elementId) => ({ elementId, scope: adHocScopeFor(run, elementId) }));
  setLocal(run, run.activation(ROOT), variables);
  for (const { elementId, scope } of scopes) planActivations(run, scope, [elementId]);
}
