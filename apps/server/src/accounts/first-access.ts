import type { Role } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { AccessConfig } from '../access/config.ts';
import type { Namespace } from '../access/namespace.ts';
import { Namespaces } from '../access/namespaces.service.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { Limits } from '../limits.ts';
import { must } from '../support/collections.ts';
import { isAdministrator, lockAccounts } from './accounts.sql.ts';
import { ensureGroups } from './groups.service.ts';
import { makeLink } from './links.ts';

export const FIRST_ADMINISTRATOR = 'admin';

const PERSONAS: { username: string; name: string; role: Role; groups: string[] }[] = [
  { username: 'analyst', name: 'Analyst', role: 'analyst', groups: ['staff'] },
  { username: 'approver-1', name: 'Approver 1', role: 'approver', groups: ['finance', 'managers', 'staff'] },
  { username: 'approver-2', name: 'Approver 2', role: 'approver', groups: ['finance', 'managers', 'staff'] },
  { username: 'operator', name: 'Operator', role: 'operator', groups: ['operators', 'staff'] },
];

/** Someone real who has the username already is left alone, and is no persona. */
const ADD_PERSONA = statement<{ username: string }>(`
  INSERT INTO account (namespace_id, username, name, roles, groups, is_persona) VALUES ($1, $2, $3, $4, $5, true)
  ON CONFLICT DO NOTHING RETURNING username`);

const ADMINISTRATORS = statement<{ username: string; hasPassword: boolean }>(`
  SELECT username, password_hash IS NOT NULL AS "hasPassword" FROM account a
  WHERE namespace_id = $1 AND ${isAdministrator('a')} ORDER BY username <> '${FIRST_ADMINISTRATOR}', created_at`);

const ADD_ADMINISTRATOR = `
  INSERT INTO account AS a (namespace_id, username, name, roles, groups) VALUES ($1, $2, $3, '{admin}', '{}')`;

const ADD_FIRST = statement<{ username: string }>(`${ADD_ADMINISTRATOR} ON CONFLICT DO NOTHING RETURNING username`);

const RESTORE = statement<{ username: string }>(`
  ${ADD_ADMINISTRATOR} ON CONFLICT (namespace_id, username) DO UPDATE
    SET disabled = false, roles = '{admin}' || array_remove(a.roles, 'admin') WHERE NOT a.is_persona
  RETURNING username`);

/** Makes the account if need be, enables it and gives it the role. It does nothing to a persona, and says so. */
export async function restoreAdministrator(sql: Sql, namespaceId: number, username: string): Promise<boolean> {
  const name = username === FIRST_ADMINISTRATOR ? 'Administrator' : username;
  return (await sql.run(RESTORE, namespaceId, username, name)).length > 0;
}

/** How the first person gets into the namespace `default`, with no password that anyone could know. */
@Injectable()
export class FirstAccess {
  constructor(
    private readonly database: Database,
    private readonly namespaces: Namespaces,
    private readonly config: AccessConfig,
    private readonly limits: Limits,
  ) {}

  addPersonas(): Promise<void> {
    return this.inDefault(async (sql, { id }) => {
      for (const { username, name, role, groups } of PERSONAS) {
        const added = await sql.run(ADD_PERSONA, id, username, name, [role, 'requester'], groups);
        if (added.length > 0) await ensureGroups(sql, id, groups);
      }
    });
  }

  linkAtStart(url: string): Promise<string | undefined> {
    const { demo, publicUrl: origin = url } = this.config;
    return this.inDefault(async (sql, namespace) => {
      const username = await (demo ? demoHost : firstAdministrator)(sql, namespace.id);
      if (username === undefined) return undefined;
      const lifeMs = this.limits.signInLinkMs;
      return (await makeLink(sql, { namespace, username, origin, lifeMs, opensDemo: demo })).url;
    });
  }

  private async inDefault<Result>(work: (sql: Sql, namespace: Namespace) => Promise<Result>): Promise<Result> {
    const namespace = must(await this.namespaces.named('default'), 'default namespace');
    return this.database.transaction(async (sql) => {
      await lockAccounts(sql, namespace.id);
      return work(sql, namespace);
    });
  }
}

async function demoHost(sql: Sql, namespaceId: number): Promise<string> {
  const [first] = await sql.run(ADMINISTRATORS, namespaceId);
  if (!first) await restoreAdministrator(sql, namespaceId, FIRST_ADMINISTRATOR);
  return first?.username ?? FIRST_ADMINISTRATOR;
}

/** A restart does not undo it if someone has disabled the account, or taken its role. */
async function firstAdministrator(sql: Sql, namespaceId: number): Promise<string | undefined> {
  const administrators = await sql.run(ADMINISTRATORS, namespaceId);
  if (administrators.some(({ hasPassword }) => hasPassword)) return undefined;
  const added = await sql.run(ADD_FIRST, namespaceId, FIRST_ADMINISTRATOR, 'Administrator');
  return [...added, ...administrators].find(({ username }) => username === FIRST_ADMINISTRATOR)?.username;
}
