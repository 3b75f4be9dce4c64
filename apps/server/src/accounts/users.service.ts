import { ROLES, type BodyOf, type Page, type Role, type SignInLink, type User } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Author } from '../audit/record.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { conflict, invalid, type ApiError } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits } from '../limits.ts';
import { Clock } from '../time/clock.ts';
import { canStandIn, isAdministrator, lockAccounts } from './accounts.sql.ts';
import { auditUser, changesTo } from './audit.ts';
import { ensureGroups } from './groups.service.ts';
import { HashingTurns } from './hashing-turns.ts';
import { makeLink } from './links.ts';
import { checkStrength, hashPassword } from './passwords.ts';
import { endSessions } from './sessions.ts';
import { readUser, readUsers } from './users.repository.ts';

const INSERT = statement<{ username: string }>(`
  INSERT INTO account (namespace_id, username, name, email, roles, groups, password_hash)
  VALUES ($1, $2, $3, nullif($4, ''), $5, $6, $7) ON CONFLICT DO NOTHING RETURNING username`);

const UPDATE = statement(`
  UPDATE account SET name = $3, email = nullif($4, ''), roles = $5, groups = $6, disabled = $7,
    password_hash = coalesce($8, password_hash)
  WHERE namespace_id = $1 AND username = $2`);

const OTHER_ADMINISTRATOR = statement<{ username: string }>(`
  SELECT username FROM account a
  WHERE namespace_id = $1 AND username <> $2 AND ${isAdministrator('a')} AND password_hash IS NOT NULL LIMIT 1`);

const FIT_SUBSTITUTE = statement<{ username: string }>(
  `SELECT username FROM account a WHERE namespace_id = $1 AND username = $2 AND ${canStandIn('a')}`,
);

const SET_ABSENCE = statement(
  'UPDATE account SET absent_from = $3, absent_until = $4, substitute = $5 WHERE namespace_id = $1 AND username = $2',
);

const PAGE_SIZE = 100;

const inOrder = (roles: Role[]): Role[] => ROLES.filter((role) => roles.includes(role));
const administers = ({ roles, disabled }: Pick<User, 'roles' | 'disabled'>): boolean =>
  !disabled && roles.includes('admin');

export const personaHasNoSignIn = (username: string): ApiError =>
  conflict(
    'PERSONA',
    `"${username}" belongs to the demo, and has no password or link. Switch to them from the demo's link, or add a user.`,
  );

async function requireAnotherAdministrator(sql: Sql, namespaceId: number, username: string): Promise<void> {
  if ((await sql.run(OTHER_ADMINISTRATOR, namespaceId, username)).length > 0) return;
  throw conflict(
    'LAST_ADMINISTRATOR',
    'That would leave no administrator who can sign in. Another administrator must choose a password first.',
  );
}

@Injectable()
export class UsersService {
  constructor(
    private readonly database: Database,
    private readonly turns: HashingTurns,
    private readonly clock: Clock,
    private readonly limits: Limits,
  ) {}

  async list({ namespace, query }: Call<'listUsers'>): Promise<Page<User>> {
    const { limit = PAGE_SIZE } = query;
    const found = await this.database.snapshot((sql) =>
      readUsers(sql, namespace.id, { ...query, limit: limit + 1 }, this.clock.now()),
    );
    const items = found.slice(0, limit);
    return { items, next: found.length > limit ? (items.at(-1)?.username ?? null) : null };
  }

  get(namespaceId: number, username: string): Promise<User> {
    return this.database.transaction((sql) => readUser(sql, namespaceId, username, this.clock.now()));
  }

  async create(call: Call<'createUser'>): Promise<User> {
    const { namespace, body } = call;
    const { username, name = username, email, roles, groups = [] } = body;
    const hash = await this.hash(body.password, username);
    return this.database.transaction(async (sql) => {
      await lockAccounts(sql, namespace.id);
      const kept = await ensureGroups(sql, namespace.id, groups);
      const [made] = await sql.run(INSERT, namespace.id, username, name, email, inOrder(roles), kept, hash);
      if (!made)
        throw conflict('USER_EXISTS', `The username "${username}" is taken. Choose another, or change that user.`);
      await auditUser(sql, call, this.clock.now(), 'user.create', username, { roles: inOrder(roles), groups: kept });
      return readUser(sql, namespace.id, username, this.clock.now());
    });
  }

