import type { EventOf } from '../events.ts';
import type { Activation } from '../state/activation.ts';
import { activationOf, type InstanceState } from '../state/instance.ts';
import { partNames, readUndoRecord, undoStacksOf, writeUndoRecord } from '../state/parts.ts';
import { getOwn, must, partition, setOwn } from '../state/records.ts';
import { flatten } from '../state/variables.ts';
import { close, open } from './activations.ts';
import { changeEntry } from './effects.ts';
import { copyOf } from './variables.ts';

function setTop(state: InstanceState, scope: Activation, elementId: string, record: number | undefined): void {
  const undo = { ...undoStacksOf(state, scope) };
  if (record === undefined) delete undo[elementId];
  else setOwn(undo, elementId, record);
  const id = scope.restores?.record;
  if (id === undefined) scope.undo = undo;
  else writeUndoRecord(state, id, { ...readUndoRecord(state, id), undo });
}

export function recordUndo(state: InstanceState, event: EventOf<'UndoRecorded'>): void {
  const { elementId, operationKey, path, inside } = event;
  const activation = activationOf(state, event.activation);
  const scope = activationOf(state, event.scope);
  const seen = flatten(state, activation);
  for (const value of Object.values(seen.large)) value.shared = true;
  const previous = getOwn(undoStacksOf(state, scope), elementId);
  writeUndoRecord(state, state.events, {
    operationKey,
    path,
    ...copyOf(seen),
    ...(previous !== undefined && { previous }),
    ...(activation.undo && { undo: activation.undo }),
    ...(inside && { inside }),
    ...(activation.effect !== undefined && { effect: activation.effect }),
  });
  if (activation.effect !== undefined) changeEntry(state, activation.effect, { record: state.events });
  setTop(state, scope, elementId, state.events);
}

export function amendUndo(state: InstanceState, { record: id, variables }: EventOf<'UndoAmended'>): void {
  const record = readUndoRecord(state, id);
  const [, large] = partition(record.large ?? {}, (name) => Object.hasOwn(variables, name));
  writeUndoRecord(state, id, { ...record, variables: { ...record.variables, ...variables }, large });
}

export function startCompensation(state: InstanceState, event: EventOf<'CompensationStarted'>): void {
  open(state, event, 'compensation').compensation = event.plan;
  for (const target of event.plan.targets) (activationOf(state, target).compensations ??= []).push(event.activation);
}

export function restoreSnapshot(state: InstanceState, event: EventOf<'SnapshotRestored'>): void {
  const record = readUndoRecord(state, event.record);
  const effectsOnly = record.inside === 'effects' || activationOf(state, event.target).restores?.effectsOnly;
  const { path, operationKey } = record;
  const restores = {
    scope: event.target,
    record: event.record,
    path,
    operationKey,
    ...(effectsOnly && { effectsOnly }),
  };
  Object.assign(open(state, event, 'snapshot'), copyOf(record), { restores });
  // All that an interrupted sub-process holds may yet turn out to need no undoing.
  if (!record.inside) state.compensated = true;
}

export function dropUndo(
  state: InstanceState,
  { target, elementId, record }: Omit<EventOf<'UndoDropped'>, 'type'>,
): void {
  const scope = activationOf(state, target);
  const { previous } = readUndoRecord(state, record);
  let newer = must(getOwn(undoStacksOf(state, scope), elementId), 'undo stack');
  if (newer === record) setTop(state, scope, elementId, previous);
  // The activity may have completed again, on another branch, since the compensation began.
  while (newer !== record) {
    const link = readUndoRecord(state, newer);
    if (link.previous === record) writeUndoRecord(state, newer, { ...link, previous });
    newer = must(link.previous, 'older undo record');
  }
  state.parts[partNames.undo(record)] = undefined;
}

/** A record leaves its stack only once its handler has finished, so an interrupted handler is run again. */
export function finishUndo(state: InstanceState, { activation, elementId }: EventOf<'ActivityCompensated'>): void {
  const { scope: target, record } = must(activationOf(state, activation).restores, 'restored record');
  dropUndo(state, { target, elementId, record });
  close(state, activation, true);
}
