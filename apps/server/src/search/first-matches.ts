import { runQuery, type Bind } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import type { Fragment } from './filter/conditions.ts';
import type { Selection } from './selections.ts';

/** An instance's place in the order of their starts. */
interface Match {
  key: string;
  started_at: Date;
}

interface Stretch {
  order: 'newest' | 'oldest';
  /** Where it begins and ends. */
  bounds: Fragment;
  limit: number;
}

/** So many candidates are tested one by one for each match that is wanted, at 2 to 6 µs for each look-up. */
const TRIES_PER_MATCH = 20;
/** They go on being tested for as long as one in so many has matched. */
const MOST_TRIES_PER_MATCH = 250;

const orderBy = (order: Stretch['order']): string =>
  order === 'newest' ? 'ORDER BY started_at DESC, key DESC' : 'ORDER BY started_at, key';

export const beyond = (order: Stretch['order']): string => (order === 'newest' ? '<' : '>');

/**
 * The keys of the first instances that are selected. A look-up that most instances meet is the dearest to gather
 * (`amount > 0`: 55 ms for each 100,000), but fills a page from the first few. So those are tried first.
 */
export async function firstMatches(sql: Sql, { where, steps }: Selection, stretch: Stretch): Promise<string[]> {
  const { order, bounds, limit } = stretch;
  const ordered = orderBy(order);
  const onward = (bind: Bind, from?: Match): string =>
    from ? `AND (started_at, key) ${beyond(order)}= (${bind(from.started_at)}, ${bind(from.key)})` : '';
  const gather = async (count: number, from?: Match): Promise<string[]> => {
    const rows = await runQuery<Match>(
      sql,
      (bind) =>
        `SELECT key FROM instance WHERE ${where(bind)} AND ${bounds(bind)} ${onward(bind, from)} ${ordered} LIMIT ${bind(count)}`,
    );
    return rows.map(({ key }) => key);
  };
  if (!steps) return gather(limit);

  const tries = limit * TRIES_PER_MATCH;
  const found: string[] = [];
  let last: Match | undefined;
  for (let tried = 0; tried <= found.length * MOST_TRIES_PER_MATCH; tried += tries) {
    // The last candidate is returned untested. It says that there are more, and where to go on.
    const rows = await runQuery<Match & { is_last: boolean }>(
      sql,
      (bind) => `
      SELECT key, started_at, is_last FROM (
        SELECT *, row_number() OVER (${ordered} ROWS CURRENT ROW) = ${bind(tries)} AS is_last FROM instance
        WHERE ${steps.candidate(bind)} AND ${bounds(bind)} ${onward(bind, last)} ${ordered} LIMIT ${bind(tries)}
      ) instance WHERE is_last OR (${steps.test(bind)}) ${ordered} LIMIT ${bind(limit - found.length)}`,
    );
    for (const { key, is_last } of rows) if (!is_last) found.push(key);
    last = rows.find(({ is_last }) => is_last);
    if (!last) return found;
  }
  return [...found, ...(await gather(limit - found.length, last))];
}
