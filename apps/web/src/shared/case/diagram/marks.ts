import type { CaseDiagram } from '@millrace/api';

/** The most pressing first. */
export const MARKS = ['parked', 'focus', 'active', 'done'] as const;
export type Mark = (typeof MARKS)[number];

/** One mark for each element. A task that is over is done, even if it is the one that the page is about. */
export function marksOf({ focus, active, done, parked }: Omit<CaseDiagram, 'xml'>): Map<string, Mark> {
  const isOver = focus !== null && done.includes(focus) && !active.includes(focus);
  const ids = { parked, focus: focus === null || isOver ? [] : [focus], active, done };
  return new Map(MARKS.toReversed().flatMap((mark) => ids[mark].map((id) => [id, mark] as const)));
}

/** The elements that the view should open on, the best first. */
export const landmarksOf = ({ focus, active, done, parked }: Omit<CaseDiagram, 'xml'>): string[] => [
  ...(focus === null ? [] : [focus]),
  ...parked,
  ...active.toReversed(),
  ...done.toReversed(),
];
