import type { OpenSession, Page } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { AccessConfig } from '../access/config.ts';
import type { Member, Principal } from '../access/principal.ts';
import type { Author } from '../audit/record.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { notFound } from '../http/api-error.ts';
import { Limits } from '../limits.ts';
import { checksumOf } from '../storage/hashes.ts';
import { isKey } from '../storage/keys.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { canStandIn, groupsOf, isAdministrator, isAway, milliseconds } from './accounts.sql.ts';
import { auditUser } from './audit.ts';
import { newToken } from './tokens.ts';

interface SessionRow extends Member {
  sessionId: string;
  needsPassword: boolean;
  demoHost: string | null;
  standsInFor: Member[];
  isDueTouch: boolean;
}

/** The two limits are always $3 and $4. */
const IS_LIVE = `s.created_at > now() - ${milliseconds('$3')} AND s.last_seen_at > now() - ${milliseconds('$4')}`;

const IDENTIFY = statement<SessionRow>(`
  SELECT s.id AS "sessionId", a.username, a.name, a.roles, ${groupsOf('a')} AS groups, host.username AS "demoHost",
    NOT a.is_persona AND (a.password_hash IS NULL OR s.by_link AND s.created_at > now() - interval '1 hour')
      AS "needsPassword",
    s.last_seen_at < now() - least(interval '1 minute', ${milliseconds('$4')} / 10) AS "isDueTouch",
    (SELECT coalesce(json_agg(json_build_object(
        'username', away.username, 'name', away.name, 'roles', away.roles, 'groups', ${groupsOf('away')})), '[]')
      FROM account away
      WHERE (away.namespace_id, away.substitute) = (a.namespace_id, a.username)
        AND ${isAway('away', '$5')} AND ${canStandIn('a')}) AS "standsInFor"
  FROM session s JOIN account a USING (namespace_id, username)
    LEFT JOIN account host
      ON $6 AND (host.namespace_id, host.username) = (s.namespace_id, s.demo_host) AND ${isAdministrator('host')}
  WHERE s.namespace_id = $1 AND s.hash = $2 AND ${IS_LIVE} AND NOT a.disabled
    AND (NOT a.is_persona OR host.username IS NOT NULL)`);

const TOUCH = statement('UPDATE session SET last_seen_at = now() WHERE id = $1');

const INSERT = statement(`
  INSERT INTO session (hash, namespace_id, username, by_link, demo_host, address, user_agent)
  VALUES ($1, $2, $3, $4, $5, $6, $7)`);

const MOST_SESSIONS = 100;
const DROP_OLDEST = statement(`
  DELETE FROM session WHERE id IN (
    SELECT id FROM session WHERE namespace_id = $1 AND username = $2
    ORDER BY last_seen_at DESC, id DESC OFFSET ${MOST_SESSIONS})`);

/** A session that has switched to a persona is still that of whoever opened the demo. */
const IS_THEIRS = 's.namespace_id = $1 AND (s.username = $2 OR coalesce(s.demo_host, s.username) = $2)';

const LIST = statement<{ id: string; created_at: Date; last_seen_at: Date; address: string; user_agent: string }>(`
  SELECT id, created_at, last_seen_at, address, user_agent FROM session s WHERE ${IS_THEIRS} AND ${IS_LIVE}
  ORDER BY last_seen_at DESC, id DESC`);

const END_ONE = statement<{ id: string }>(`DELETE FROM session s WHERE ${IS_THEIRS} AND id = $3 RETURNING id`);
const END_ALL = statement(`DELETE FROM session s WHERE ${IS_THEIRS} AND id IS DISTINCT FROM $3`);
const END_LINKS = statement('DELETE FROM sign_in_link WHERE namespace_id = $1 AND username = $2');
const HOLD_ACCOUNT = statement('SELECT FROM account WHERE namespace_id = $1 AND username = $2 FOR NO KEY UPDATE');

export interface Device {
  address: string;
  userAgent: string;
}

export interface Opening extends Device {
  username: string;
  byLink: boolean;
  opensDemo: boolean;
}

/** The caller holds the account's row, so whoever ends the account's sessions either came first or sees this one. */
export async function openSession(sql: Sql, namespaceId: number, opening: Opening): Promise<string> {
  const { username, byLink, opensDemo, address, userAgent } = opening;
  const { token, hash } = newToken();
  await sql.run(INSERT, hash, namespaceId, username, byLink, opensDemo ? username : null, address, userAgent);
  await sql.run(DROP_OLDEST, namespaceId, username);
  return token;
}

/** Ends every way in that needs no password: sessions, except the one to `keep`, and unused links. */
export async function endSessions(sql: Sql, namespaceId: number, username: string, keep?: string): Promise<void> {
  await sql.run(HOLD_ACCOUNT, namespaceId, username);
  await Promise.all([sql.run(END_LINKS, namespaceId, username), sql.run(END_ALL, namespaceId, username, keep)]);
}

/** Nothing is cached: each call reads the session and the account, so a change holds on every node at once. */
@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly limits: Limits,
    private readonly config: AccessConfig,
  ) {}

  identify(
    namespaceId: number,
    token: string,
    { isActivity }: { isActivity: boolean },
  ): Promise<Principal | undefined> {
    const now = toRfc3339(this.clock.now());
    return this.database.transaction(async (sql) => {
      const [row] = await sql.run(IDENTIFY, namespaceId, checksumOf(token), ...this.lives, now, this.config.demo);
      if (!row) return undefined;
      const { isDueTouch, demoHost, ...rest } = row;
      if (isActivity && isDueTouch) await sql.run(TOUCH, row.sessionId);
      const person = { ...rest, demoHost: demoHost ?? undefined };
      return { id: row.username, name: `${row.name} (${row.username})`, roles: row.roles, namespaceId, person };
    });
  }

  async list(namespaceId: number, username: string, caller: Principal): Promise<Page<OpenSession>> {
    const rows = await this.database.snapshot((sql) => sql.run(LIST, namespaceId, username, ...this.lives));
    const items = rows.map((row) => ({
      id: row.id,
      createdAt: row.created_at.toISOString(),
      lastSeenAt: row.last_seen_at.toISOString(),
      address: row.address,
      userAgent: row.user_agent,
      isCurrent: row.id === caller.person?.sessionId,
    }));
    return { items, next: null };
  }

  /** Without an `id`, it ends all but the caller's own. */
  end(caller: Author & { principal: Principal }, username: string, id: string | undefined): Promise<void> {
    const { namespace, principal } = caller;
    return this.database.transaction(async (sql) => {
      sql.acknowledge();
      if (username !== principal.id) await auditUser(sql, caller, this.clock.now(), 'user.signOut', username);
      if (id === undefined) return endSessions(sql, namespace.id, username, principal.person?.sessionId);
      if (isKey(id) && (await sql.run(END_ONE, namespace.id, username, id)).length > 0) return;
      throw notFound('SESSION_NOT_FOUND', 'This person has no such session. It may have ended already.');
    });
  }

  private get lives(): [number, number] {
    return [this.limits.sessionMs, this.limits.sessionIdleMs];
  }
}
