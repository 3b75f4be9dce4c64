import type { Problem } from '@millrace/xml';
import { createContext, use } from 'react';
import type { DiagramElement, Modeler } from './model/types.ts';

/** A wish to be taken to a field. Each wish is a new object. */
export interface Wanted {
  element: DiagramElement;
  /** As given to `open`: a field's name, or a problem's code. */
  field: string;
  problem?: Problem;
}

export interface Editing {
  modeler: Modeler;
  fileId: string;
  /** A label counts as the element that it names. */
  selection: DiagramElement[];
  /** The one selected element, or else the root: the process, the collaboration, or the sub-process that is open. */
  element: DiagramElement;
  /** Changes with each edit, undo and load. The elements themselves change in place. */
  revision: number;
  wanted?: Wanted;
  /** Selects an element and brings it into view. With a field, it also shows the properties. */
  select: (elementId: string | undefined, field?: string, problem?: Problem) => void;
}

export const EditingContext = createContext<Editing | undefined>(undefined);

/** For the panels beside the canvas. They render again with each change of the selection or the diagram. */
export function useModeler(): Editing {
  const editing = use(EditingContext);
  if (!editing) throw new Error('useModeler needs the diagram editor around it.');
  return editing;
}
