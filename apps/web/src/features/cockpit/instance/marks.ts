import type { PathStep } from '@millrace/api';
import type { Mark } from '../diagram/index.ts';

function markOf({ parked, active, completed, interrupted }: PathStep): Mark | undefined {
  if (parked > 0) return 'parked';
  if (active > 0) return 'active';
  // A flow is only ever entered.
  return completed > 0 || interrupted === 0 ? 'done' : undefined;
}

/** An element that was only ever interrupted has no mark. */
export const marksOf = (path: PathStep[]): Map<string, Mark> =>
  new Map(
    path.flatMap((step) => {
      const mark = markOf(step);
      return mark ? [[step.elementId, mark] as const] : [];
    }),
  );

/** Where the view should open: at what is parked, else at what is active, else at the latest step. */
export function landmarksOf(path: PathStep[]): string[] {
  const urgency = ({ parked, active }: PathStep): number => (parked > 0 ? 2 : Math.min(active, 1));
  return path
    .toReversed()
    .sort((a, b) => urgency(b) - urgency(a))
    .map(({ elementId }) => elementId);
}
