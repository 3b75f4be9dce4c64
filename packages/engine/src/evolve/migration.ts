import type { EventOf } from '../events.ts';
import type { Activation } from '../state/activation.ts';
import type { Grant } from '../state/grants.ts';
import type { InstanceState } from '../state/instance.ts';
import { partNames, readParts, readUndoRecord, writeUndoRecord } from '../state/parts.ts';
import { getOwn, setOwn } from '../state/records.ts';

type Rename = (id: string) => string;

/** Two ids may become one. A checked migration has never done that to a stack of undo records. */
function renameKeys<Value>(
  record: Record<string, Value>,
  rename: Rename,
  merge: (one: Value, other: Value) => Value = (_, other) => other,
): Record<string, Value> {
  const renamed: Record<string, Value> = {};
  for (const [id, value] of Object.entries(record)) {
    const known = getOwn(renamed, rename(id));
    setOwn(renamed, rename(id), known === undefined ? value : merge(known, value));
  }
  return renamed;
}

// What came from an event is replaced, never changed in place: the event may not have been stored yet.
function renameIn(activation: Activation, rename: Rename): void {
  const { tokens, tokenGrants, undo, performers, progress, compensation, askedAgain } = activation;
  activation.elementId = rename(activation.elementId);
  if (tokens) activation.tokens = renameKeys(tokens, rename, (one, other) => one + other);
  if (tokenGrants) activation.tokenGrants = renameKeys(tokenGrants, rename, (one, other) => [...one, ...other]);
  if (undo) activation.undo = renameKeys(undo, rename);
  if (performers) {
    activation.performers = renameKeys(performers, rename, (one, { ids, last }) => ({
      ids: [...new Set([...one.ids, ...ids])],
      last,
    }));
  }
  if (progress?.pending) progress.pending = progress.pending.map(rename);
  if (compensation?.activityId !== undefined) {
    activation.compensation = { ...compensation, activityId: rename(compensation.activityId) };
  }
  if (askedAgain) activation.askedAgain = { ...askedAgain, passed: askedAgain.passed.map(rename) };
}

function renameInGrant(grant: Grant, rename: Rename): void {
  grant.elementId = rename(grant.elementId);
  if (grant.anchor) grant.anchor = { ...grant.anchor, elementId: rename(grant.anchor.elementId) };
  grant.joined = grant.joined.map((token) => ({ ...token, flowId: rename(token.flowId) }));
  grant.passed = grant.passed.map(rename);
  grant.toSkip = grant.toSkip.map(rename);
}

export function migrateState(state: InstanceState, event: EventOf<'InstanceMigrated'>): void {
  const { to, renamed, keyNames, undoRecords = [] } = event;
  state.identity = { ...state.identity, definition: to };
  if (keyNames) state.keyNames = keyNames;
  else delete state.keyNames;
  if (!renamed) return;

  const rename: Rename = (id) => getOwn(renamed, id) ?? id;
  for (const activation of Object.values(state.activations)) renameIn(activation, rename);
  for (const wait of Object.values(state.waits)) wait.elementId = rename(wait.elementId);
  for (const grant of Object.values(state.grants ?? {})) renameInGrant(grant, rename);
  if (state.callsWithEffects) state.callsWithEffects = [...new Set(state.callsWithEffects.map(rename))];
  state.deferred = state.deferred.map((step) =>
    step.kind === 'arrive' ? { ...step, flowId: rename(step.flowId) } : step,
  );
  readParts(state, undoRecords.map(partNames.undo));
  for (const id of undoRecords) {
    const record = readUndoRecord(state, id);
    writeUndoRecord(state, id, { ...record, undo: renameKeys(record.undo ?? {}, rename) });
  }
}
