import type { MigrationMapping, MigrationPlan } from '@millrace/api';

/** The address holds the operator's own entries as `old=new gone=`. An id has neither a space nor an equals sign. */
export const readMapping = (text = ''): MigrationMapping =>
  Object.fromEntries([...text.matchAll(/([^\s=]+)=([^\s=]*)/g)].map(([, old = '', other]) => [old, other || null]));

export const writeMapping = (mapping: MigrationMapping): string | undefined =>
  Object.entries(mapping)
    .map(([old, other]) => `${old}=${other ?? ''}`)
    .join(' ') || undefined;

/** With `undefined`, the element is left to the proposal again. */
export function withEntry(mapping: MigrationMapping, old: string, other: string | null | undefined): MigrationMapping {
  const others = Object.entries(mapping).filter(([id]) => id !== old);
  return Object.fromEntries(other === undefined ? others : [...others, [old, other]]);
}

export interface Change {
  old: string;
  other: string | null;
  isEdited: boolean;
}

/** All that does not simply keep its id. Flows follow their ends, so only those that were edited are listed. */
export function changesIn(plan: MigrationPlan, edits: MigrationMapping, isFlow: (id: string) => boolean): Change[] {
  return Object.entries(plan.mapping)
    .map(([old, other]) => ({ old, other, isEdited: Object.hasOwn(edits, old) }))
    .filter(({ old, other, isEdited }) => isEdited || (old !== other && !isFlow(old)));
}
