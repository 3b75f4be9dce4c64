import { createContext, use } from 'react';
import type { DiagramElement } from '../diagram/model/types.ts';
import type { KnownNames } from '../workspace/index.ts';
import type { Edits } from './edits.ts';
import type { PlacedProblems } from './placed-problems.ts';
import type { Field, List } from './settings/items.ts';

export interface Panel {
  shown: DiagramElement;
  edits: Edits;
  known: KnownNames;
  problems: PlacedProblems;
  /** The setting that someone asked to be taken to. */
  wanted?: Field | List;
}

export const PanelContext = createContext<Panel | undefined>(undefined);

export function usePanel(): Panel {
  const panel = use(PanelContext);
  if (!panel) throw new Error('usePanel needs the properties panel around it.');
  return panel;
}

const keys = new WeakMap<object, number>();
let made = 0;

/** A key that stays with an element while its id changes. */
export function keyOf(element: object): number {
  if (!keys.has(element)) keys.set(element, made++);
  return keys.get(element) ?? 0;
}
