import type { Json } from '@millrace/feel';
import type { Activation, UndoRecord, UndoStacks } from './activation.ts';
import type { InstanceState } from './instance.ts';

// Large values, a loop's items and results, and undo records are parts, so that a step's cost does not grow with the
// instance's past. A host may leave any part out of `state.parts`. The engine asks only for parts that exist, never
// changes one in place, and marks a removed one `undefined`, so the host can see what to write and what to delete.

/** Load these parts into a fresh copy of the state, and try again. */
export class PartsNeeded extends Error {
  readonly names: string[];

  constructor(names: string[]) {
    super(`The state lacks the parts ${names.slice(0, 5).join(', ')}`);
    this.names = names;
  }
}

export const ITEMS_PER_PART = 100;

export const partNames = {
  value: (event: number, index: number): string => `value/${event}/${index}`,
  items: (loop: number, page: number): string => `items/${loop}/${page}`,
  result: (loop: number, index: number): string => `result/${loop}/${index}`,
  effects: (page: number): string => `effects/${page}`,
  message: (event: number): string => `message/${event}`,
  evidence: (task: number): string => `evidence/${task}`,
  grant: (grant: number): string => `grant/${grant}`,
  undo: (record: number): string => `undo/${record}`,
};

export function readParts(state: InstanceState, names: string[]): Json[] {
  const missing = names.filter((name) => state.parts[name] === undefined);
  if (missing.length > 0) throw new PartsNeeded(missing);
  return names.map((name) => state.parts[name] ?? null);
}

export const readPart = (state: InstanceState, name: string): Json => readParts(state, [name])[0] ?? null;

export function readUndoRecord(state: InstanceState, id: number): UndoRecord {
  return readPart(state, partNames.undo(id)) as unknown as UndoRecord;
}

export function writeUndoRecord(state: InstanceState, id: number, record: UndoRecord): void {
  state.parts[partNames.undo(id)] = record as unknown as Json;
}

/** A restored sub-process keeps its stacks in its record, so what was undone stays so if compensation is cut short. */
export function undoStacksOf(state: InstanceState, scope: Activation): UndoStacks {
  return (scope.restores ? readUndoRecord(state, scope.restores.record).undo : scope.undo) ?? {};
}
