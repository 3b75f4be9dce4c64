import { isActivity } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { close } from '../run/closing.ts';
import { advance, begin, enter, open } from '../run/lifecycle.ts';
import { at, type Run } from '../run/run.ts';
import { compensationSubProcessOf, nextUndo, startCompensation, type NextUndo } from '../run/undo.ts';
import type { Activation, CompensationPlan } from '../state/activation.ts';
import { after } from '../state/position.ts';
import { must } from '../state/records.ts';
import { leaveCanceled } from './transaction.ts';

/** An activity's own handler comes first, then a compensation event sub-process, then the handlers inside it. */
function undo(run: Run, scope: Activation, { target, record, elementId }: NextUndo): void {
  const id = run.nextActivation;
  run.emit({ type: 'SnapshotRestored', activation: id, elementId, scope: scope.id, target, record });
  const restored = run.activation(id);
  const node = run.node(elementId);
  const handlerId = isActivity(node) ? node.compensationHandlerId : undefined;
  if (handlerId !== undefined) return enter(run, restored, run.node(handlerId));

  const handler = compensationSubProcessOf(node);
  if (handler) {
    const subProcess = open(run, restored, handler);
    open(run, subProcess, must(handler.startEvents[0], 'compensation start event'), { triggered: true });
    return begin(run, subProcess);
  }
  if (!startCompensation(run, restored, elementId, { targets: [id] })) run.settleLater(id);
}

function finish(run: Run, activation: Activation, { waiter }: CompensationPlan): void {
  close(run, activation, 'ElementCompleted');
  run.settleLater(must(activation.parent, 'scope around a compensation'));
  const waiting = waiter && run.state.activations[waiter.activation];
  if (!waiting) return;
  if (waiter.position) advance(run, waiting, after(waiter.position));
  else leaveCanceled(run, waiting);
}

/** Undoes the completed activities of its target scopes, one at a time, the last first. */
export const compensation: Behaviour = {
  settle(run, activation): Progression {
    const plan = must(activation.compensation, 'plan of compensation');
    const hasTurn = plan.targets.every((target) => run.activation(target).compensations?.[0] === activation.id);
    if (!hasTurn || activation.children.length > 0) return 'waiting';
    const next = nextUndo(run, plan, activation.id);
    if (next) undo(run, activation, next);
    else finish(run, activation, plan);
    return 'waiting';
  },
};

/** The scope in which one completed activity is undone, holding the variables as that activity saw them. */
export const snapshot: Behaviour = {
  settle(run, activation): Progression {
    if (activation.children.length > 0) return 'waiting';
    const { operationKey } = must(activation.restores, 'restored record');
    run.emit({ type: 'ActivityCompensated', ...at(activation), operationKey });
    run.settleLater(must(activation.parent, 'compensation around a snapshot'));
    return 'waiting';
  },
};
