import type { Session } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { personOf, type SignedIn } from '../access/principal.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { ApiError, invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { checksumOf } from '../storage/hashes.ts';
import { HashingTurns } from './hashing-turns.ts';
import { checkStrength, hashPassword, isOutdated } from './passwords.ts';
import { endSessions, openSession, Sessions, type Device } from './sessions.ts';
import { Throttle } from './throttle.ts';
import { newToken } from './tokens.ts';
import { personaHasNoSignIn } from './users.service.ts';

const CREDENTIAL = statement<{ hash: string | null; isPersona: boolean }>(`
  SELECT password_hash AS hash, is_persona AS "isPersona" FROM account
  WHERE namespace_id = $1 AND username = $2 AND NOT disabled`);

/** Finds nothing if the password was changed, or the account disabled, while the hash was computed. */
const ENTER_BY_PASSWORD = statement<{ username: string }>(`
  UPDATE account SET signed_in_at = now(), password_hash = $4
  WHERE namespace_id = $1 AND username = $2 AND password_hash = $3 AND NOT disabled RETURNING username`);

const ENTER_BY_LINK = statement(`
  UPDATE account a SET signed_in_at = now() FROM sign_in_link l
  WHERE l.namespace_id = $1 AND l.hash = $2 AND l.expires_at > now()
    AND (a.namespace_id, a.username) = (l.namespace_id, l.username)`);

const USE_LINK = statement<{ username: string; opensDemo: boolean }>(`
  DELETE FROM sign_in_link WHERE namespace_id = $1 AND hash = $2 AND expires_at > now()
  RETURNING username, opens_demo AS "opensDemo"`);

const SET_PASSWORD = statement('UPDATE account SET password_hash = $3 WHERE namespace_id = $1 AND username = $2');
const RENEW = statement<{ id: string }>('UPDATE session SET by_link = false, hash = $2 WHERE id = $1 RETURNING id');

const PERSONAS = statement<Session['personas'][number]>(`
  SELECT username, name, roles FROM account WHERE namespace_id = $1 AND NOT disabled AND (is_persona OR username = $2)
  ORDER BY is_persona, username`);

const SWITCH = statement('UPDATE session SET username = $2, hash = $3 WHERE id = $1');

/** The same words whatever was wrong, so that they do not tell who has an account. */
const wrongPassword = (): ApiError =>
  new ApiError(
    401,
    'WRONG_PASSWORD',
    'The username or the password is wrong. Try again, or ask an administrator for a sign-in link.',
  );

const sessionEnded = (): ApiError => new ApiError(401, 'UNAUTHENTICATED', 'Your session has ended. Sign in again.');

/** What proves who someone is. Each way in answers with the token for the session's cookie. */
@Injectable()
export class SignInService {
  constructor(
    private readonly database: Database,
    private readonly sessions: Sessions,
    private readonly throttle: Throttle,
    private readonly turns: HashingTurns,
  ) {}

  async byPassword({ namespace, body }: Call<'signIn'>, device: Device): Promise<string> {
    const username = body.username.trim().toLowerCase();
    const [account] = await this.database.transaction((sql) => sql.run(CREDENTIAL, namespace.id, username));
    const attempt = { namespace: namespace.name, username, address: device.address };
    const stored = account?.hash;
    if (!(await this.throttle.check(attempt, body.password, stored)) || !stored) throw wrongPassword();
    const hash = isOutdated(stored) ? await this.turns.take(() => hashPassword(body.password)) : stored;
    return this.database.transaction(async (sql) => {
      const [entered] = await sql.run(ENTER_BY_PASSWORD, namespace.id, username, stored, hash);
      if (!entered) throw wrongPassword();
      return openSession(sql, namespace.id, { ...device, username, byLink: false, opensDemo: false });
    });
  }

  byLink({ namespace, body }: Call<'signInByLink'>, device: Device): Promise<string> {
    const hash = checksumOf(body.token);
    return this.database.transaction(async (sql) => {
      await sql.run(ENTER_BY_LINK, namespace.id, hash);
      const [link] = await sql.run(USE_LINK, namespace.id, hash);
      if (link) return openSession(sql, namespace.id, { ...device, ...link, byLink: true });
      const detail =
        'This link was used already, or has expired. Ask an administrator for a new one. ' +
        'If you are the administrator, run `millrace admin-link`.';
      throw new ApiError(401, 'LINK_INVALID', detail);
    });
  }

  async switchPersona({ namespace, principal, body }: Call<'switchPersona'>): Promise<string> {
    const person = personOf(principal);
    const personas = await this.personasOf(namespace, person);
    if (!personas.some(({ username }) => username === body.username)) {
      const detail =
        personas.length === 0
          ? 'Only whoever opened the link that `millrace serve --demo` printed may switch. Open that link.'
          : `That is not one of the demo's people. Choose from ${personas.map(({ username }) => username).join(', ')}.`;
      throw new ApiError(403, 'FORBIDDEN', detail);
    }
    const { token, hash } = newToken();
    await this.database.transaction((sql) => sql.run(SWITCH, person.sessionId, body.username, hash));
    return token;
  }

  /** The session gets a new token too, so that a copy of its cookie ends with the old password. */
  async changePassword({ namespace, principal, body }: Call<'changePassword'>, { address }: Device): Promise<string> {
    const { username, needsPassword, sessionId } = personOf(principal);
    const [account] = await this.database.transaction((sql) => sql.run(CREDENTIAL, namespace.id, username));
    if (account?.isPersona) throw personaHasNoSignIn(username);
    checkStrength(body.password, username);
    const attempt = { namespace: namespace.name, username, address };
    if (!needsPassword && !(body.current && (await this.throttle.check(attempt, body.current, account?.hash)))) {
      const detail = 'The current password is wrong. If you have lost it, ask an administrator for a sign-in link.';
      throw invalid('WRONG_PASSWORD', detail);
    }
    const passwordHash = await this.turns.take(() => hashPassword(body.password));
    const { token, hash } = newToken();
    await this.database.transaction(async (sql) => {
      await sql.run(SET_PASSWORD, namespace.id, username, passwordHash);
      if ((await sql.run(RENEW, sessionId, hash)).length === 0) throw sessionEnded();
      await endSessions(sql, namespace.id, username, sessionId);
    });
    await this.throttle.forgive(attempt);
    return token;
  }

  async describeToken(namespace: Namespace, token: string): Promise<Session> {
    const principal = await this.sessions.identify(namespace.id, token, { isActivity: false });
    if (!principal) throw sessionEnded();
    return this.describe(namespace, personOf(principal));
  }

  async describe(namespace: Namespace, person: SignedIn): Promise<Session> {
    return {
      username: person.username,
      name: person.name,
      namespace: namespace.name,
      roles: [...person.roles],
      groups: [...person.groups],
      standsInFor: person.standsInFor.map(({ username, name }) => ({ username, name })),
      needsPassword: person.needsPassword,
      personas: await this.personasOf(namespace, person),
    };
  }

  private async personasOf({ id }: Namespace, { demoHost }: SignedIn): Promise<Session['personas']> {
    return demoHost === undefined ? [] : this.database.transaction((sql) => sql.run(PERSONAS, id, demoHost));
  }
}
