import type { Excerpt } from '@millrace/api';
import { badCursor, DEFAULT_PAGE_SIZE } from '../http/paging.ts';
import type { Replay } from './replay.ts';

export interface Stretch {
  limit?: number;
  cursor?: string | null;
  around?: number;
}

/**
 * An item of a list, in two steps, since few of those that are found are kept. Calling it takes what it needs from the
 * replay's present moment. Calling what that gives makes the item, at any later time.
 */
export type Found<Item> = () => () => Item;

export type Finder<Item> = (replay: Replay) => Found<Item> | undefined;

interface Kept<Item> {
  number: number;
  make: () => Item;
}

/** Keeps a stretch of a list that goes by in the order of the history, and counts the rest. */
export class Excerpter<Item> {
  private readonly limit: number;
  /** The stretch begins after this event, or is around it. */
  private readonly pivot: number;
  private readonly isAround: boolean;
  private readonly before: Kept<Item>[] = [];
  private readonly after: Kept<Item>[] = [];
  private readonly counts = { before: 0, after: 0 };

  constructor({ limit = DEFAULT_PAGE_SIZE, cursor, around }: Stretch) {
    if (cursor && !/^\d{1,9}$/.test(cursor)) throw badCursor();
    this.limit = limit;
    this.pivot = cursor ? Number(cursor) : (around ?? 0);
    this.isAround = !cursor;
  }

  offer(number: number, found: Found<Item>): void {
    if (number > this.pivot) {
      if (this.counts.after++ < this.limit) this.after.push({ number, make: found() });
      return;
    }
    this.counts.before++;
    if (this.isAround && this.before.push({ number, make: found() }) > this.limit) this.before.shift();
  }

  result(): Excerpt<Item> {
    const { limit, counts } = this;
    const before = this.before.slice(-Math.max(Math.ceil(limit / 2), limit - this.after.length));
    const after = this.after.slice(0, limit - before.length);
    const kept = [...before, ...after];
    const later = counts.after - after.length;
    return {
      items: kept.map(({ make }) => make()),
      next: later > 0 ? String(kept.at(-1)?.number) : null,
      earlier: counts.before - before.length,
      later,
    };
  }
}
