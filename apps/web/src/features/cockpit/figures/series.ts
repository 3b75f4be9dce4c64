import type { Durations, Figure, Happening, Overview } from '@millrace/api';
import { allOf, filterOf } from '../search/link.ts';

export type Report = Pick<Overview, 'period' | 'stepMs' | 'steps' | 'figures'>;

export interface Series {
  name: Happening | 'raised' | 'mean' | 'longest';
  /** A `mark` is a line across its step. The others are stacked, and differ in pattern as well as colour. */
  look: 'good' | 'undone' | 'bad' | 'plain' | 'mark';
  /** One for each step. Null where nothing was measured. */
  values: (number | null)[];
  whole: number | null;
  /** The instances of one step, or of the whole period. */
  figureAt?: (step: number | undefined) => Figure;
}

export function happening({ steps, figures }: Report, name: Happening, look: Series['look']): Series {
  const field = name === 'started' ? 'startTime' : 'closeTime';
  const figureAt = (index: number | undefined): Figure => {
    const step = index === undefined ? undefined : steps[index];
    if (index === undefined || !step) return figures[name];
    const next = steps[index + 1];
    const filter = allOf(
      figures[name].filter,
      index > 0 && field + filterOf` >= ${step.from}`,
      next && field + filterOf` < ${next.from}`,
    );
    return { count: step[name], filter };
  };
  return { name, look, values: steps.map((step) => step[name]), whole: figures[name].count, figureAt };
}

export function incidents({ steps }: Report): Series {
  const values = steps.map((step) => step.incidents);
  return { name: 'raised', look: 'bad', values, whole: values.reduce((sum, value) => sum + value, 0) };
}

export function jobWaits({ steps, figures }: Report, name: 'mean' | 'longest'): Series {
  const read = (durations: Durations): number | null => durations?.[`${name}Ms`] ?? null;
  const look = name === 'mean' ? 'plain' : 'mark';
  return { name, look, values: steps.map(({ jobWait }) => read(jobWait)), whole: read(figures.jobWait) };
}

/** How high the tallest stack or mark reaches. */
export function highestOf(series: Series[]): number {
  const stacks: number[] = [];
  let highest = 0;
  for (const { look, values } of series) {
    for (const [step, value] of values.entries()) {
      if (look !== 'mark') stacks[step] = (stacks[step] ?? 0) + (value ?? 0);
      highest = Math.max(highest, value ?? 0, stacks[step] ?? 0);
    }
  }
  return highest;
}
