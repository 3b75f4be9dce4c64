import type { Role } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Member } from '../access/principal.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { canStandIn, groupsOf, isAway, matchesText } from './accounts.sql.ts';

export interface Account extends Member {
  email: string | null;
  disabled: boolean;
}

export interface AccountSearch {
  /** Part of a name or a username. */
  text?: string;
  /** If either of these two is given: whoever is in one of the groups, or has one of the usernames. */
  groups?: readonly string[];
  usernames?: readonly string[];
  /** Only those who have one of these, or `admin`. */
  roles?: readonly Role[];
  limit: number;
}

const ACCOUNT = `a.username, a.name, a.roles, ${groupsOf('a')} AS groups, a.email, a.disabled`;

const FIND = statement<Account>(`SELECT ${ACCOUNT} FROM account a WHERE namespace_id = $1 AND username = ANY($2)`);

const SEARCH = statement<Account>(`
  SELECT ${ACCOUNT} FROM account a
  WHERE namespace_id = $1 AND NOT disabled AND ${matchesText('a', '$2')}
    AND ($3::text[] IS NULL AND $4::text[] IS NULL OR ${groupsOf('a')} && $3 OR username = ANY($4))
    AND ($5::text[] IS NULL OR roles && $5 OR 'admin' = ANY(roles))
  ORDER BY lower(name), username LIMIT $6`);

const SUBSTITUTES = statement<Account & { absent: string }>(`
  SELECT away.username AS absent, ${ACCOUNT}
  FROM account away JOIN account a ON (a.namespace_id, a.username) = (away.namespace_id, away.substitute)
  WHERE away.namespace_id = $1 AND away.username = ANY($2) AND ${isAway('away', '$3')} AND ${canStandIn('a')}`);

const ABSENT = statement<Account>(`
  SELECT ${ACCOUNT} FROM account a JOIN account s ON (s.namespace_id, s.username) = (a.namespace_id, a.substitute)
  WHERE a.namespace_id = $1 AND a.substitute = $2 AND ${isAway('a', '$3')} AND ${canStandIn('s')}`);

/** Names come from models and their variables too, and PostgreSQL refuses text that holds a NUL. */
const possible = (names: readonly string[]): string[] => names.filter((name) => !name.includes('\0'));

/** Who is who. Each look-up takes a connection, so none is made inside a transaction. */
@Injectable()
export class Directory {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Disabled people too. */
  async find(namespaceId: number, usernames: readonly string[]): Promise<Map<string, Account>> {
    if (usernames.length === 0) return new Map();
    const accounts = await this.database.transaction((sql) => sql.run(FIND, namespaceId, possible(usernames)));
    return new Map(accounts.map((account) => [account.username, account]));
  }

  /** Enabled people, in the order of their names. */
  search(namespaceId: number, { text = '', groups, usernames, roles, limit }: AccountSearch): Promise<Account[]> {
    const among = [groups, usernames].map((names) => names && possible(names).map((name) => name.toLowerCase()));
    return this.database.snapshot((sql) => sql.run(SEARCH, namespaceId, text, ...among, roles, limit));
  }

  /** For whom this person stands in now. */
  absentFor(namespaceId: number, username: string): Promise<Account[]> {
    return this.database.transaction((sql) => sql.run(ABSENT, namespaceId, username, toRfc3339(this.clock.now())));
  }

  /** Who stands in now, by the username of the one who is away. */
  async substitutesOf(namespaceId: number, usernames: readonly string[]): Promise<Map<string, Account>> {
    if (usernames.length === 0) return new Map();
    const now = toRfc3339(this.clock.now());
    const rows = await this.database.transaction((sql) => sql.run(SUBSTITUTES, namespaceId, possible(usernames), now));
    return new Map(rows.map(({ absent, ...substitute }) => [absent, substitute]));
  }
}