  async update(call: Call<'updateUser'>, username: string): Promise<User> {
    const { namespace, principal, body } = call;
    const hash = await this.hash(body.password, username);
    return this.change(namespace.id, username, async (sql, before) => {
      const { name, email, roles, groups, disabled } = { ...before, ...body };
      if (hash && before.isPersona) throw personaHasNoSignIn(username);
      // A key that does this is an administrator still, and may have to shut out the only one.
      const stepsDown = administers(before) && !administers({ roles, disabled });
      if (stepsDown && principal.person) await requireAnotherAdministrator(sql, namespace.id, username);
      const kept = await ensureGroups(sql, namespace.id, groups);
      await sql.run(UPDATE, namespace.id, username, name, email, inOrder(roles), kept, disabled, hash);
      if (hash || disabled) await endSessions(sql, namespace.id, username);
      const changes = changesTo(before, await readUser(sql, namespace.id, username, this.clock.now()), Boolean(hash));
      if (Object.keys(changes).length > 0)
        await auditUser(sql, call, this.clock.now(), 'user.change', username, changes);
    });
  }

  createLink(call: Call<'createSignInLink'>, username: string, origin: string): Promise<SignInLink> {
    const { namespace } = call;
    return this.database.transaction(async (sql) => {
      await lockAccounts(sql, namespace.id);
      const { isPersona, disabled } = await readUser(sql, namespace.id, username, this.clock.now());
      if (isPersona) throw personaHasNoSignIn(username);
      if (disabled) throw conflict('USER_DISABLED', `"${username}" is disabled. Enable them first.`);
      await auditUser(sql, call, this.clock.now(), 'user.link', username);
      return makeLink(sql, { namespace, username, origin, lifeMs: this.limits.signInLinkMs });
    });
  }

  setAbsence(author: Author, username: string, absence: BodyOf<'setOwnAbsence'>): Promise<User> {
    const namespaceId = author.namespace.id;
    const [from, until, { substitute }] = [new Date(absence.from), new Date(absence.until), absence];
    return this.change(namespaceId, username, async (sql) => {
      if (until <= from) throw invalid('INVALID_ABSENCE', 'The absence ends before it begins. Correct the dates.');
      if (until.getTime() <= this.clock.now()) {
        throw invalid('INVALID_ABSENCE', 'The absence is over already. Choose an end that is still to come.');
      }
      if (substitute === username || (await sql.run(FIT_SUBSTITUTE, namespaceId, substitute)).length === 0) {
        const detail = `"${substitute}" cannot stand in. Choose someone else who is an approver, an operator or an administrator.`;
        throw invalid('INVALID_SUBSTITUTE', detail);
      }
      await sql.run(SET_ABSENCE, namespaceId, username, from.toISOString(), until.toISOString(), substitute);
      await auditUser(sql, author, this.clock.now(), 'user.absence', username, absence);
    });
  }

  endAbsence(author: Author, username: string): Promise<User> {
    return this.change(author.namespace.id, username, async (sql) => {
      await sql.run(SET_ABSENCE, author.namespace.id, username, null, null, null);
      await auditUser(sql, author, this.clock.now(), 'user.absence', username, { substitute: null });
    });
  }

  private change(
    namespaceId: number,
    username: string,
    work: (sql: Sql, before: User) => Promise<unknown>,
  ): Promise<User> {
    return this.database.transaction(async (sql) => {
      await lockAccounts(sql, namespaceId);
      await work(sql, await readUser(sql, namespaceId, username, this.clock.now()));
      return readUser(sql, namespaceId, username, this.clock.now());
    });
  }

  private async hash(password: string | undefined, username: string): Promise<string | undefined> {
    if (password === undefined) return undefined;
    checkStrength(password, username);
    return this.turns.take(() => hashPassword(password));
  }
}
