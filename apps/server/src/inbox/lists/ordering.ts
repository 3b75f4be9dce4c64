import type { Bind } from '../../database/query.ts';
import { badCursor, cursorAt, readCursor } from '../../http/paging.ts';

/** By `rank` if there is one, then by a time, then by key. */
export interface Ordering {
  rank?: { text: string; type: 'integer' | 'timestamptz' };
  time: 'created_at' | 'ended_at';
  isNewestFirst: boolean;
}

export interface Placed {
  key: string;
  /** `pg` gives a time of "infinity" as that number. */
  place_rank: number | Date;
  place_time: Date;
}

const termsOf = ({ rank, time }: Ordering): string[] => [...(rank ? [rank.text] : []), `item.${time}`, 'item.key'];

export const placeColumns = ({ rank, time }: Ordering): string =>
  `${rank?.text ?? 0} AS place_rank, item.${time} AS place_time`;

export const orderBy = (ordering: Ordering): string =>
  termsOf(ordering)
    .map((term) => (ordering.isNewestFirst ? `${term} DESC` : term))
    .join(', ');

export const cursorOf = ({ key, place_rank, place_time }: Placed): string =>
  `${Number(place_rank)}_${cursorAt({ time: place_time, key })}`;

function readRank(text: string, type: 'integer' | 'timestamptz'): unknown {
  const rank = Number(text);
  if (type === 'integer' && Math.abs(rank) <= 100) return rank;
  if (type === 'timestamptz' && rank === Infinity) return 'infinity';
  if (type === 'timestamptz' && rank > Date.UTC(-4000, 0)) return new Date(rank);
  throw badCursor();
}

/** The condition that a row comes after the cursor. */
export function after(ordering: Ordering, cursor: string, bind: Bind): string {
  const [, rankText, rest] = /^(-?\d{1,15}|Infinity)_(.*)$/.exec(cursor) ?? [];
  if (rankText === undefined || rest === undefined) throw badCursor();
  const { time, key } = readCursor(rest);
  const { rank, isNewestFirst } = ordering;
  const values = [...(rank ? [`${bind(readRank(rankText, rank.type))}::${rank.type}`] : []), bind(time), bind(key)];
  return `(${termsOf(ordering).join(', ')}) ${isNewestFirst ? '<' : '>'} (${values.join(', ')})`;
}
