import type { Page } from '@millrace/api';
import { isKey } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';
import { ApiError, invalid } from './api-error.ts';

export const DEFAULT_PAGE_SIZE = 100;
/** A page, or a poll's answer, ends early once it holds about this much. */
export const MAX_PAGE_BYTES = 16 * 1024 * 1024;

/** A place in a list that is ordered by time, and then by key. */
export interface Place {
  time: Date;
  key: string;
}

export const badCursor = (): ApiError =>
  invalid('INVALID_CURSOR', 'The cursor is not one that this list gave. Pass `next` back unchanged, or start again.');

export const cursorAt = ({ time, key }: Place): string => `${time.getTime()}-${key}`;

export function readCursor(cursor: string): { time: string; key: string } {
  const [, time, key = ''] = /^(\d{1,15})-(\d+)$/.exec(cursor) ?? [];
  if (!isKey(key) || Number(time) >= Date.UTC(10_000, 0)) throw badCursor();
  return { time: toRfc3339(Number(time)), key };
}

/** `rows` holds one more than `limit` if there is a further page. */
export function pageOf<Row, Item>(
  rows: Row[],
  limit: number,
  placeOf: (row: Row) => Place,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(itemOf), next: last ? cursorAt(placeOf(last)) : null };
}

const EXPORT_PAGE_SIZE = 1000;

/** For an export. It holds no connection between pages, and fails once the caller would no longer be let in. */
export async function* allPages<Item>(
  { recheck }: { recheck(this: void): Promise<unknown> },
  read: (paging: { limit: number; cursor: string | undefined }) => Promise<Page<Item>>,
): AsyncGenerator<Item[]> {
  let cursor: string | undefined;
  do {
    if (cursor !== undefined && !(await recheck())) {
      throw new ApiError(
        401,
        'UNAUTHENTICATED',
        'The credential was revoked during the export. Sign in, and start again.',
      );
    }
    const { items, next } = await read({ limit: EXPORT_PAGE_SIZE, cursor });
    yield items;
    cursor = next ?? undefined;
  } while (cursor !== undefined);
}
