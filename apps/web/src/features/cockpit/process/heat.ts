import type { ElementFigures } from '@millrace/api';

export const VIEWS = ['now', 'frequency', 'duration'] as const;
export type View = (typeof VIEWS)[number];

export interface Heat {
  elementId: string;
  value: number;
  /** From 0 to 1. */
  strength: number;
}

type Measured = Pick<ElementFigures, 'elementId' | 'kind' | 'visits' | 'duration'>;

/** The drawn elements that have a value, each against the highest. */
export function heatOf(elements: Measured[], view: Exclude<View, 'now'>): Heat[] {
  const values = elements
    .filter(({ kind }) => kind !== null)
    .map(({ elementId, visits, duration }) => ({
      elementId,
      value: view === 'frequency' ? visits : (duration?.meanMs ?? 0),
    }))
    .filter(({ value }) => value > 0);
  const highest = values.reduce((most, { value }) => Math.max(most, value), 0);
  // A wait of days beside jobs of seconds would leave all of those equally pale.
  const scale = view === 'frequency' ? (value: number): number => value : Math.log1p;
  return values.map((one) => ({ ...one, strength: scale(one.value) / scale(highest) }));
}
