import type { ProblemDocument } from '@millrace/api';
import { problemOf } from './problems.ts';

/** Does each item of a call by itself. One that is refused has its problem in place of its answer. */
export function eachAlone<Item, Answer>(
  items: Item[],
  what: string,
  work: (item: Item, place: number) => Promise<Answer>,
): Promise<(Answer | ProblemDocument)[]> {
  return Promise.all(
    items.map(async (item, place) => {
      try {
        return await work(item, place);
      } catch (error) {
        return problemOf(error, what).document;
      }
    }),
  );
}
