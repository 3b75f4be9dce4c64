import { boundaryEventsOf } from '../run/arming.ts';
import { close, interruptScope, terminate } from '../run/closing.ts';
import { fireEvent } from '../run/firing.ts';
import type { Run } from '../run/run.ts';
import { startCompensation } from '../run/undo.ts';
import type { Activation } from '../state/activation.ts';
import { isIteration, lineage } from '../state/instance.ts';
import { must } from '../state/records.ts';

/** A cancel end event stops what runs in its transaction, undoes what completed there, and only then leaves. */
export function cancelTransaction(run: Run, endEvent: Activation): void {
  const isTransaction = ({ role, elementId }: Activation): boolean => {
    const node = run.node(elementId);
    return role === 'scope' && node.kind === 'subProcess' && node.variant === 'transaction';
  };
  const transaction = must(lineage(run.state, endEvent).find(isTransaction), 'transaction around a cancel end event');
  close(run, endEvent, 'ElementCompleted');
  interruptScope(run, transaction);
  const plan = { targets: [transaction.id], waiter: { activation: transaction.id } };
  if (!startCompensation(run, transaction, endEvent.elementId, plan)) leaveCanceled(run, transaction);
}

export function leaveCanceled(run: Run, transaction: Activation): void {
  const host = isIteration(run.state, transaction) ? run.activation(transaction.parent) : transaction;
  const boundary = boundaryEventsOf(run, host).find(({ triggers }) => triggers.some(({ kind }) => kind === 'cancel'));
  if (boundary) return fireEvent(run, host, boundary, {});
  terminate(run, host);
  run.settleLater(must(host.parent, 'scope around a transaction'));
}
