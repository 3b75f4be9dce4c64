import type { QueryOf, User } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';
import { notFound, type ApiError } from '../http/api-error.ts';
import { canStandIn, groupsOf, matchesText } from './accounts.sql.ts';

interface UserRow extends Omit<User, 'absence' | 'createdAt' | 'signedInAt'> {
  createdAt: Date;
  signedInAt: Date | null;
  from: Date | null;
  until: Date | null;
  substitute: string | null;
  substituteName: string | null;
  isCovered: boolean | null;
}

const USERS = `
  SELECT a.username, a.name, a.email, a.roles, a.groups, a.disabled, a.password_hash IS NOT NULL AS "hasPassword",
    a.is_persona AS "isPersona", a.created_at AS "createdAt", a.signed_in_at AS "signedInAt",
    a.absent_from AS "from", a.absent_until AS until, a.substitute, s.name AS "substituteName",
    ${canStandIn('s')} AS "isCovered"
  FROM account a LEFT JOIN account s ON (s.namespace_id, s.username) = (a.namespace_id, a.substitute)
  WHERE a.namespace_id = $1`;

const ONE = statement<UserRow>(`${USERS} AND a.username = $2`);

const PAGE = statement<UserRow>(`
  ${USERS} AND a.username > $2 AND (${matchesText('a', '$3')} OR strpos(lower(a.email), lower($3)) > 0)
    AND ($4::text IS NULL OR $4 = ANY(${groupsOf('a')})) AND ($5::text IS NULL OR $5 = ANY(a.roles))
  ORDER BY a.username LIMIT $6`);

function userOf({ from, until, substitute, substituteName, isCovered, ...row }: UserRow, now: number): User {
  const absence =
    from && until && substitute && until.getTime() > now
      ? {
          from: from.toISOString(),
          until: until.toISOString(),
          substitute: { username: substitute, name: substituteName ?? substitute },
          isCovered: isCovered === true,
        }
      : null;
  return { ...row, absence, createdAt: row.createdAt.toISOString(), signedInAt: row.signedInAt?.toISOString() ?? null };
}

export const unknownUser = (username: string): ApiError =>
  notFound('USER_NOT_FOUND', `Nobody in this namespace has the username "${username}". List the users to find it.`);

export async function readUser(sql: Sql, namespaceId: number, username: string, now: number): Promise<User> {
  const [row] = await sql.run(ONE, namespaceId, username);
  if (!row) throw unknownUser(username);
  return userOf(row, now);
}

export async function readUsers(
  sql: Sql,
  namespaceId: number,
  { cursor = '', text = '', group, role, limit }: QueryOf<'listUsers'>,
  now: number,
): Promise<User[]> {
  return (await sql.run(PAGE, namespaceId, cursor, text, group, role, limit)).map((row) => userOf(row, now));
}
