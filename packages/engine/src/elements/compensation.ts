import { isActivity, isContainer, type FlowNode } from '@millrace/bpmn';
import { mayUndo } from '../effects/guards.ts';
import { setEffect } from '../effects/ledger.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { close, terminateChildren } from '../run/closing.ts';
import { advance, begin, enter, open } from '../run/lifecycle.ts';
import { at, type Run } from '../run/run.ts';
import { holdsCompensable } from '../run/traits.ts';
import { compensationSubProcessOf, nextUndo, startCompensation, type NextUndo } from '../run/undo.ts';
import type { Activation, CompensationPlan, UndoRecord } from '../state/activation.ts';
import { allEffects, effectOf, isStanding } from '../state/effects.ts';
import { readUndoRecord } from '../state/parts.ts';
import { after } from '../state/position.ts';
import { must } from '../state/records.ts';
import { leaveCanceled } from './transaction.ts';

function handlerOf(run: Run, elementId: string, { inside }: UndoRecord): FlowNode | undefined {
  const node = run.node(elementId);
  if (inside || !isActivity(node)) return undefined;
  return node.compensationHandlerId === undefined
    ? compensationSubProcessOf(node)
    : run.node(node.compensationHandlerId);
}

/** An activity's own handler comes first, then a compensation event sub-process, then the handlers inside it. */
function undo(run: Run, scope: Activation, next: NextUndo): void {
  const { target, elementId } = next;
  const record = readUndoRecord(run.state, next.record);
  if (record.effect !== undefined && effectOf(run.state, record.effect).state === 'absent') {
    run.emit({ type: 'UndoDropped', ...next });
    return run.settleLater(scope.id);
  }
  const handler = handlerOf(run, elementId, record);
  if (!mayUndo(run, next, record, handler !== undefined && isContainer(run.node(elementId)))) return;

  const id = run.nextActivation;
  run.emit({ type: 'SnapshotRestored', activation: id, elementId, scope: scope.id, target, record: next.record });
  const restored = run.activation(id);
  if (!handler) {
    if (!startCompensation(run, restored, elementId, { targets: [id] })) run.settleLater(id);
  } else if (handler.kind === 'subProcess' && handler.variant === 'event') {
    const subProcess = open(run, restored, handler);
    open(run, subProcess, must(handler.startEvents[0], 'compensation start event'), { triggered: true });
    begin(run, subProcess);
  } else enter(run, restored, handler);
}

/** A sub-process's own handler undoes the compensable effects inside it too. */
function markCompensated(run: Run, elementId: string, record: UndoRecord): void {
  setEffect(run, record.effect, 'compensated');
  const node = run.node(elementId);
  if (!isContainer(node) || !holdsCompensable(node) || !handlerOf(run, node.id, record)) return;
  for (const [number, { path, role, state, compensates }] of allEffects(run.state).entries()) {
    const isUndone = role === 'compensable' && compensates === undefined && path.startsWith(`${record.path}/`);
    if (isUndone && isStanding(state)) setEffect(run, number, 'compensated');
  }
}

/** A person has decided that what is left of a compensation stays as it is. */
export function waiveCompensation(run: Run, activation: Activation): void {
  const parent = run.activation(activation.parent);
  if (parent.role === 'snapshot') return waiveCompensation(run, run.activation(parent.parent));
  terminateChildren(run, activation);
  finish(run, activation, must(activation.compensation, 'plan of compensation'));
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
    const { operationKey, record } = must(activation.restores, 'restored record');
    markCompensated(run, activation.elementId, readUndoRecord(run.state, record));
    run.emit({ type: 'ActivityCompensated', ...at(activation), operationKey });
    run.settleLater(must(activation.parent, 'compensation around a snapshot'));
    return 'waiting';
  },
};
