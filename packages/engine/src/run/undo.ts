import { isActivity, isContainer, type FlowNode, type SubProcess } from '@millrace/bpmn';
import type { Activation, CompensationPlan, Inside } from '../state/activation.ts';
import { readUndoRecord, undoStacksOf } from '../state/parts.ts';
import { isEmpty } from '../state/records.ts';
import { operationKeyOf, pathOf } from './operation-key.ts';
import { at, type Run } from './run.ts';
import { holdsCompensable } from './traits.ts';

export function compensationSubProcessOf(node: FlowNode): SubProcess | undefined {
  if (!isContainer(node)) return undefined;
  return node.eventSubProcesses.find(({ startEvents }) =>
    startEvents.some(({ triggers }) => triggers.some(({ kind }) => kind === 'compensation')),
  );
}

/** Notes an ending activity in its scope, if there is any way to undo it. Each iteration is noted by itself. */
export function recordUndo(run: Run, activation: Activation, inside?: Inside): void {
  const node = run.node(activation.elementId);
  if (activation.role === 'loop' || !isActivity(node)) return;
  if (node.compensationHandlerId === undefined && isEmpty(activation.undo) && !compensationSubProcessOf(node)) return;
  const parent = run.activation(activation.parent);
  const scope = parent.role === 'loop' ? run.activation(parent.parent) : parent;
  // A handler is not itself compensated.
  if (scope.role === 'snapshot') return;
  run.emit({
    type: 'UndoRecorded',
    ...at(activation),
    scope: scope.id,
    operationKey: operationKeyOf(run.state, activation),
    path: pathOf(run.state, activation),
    ...(inside && { inside }),
  });
}

export interface NextUndo {
  target: number;
  record: number;
  elementId: string;
}

/** The activity that completed last, of those that the plan covers and that completed before event `before`. */
export function nextUndo(run: Run, { targets, activityId }: CompensationPlan, before: number): NextUndo | undefined {
  let latest: NextUndo | undefined;
  for (const target of targets) {
    for (const [elementId, top] of Object.entries(undoStacksOf(run.state, run.activation(target)))) {
      if (activityId !== undefined && activityId !== elementId) continue;
      if (run.activation(target).restores?.effectsOnly && !holdsCompensable(run.node(elementId))) continue;
      let record: number | undefined = top;
      while (record !== undefined && record > before) record = readUndoRecord(run.state, record).previous;
      if (record !== undefined && record > (latest?.record ?? 0)) latest = { target, record, elementId };
    }
  }
  return latest;
}

/** Starts a compensation inside `scope`, and says so, unless there is nothing to undo. */
export function startCompensation(run: Run, scope: Activation, elementId: string, plan: CompensationPlan): boolean {
  const id = run.nextActivation;
  if (!nextUndo(run, plan, id)) return false;
  run.emit({ type: 'CompensationStarted', activation: id, elementId, scope: scope.id, plan });
  run.settleLater(id);
  return true;
}
