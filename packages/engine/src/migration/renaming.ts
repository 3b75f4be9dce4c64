import type { EventOf } from '../events.ts';
import { allEffects } from '../state/effects.ts';
import { keyNameOf } from '../state/instance.ts';
import { isEmpty } from '../state/records.ts';
import type { Move } from './move.ts';

/**
 * An element goes on under the name that its counterpart had in operation keys. So an open step keeps its key, a handler
 * that runs again gets the same, and later visits count on from the earlier ones. No two elements share a name.
 */
function keyNamesOf({ process, to, mapping, origins, state, definition }: Move): Record<string, string> {
  const names = new Map<string, string>();
  for (const id of process.nodes.keys()) {
    const other = mapping.get(id);
    if (other === undefined || (origins.get(other) ?? id) !== id) continue;
    if (!names.has(other) || other === id) names.set(other, keyNameOf(state, id));
  }
  const taken = new Set(names.values());
  for (const id of to.nodes.keys()) {
    if (names.has(id)) continue;
    let name = id;
    while (taken.has(name)) name += `@${definition.version}`;
    names.set(id, name);
    taken.add(name);
  }
  return Object.fromEntries([...names].filter(([id, name]) => id !== name));
}

export function migratedEvent(move: Move, undoRecords: number[]): EventOf<'InstanceMigrated'> {
  const renamed = Object.fromEntries([...move.mapping].filter(([old, other]) => old !== other));
  const keyNames = keyNamesOf(move);
  return {
    type: 'InstanceMigrated',
    from: move.state.identity.definition,
    to: move.definition,
    ...(!isEmpty(renamed) && { renamed }),
    ...(!isEmpty(keyNames) && { keyNames }),
    ...(undoRecords.length > 0 && { undoRecords }),
  };
}

/** The entries of the ledger have rows that follow their own events. */
export function movedEffects(
  { state, mapping }: Move,
  { renamed }: EventOf<'InstanceMigrated'>,
): EventOf<'EffectMoved'>[] {
  return (renamed ? allEffects(state) : []).flatMap(({ path: _path, record: _record, job: _job, ...entry }, effect) => {
    const elementId = mapping.get(entry.elementId) ?? entry.elementId;
    return elementId === entry.elementId ? [] : { type: 'EffectMoved', effect, ...entry, elementId };
  });
}
