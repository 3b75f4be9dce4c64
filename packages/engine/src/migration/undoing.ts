import { isActivity, isContainer, type FlowNode } from '@millrace/bpmn';
import { hasHandler } from '../effects/interruption.ts';
import type { Activation, UndoStacks } from '../state/activation.ts';
import { keyNameOf } from '../state/instance.ts';
import { readUndoRecord } from '../state/parts.ts';
import { getOwn, isEmpty } from '../state/records.ts';
import { named, type Move } from './move.ts';

/** Whether anything that is undone inside a sub-process is different in the new version. If not, its records stay unread. */
function changesInside(move: Move, node: FlowNode): boolean {
  return (isContainer(node) ? node.children : []).filter(isActivity).some((child) => {
    const other = move.counterpart(child.id);
    const isSame = other?.id === child.id && other.parentId === move.counterpart(node.id)?.id;
    return (
      !isSame ||
      isContainer(other) !== isContainer(child) ||
      hasHandler(other) !== hasHandler(child) ||
      changesInside(move, child)
    );
  });
}

function checkStacks(move: Move, stacks: UndoStacks, renamedIn: number[]): void {
  for (const [elementId, top] of Object.entries(stacks)) {
    const node = move.node(elementId);
    const because = `${named(node)} is done and may have to be compensated`;
    const other = move.need(node, because);
    if (other && (hasHandler(node) ? !hasHandler(other) : !isContainer(other))) {
      const mend = 'Give it a compensation handler there, or let the instance end on its own version.';
      move.refuse('HANDLER_GONE', node, `${because}, but ${move.there} has no way to undo it. ${mend}`);
    }
    if (!other || !changesInside(move, node)) continue;
    for (let id: number | undefined = top; id !== undefined; id = readUndoRecord(move.state, id).previous) {
      const { undo = {} } = readUndoRecord(move.state, id);
      if (Object.keys(undo).some((inner) => move.mapping.get(inner) !== inner)) renamedIn.push(id);
      checkStacks(move, undo, renamedIn);
    }
  }
}

/** What a step saw when it completed is kept only if it had a handler then. */
function noteLateHandlers(move: Move, scope: Activation): void {
  const container = move.node(scope.elementId);
  if (scope.role !== 'scope' || !isContainer(container) || isEmpty(scope.visits)) return;
  for (const node of container.children) {
    const other = move.counterpart(node.id);
    if (!other || hasHandler(node) || !hasHandler(other)) continue;
    const open = scope.children.filter((id) => move.activation(id).elementId === node.id).length;
    if ((getOwn(scope.visits, keyNameOf(move.state, node.id)) ?? 0) <= open) continue;
    move.note('HANDLER_TOO_LATE', node, `${named(node)} has run already, and its new handler will not undo that run.`);
  }
}

/** Checks that all that could be compensated still can be. Gives the undo records that name a renamed element. */
export function checkUndoing(move: Move): number[] {
  const renamedIn: number[] = [];
  // A record that is being undone is still on its stack, so this reaches what the snapshots hold too.
  for (const scope of Object.values(move.state.activations)) {
    checkStacks(move, scope.undo ?? {}, renamedIn);
    noteLateHandlers(move, scope);
  }
  return renamedIn;
}
