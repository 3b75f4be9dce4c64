import type pg from 'pg';
import { cutOffAfter } from './cut-off.ts';

const ANSWER_SECONDS = 5;

/**
 * Has PostgreSQL end this session if what it sends goes unread. A node that freezes in the middle of a large answer is not
 * idle in its transaction, so no other time-out would free its locks. One that listens would fill the queue of NOTIFY.
 */
export async function limitUnreadTime(client: pg.Client): Promise<void> {
  await client.query(`SET tcp_user_timeout = '10s'`).finally(cutOffAfter(client, ANSWER_SECONDS));
}
