import type { DiagramElement, MigrationPlan, ProcessDiagram } from '@millrace/api';
import { namesOf, type NameOf } from '../diagram/names.ts';
import type { Address, Go } from './api.ts';
import { changesIn, readMapping, withEntry, writeMapping, type Change } from './mapping.ts';

interface Sources {
  plan: MigrationPlan;
  older: ProcessDiagram;
  newer: ProcessDiagram;
}

/** The mapping, as the diagrams and the panel beside them show and edit it. */
export interface Editor extends Sources {
  oldName: NameOf;
  newName: NameOf;
  changes: Change[];
  /** The old element that is being edited. */
  selected: Change | undefined;
  /** Whether the selected element may go to this new one. */
  fits: (element: DiagramElement) => boolean;
  select: (old: string | undefined) => void;
  /** For the selected element. Null is no counterpart, and `undefined` the proposal. */
  mapTo: (other: string | null | undefined) => void;
  dropEdits: () => void;
}

export const isFlow = ({ tag }: DiagramElement): boolean => tag === 'sequenceFlow';

export function editorOf(sources: Sources, address: Address, go: Go): Editor {
  const { plan, older, newer } = sources;
  const edits = readMapping(address.map);
  const flows = new Set(older.elements.filter(isFlow).map(({ id }) => id));
  const old = older.elements.find(({ id }) => id === address.element)?.id;
  const isEdited = old !== undefined && Object.hasOwn(edits, old);
  return {
    ...sources,
    oldName: namesOf(older),
    newName: namesOf(newer),
    changes: changesIn(plan, edits, (id) => flows.has(id)),
    selected: old === undefined ? undefined : { old, other: (isEdited ? edits : plan.mapping)[old] ?? null, isEdited },
    fits: (element) => isFlow(element) === flows.has(old ?? ''),
    select: (element) => go({ element }, { replace: true }),
    mapTo: (other) => old !== undefined && go({ map: writeMapping(withEntry(edits, old, other)) }),
    dropEdits: () => go({ map: undefined }),
  };
}
