import { lockAll, type Sql } from '../database/sql.ts';
import { shortHashOf } from '../storage/hashes.ts';

// Pieces of SQL about a row of `account`, which each is given the alias of.

/** Operators and administrators are in it by their role, so that work with no other owner reaches someone. */
export const OPERATORS = 'operators';

export const groupsOf = (account: string): string => `
  CASE WHEN ${account}.roles && '{operator,admin}' AND NOT '${OPERATORS}' = ANY(${account}.groups)
    THEN ${account}.groups || '{${OPERATORS}}' ELSE ${account}.groups END`;

/** Someone who is disabled has no rights left to pass on. */
export const isAway = (account: string, now: string): string =>
  `(NOT ${account}.disabled AND ${account}.absent_from <= ${now} AND ${account}.absent_until > ${now})`;

export const canStandIn = (account: string): string =>
  `(NOT ${account}.disabled AND ${account}.roles && '{approver,operator,admin}')`;

export const matchesText = (account: string, text: string): string =>
  `strpos(lower(${account}.name || ' ' || ${account}.username), lower(${text})) > 0`;

export const isAdministrator = (account: string): string =>
  `(NOT ${account}.disabled AND NOT ${account}.is_persona AND 'admin' = ANY(${account}.roles))`;

export const milliseconds = (value: string): string => `(${value}::float8 * interval '1 ms')`;

/** Changes to a namespace's people and groups take turns, so that each can rely on what it has checked. */
export const lockAccounts = (sql: Sql, namespaceId: number): Promise<void> =>
  lockAll(sql, [shortHashOf('accounts', namespaceId)]);
