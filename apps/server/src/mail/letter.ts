import { digestOf } from '../storage/hashes.ts';
import type { News } from './news.ts';

/** One mail to one person, before it is written. It is the data of a job. */
export interface Letter {
  id: string;
  namespaceId: number;
  username: string;
  isDigest: boolean;
  items: News[];
  /** How often the SMTP server has put it off. Outages do not count. */
  deferrals?: number;
}

/** Keys start afresh in a new database, so the time is part of it. */
export const letterId = (dispatchId: string, at: number, username: string): string =>
  `m${digestOf(JSON.stringify([dispatchId, at, username])).toString('hex', 0, 16)}`;
