import { boundaryEventsOf } from '../run/arming.ts';
import { close, interruptScope, terminate, terminateChildren } from '../run/closing.ts';
import { fireEvent } from '../run/firing.ts';
import { at, type Run } from '../run/run.ts';
import { startCompensation } from '../run/undo.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf, isIteration, lineage } from '../state/instance.ts';
import { isEmpty, must } from '../state/records.ts';

/** The iterations of a looping transaction share its cancel boundary event, so all that run are cancelled together. */
function scopesToCancel(run: Run, transaction: Activation): Activation[] {
  if (!isIteration(run.state, transaction)) return [transaction];
  const body = run.activation(transaction.parent);
  run.emit({ type: 'ScopeInterrupted', ...at(body) });
  for (const other of childrenOf(run.state, body).filter((one) => one !== transaction)) {
    // What it was in the middle of may need undoing too.
    terminateChildren(run, other);
    if (isEmpty(other.undo)) terminate(run, other);
  }
  return childrenOf(run.state, body);
}

/** A cancel end event stops what runs in its transaction, undoes what completed there, and only then leaves. */
export function cancelTransaction(run: Run, endEvent: Activation): void {
  const isTransaction = ({ role, elementId }: Activation): boolean => {
    const node = run.node(elementId);
    return role === 'scope' && node.kind === 'subProcess' && node.variant === 'transaction';
  };
  const transaction = must(lineage(run.state, endEvent).find(isTransaction), 'transaction around a cancel end event');
  close(run, endEvent, 'ElementCompleted');
  const scopes = scopesToCancel(run, transaction);
  for (const scope of scopes) interruptScope(run, scope);
  const plan = { targets: scopes.map(({ id }) => id), waiter: { activation: transaction.id } };
  if (!startCompensation(run, transaction, endEvent.elementId, plan)) leaveCanceled(run, transaction);
}

export function leaveCanceled(run: Run, transaction: Activation): void {
  const host = isIteration(run.state, transaction) ? run.activation(transaction.parent) : transaction;
  const boundary = boundaryEventsOf(run, host).find(({ triggers }) => triggers.some(({ kind }) => kind === 'cancel'));
  if (boundary) return fireEvent(run, host, boundary, {});
  terminate(run, host);
  run.settleLater(must(host.parent, 'scope around a transaction'));
}
