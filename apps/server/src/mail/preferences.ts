import type { MailPreference } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';

const DEFAULT: MailPreference = { mode: 'each', digestHour: 8, timeZone: 'UTC' };

const READ = statement<MailPreference & { username: string }>(`
  SELECT username, mode, digest_hour AS "digestHour", time_zone AS "timeZone"
  FROM mail_preference WHERE namespace_id = $1 AND username = ANY($2::text[])`);

const WRITE = statement(`
  INSERT INTO mail_preference (namespace_id, username, mode, digest_hour, time_zone) VALUES ($1, $2, $3, $4, $5)
  ON CONFLICT (namespace_id, username) DO UPDATE SET mode = $3, digest_hour = $4, time_zone = $5`);

/** Gives the preference of each of these people. */
export async function readPreferences(
  sql: Sql,
  namespaceId: number,
  usernames: string[],
): Promise<(username: string) => MailPreference> {
  const rows = await sql.runFor(usernames, READ, namespaceId, usernames);
  const chosen = new Map(rows.map(({ username, ...preference }) => [username, preference]));
  return (username) => chosen.get(username) ?? DEFAULT;
}

export async function writePreference(
  sql: Sql,
  namespaceId: number,
  username: string,
  { mode, digestHour, timeZone }: MailPreference,
): Promise<void> {
  await sql.run(WRITE, namespaceId, username, mode, digestHour, timeZone);
}
