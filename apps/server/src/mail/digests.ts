import { randomUUID } from 'node:crypto';
import type { MailPreference } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';
import { decode, encode } from '../storage/codec.ts';
import { toRfc3339 } from '../time/clock.ts';
import { nextDigestAt } from './digest-time.ts';
import type { News } from './news.ts';
import { MailOutbox } from './outbox.ts';

const KEEP = statement(`
  INSERT INTO mail_digest_item (namespace_id, username, send_at, key, position, body)
  SELECT $1, *, $4, $5, $6 FROM unnest($2::text[], $3::timestamptz[]) ORDER BY 2
  ON CONFLICT (namespace_id, username, key) DO UPDATE SET position = excluded.position, body = excluded.body
  WHERE excluded.position > mail_digest_item.position`);

const THEIRS = 'namespace_id = $1 AND username = $2';
const RESCHEDULE = statement(`UPDATE mail_digest_item SET send_at = $3 WHERE ${THEIRS} AND send_at > $4`);
const FORGET = statement(`DELETE FROM mail_digest_item WHERE ${THEIRS}`);

const FIRST_DUE = statement<{ namespace_id: number; username: string }>(
  'SELECT namespace_id, username FROM mail_digest_item WHERE send_at <= $1 ORDER BY send_at LIMIT 1',
);
const TAKE = statement<{ body: Buffer }>(`
  WITH taken AS (DELETE FROM mail_digest_item WHERE ${THEIRS} AND send_at <= $3 RETURNING key, body)
  SELECT body FROM taken ORDER BY key`);

export interface DigestReader {
  username: string;
  sendAt: number;
}

/** It replaces any earlier news of the same task, incident or request. */
export async function keepForDigest(sql: Sql, namespaceId: number, news: News, readers: DigestReader[]): Promise<void> {
  const usernames = readers.map(({ username }) => username);
  const times = readers.map(({ sendAt }) => toRfc3339(sendAt));
  await sql.runFor(readers, KEEP, namespaceId, usernames, times, news.key, news.position, encode('value', news));
}

/** What has gathered goes out at the new hour, or now if they no longer want a digest. */
export async function rescheduleDigest(
  sql: Sql,
  namespaceId: number,
  username: string,
  preference: MailPreference,
  now: number,
): Promise<void> {
  const sendAt = preference.mode === 'digest' ? nextDigestAt(now, preference) : now;
  if (preference.mode === 'off') await sql.run(FORGET, namespaceId, username);
  else await sql.run(RESCHEDULE, namespaceId, username, toRfc3339(sendAt), toRfc3339(now));
}

/** Moves one person's digest to the outbox. False if none is due. */
export async function closeDueDigest(sql: Sql, now: number): Promise<boolean> {
  const [due] = await sql.run(FIRST_DUE, toRfc3339(now));
  if (!due) return false;
  const rows = await sql.run(TAKE, due.namespace_id, due.username, toRfc3339(now));
  // Another node may have been quicker.
  if (rows.length === 0) return true;
  const outbox = new MailOutbox(0);
  const items = rows.map(({ body }) => decode<News>('value', body));
  outbox.put(randomUUID(), due.namespace_id, now, { digestFor: due.username, items });
  await outbox.store(sql);
  return true;
}
