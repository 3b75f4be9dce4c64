import { randomBytes, scryptSync } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Caller, type Parts } from '../../../../e2e/support/people.ts';
import { nodeOn, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(2, {
  env: {
    MILLRACE_TRUSTED_PROXIES: '127.0.0.1',
    MILLRACE_LIMIT_SIGN_IN_FAILURES: '2',
    MILLRACE_LIMIT_ACCOUNT_FAILURES: '4',
    MILLRACE_LIMIT_ADDRESS_FAILURES: '5',
  },
});

const PASSWORD = 'correct horse battery';
const WRONG = refusal(401, 'WRONG_PASSWORD');
const THROTTLED = refusal(429, 'TOO_MANY_ATTEMPTS', /Try again in 15 minutes/);
const ENDED = refusal(401, 'UNAUTHENTICATED');

let addresses = 0;
/** As a proxy would name it. The range is one that is kept for examples. */
const newAddress = () => ({ 'x-forwarded-for': `192.0.2.${++addresses}` });

async function scene() {
  const tenant = await cluster.tenant();
  return { tenant, people: tenant.people, person: await tenant.people.add('clerk', { password: PASSWORD }) };
}

const signIn = (tenant: Tenant, username: string, password: string, headers: Parts['headers'] = newAddress()) =>
  tenant.people.stranger().attempt('signIn', { body: { username, password }, headers });

const inSessionsOf = ({ name }: Tenant, change: string) =>
  cluster.query(`UPDATE session SET ${change} WHERE namespace_id = (SELECT id FROM namespace WHERE name = $1)`, [name]);

describe('a password', () => {
  it('signs in on every node, with a cookie that no script and no other site can use', async () => {
    const { tenant, people } = await scene();
    const browser = people.stranger();

    const { body, headers } = await browser.attempt('signIn', { body: { username: ' Clerk', password: PASSWORD } });

    expect(body).toMatchObject({ username: 'clerk', roles: ['approver'], needsPassword: false, personas: [] });
    expect(headers.get('set-cookie')).toMatch(
      new RegExp(`^millrace\\.${tenant.name}=[\\w-]{43}; Path=/; Max-Age=1209600; HttpOnly; SameSite=Strict$`),
    );
    const again = await browser.via(cluster.nodes[1]).attempt('getSession');
    expect(again.body).toEqual(body);
    expect(again.headers.get('cache-control')).toBe('no-store');
  });

  it('gets a cookie for https alone behind a proxy that speaks it', async () => {
    const { people } = await scene();
    const [browser, headers] = [people.stranger(), { 'x-forwarded-proto': 'https' }];

    const answer = await browser.attempt('signIn', { body: { username: 'clerk', password: PASSWORD }, headers });

    expect(answer.headers.get('set-cookie')).toMatch(/^__Host-millrace\..*; Secure$/);
    expect((await browser.attempt('getSession', { headers })).status).toBe(200);
    browser.cookie = browser.cookie.replace('__Host-', '');
    expect(await browser.attempt('getSession', { headers })).toMatchObject(ENDED);
  });

  it('is refused in the same words whatever is wrong', async () => {
    const { tenant, people } = await scene();
    await people.add('linked');
    await people.add('gone', { password: PASSWORD });
    await people.admin.call('updateUser', { id: 'gone', body: { disabled: true } });
    const nowhere = new Caller({ url: tenant.node.url, namespace: 'nowhere' });

    const first = await signIn(tenant, 'clerk', 'not the password');
    const others = [
      ...(await Promise.all(['nobody', 'linked', 'gone'].map((username) => signIn(tenant, username, PASSWORD)))),
      await nowhere.attempt('signIn', { body: { username: 'clerk', password: PASSWORD }, headers: newAddress() }),
    ];

    expect(first).toMatchObject(WRONG);
    expect(others.map(({ body }) => body)).toEqual(others.map(() => first.body));
  });

  it('is stored as a salted hash that names its cost, and tokens as hashes too', async () => {
    const { people, person } = await scene();
    await people.add('twin', { password: PASSWORD });
    const { token } = await people.admin.call('createSignInLink', { id: 'twin' });

    const hashes = await cluster.query('SELECT password_hash AS hash FROM account WHERE password_hash IS NOT NULL');
    const stored = await cluster.query(`
      SELECT a::text AS text FROM account a UNION ALL SELECT s::text || encode(hash, 'escape') FROM session s
      UNION ALL SELECT l::text || encode(hash, 'escape') FROM sign_in_link l`);

    for (const { hash } of hashes) expect(hash).toMatch(/^\$scrypt\$ln=15,r=8,p=3\$/);
    expect(new Set(hashes.map(({ hash }) => hash)).size).toBe(hashes.length);
    for (const secret of [PASSWORD, token, person.browserCookie.value]) {
      expect(JSON.stringify(stored)).not.toContain(secret);
    }
  });

  it('is hashed again at sign-in if it was stored at another cost, however its letters are composed', async () => {
    const tenant = await cluster.tenant();
    await tenant.people.add('veteran');
    const salt = randomBytes(16);
    const key = scryptSync('cr\u00e8me fraiche', salt, 32, { N: 1024, r: 8, p: 1 });
    const old = `$scrypt$ln=10,r=8,p=1$${salt.toString('base64url')}$${key.toString('base64url')}`;
    await cluster.query(`UPDATE account SET password_hash = $1 WHERE username = 'veteran'`, [old]);

    expect((await signIn(tenant, 'veteran', 'cre\u0300me fraiche')).status).toBe(200);

    const [{ hash }] = await cluster.query(`SELECT password_hash AS hash FROM account WHERE username = 'veteran'`);
    expect(hash).toMatch(/^\$scrypt\$ln=15,/);
    expect((await signIn(tenant, 'veteran', 'cr\u00e8me fraiche')).status).toBe(200);
  });

  it('is changed only with the current one, which ends every other way in', async () => {
    const { tenant, people, person: other } = await scene();
    const browser = people.stranger();
    await browser.call('signIn', { body: { username: 'clerk', password: PASSWORD } });
    const [copy, password] = [browser.via(tenant.node), 'a wholly new phrase'];
    const { token } = await people.admin.call('createSignInLink', { id: 'clerk' });
    const change = (body: object) => browser.attempt('changePassword', { body, headers: newAddress() });

    expect(await change({ password })).toMatchObject(refusal(400, 'WRONG_PASSWORD'));
    expect(await change({ current: 'a guess', password })).toMatchObject(refusal(400, 'WRONG_PASSWORD'));
    expect(await change({ current: PASSWORD, password: 'short' })).toMatchObject(refusal(400, 'WEAK_PASSWORD'));
    expect((await change({ current: PASSWORD, password })).status).toBe(200);

    expect((await browser.attempt('getSession')).status).toBe(200);
    for (const ended of [other, copy]) expect(await ended.attempt('getSession')).toMatchObject(ENDED);
    expect((await people.stranger().attempt('signInByLink', { body: { token } })).status).toBe(401);
    expect(await signIn(tenant, 'clerk', PASSWORD)).toMatchObject(WRONG);
    expect((await signIn(tenant, 'clerk', password)).status).toBe(200);
  });
});

describe('guessing', () => {
  it.each(['clerk', 'nobody'])(
    'at %s from one address stops, also for guesses sent together to two nodes',
    async (name) => {
      const { tenant } = await scene();
      const from = newAddress();

      const guesses = await times(8, (index) => signIn(tenant.via(cluster.nodes[index % 2]), name, 'a guess', from));

      expect(guesses.map(({ status }) => status).sort((a, b) => a - b)).toEqual([
        401, 401, 429, 429, 429, 429, 429, 429,
      ]);
      const refused = await signIn(tenant, name, PASSWORD, from);
      expect(refused).toMatchObject(THROTTLED);
      expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(800);
      expect((await signIn(tenant, 'clerk', PASSWORD)).status).toBe(200);
    },
  );

  it('at one account from many addresses stops until the window ends, and a link still lets its owner in', async () => {
    const { tenant, people } = await scene();
    await times(4, () => signIn(tenant, 'clerk', 'a guess'));

    expect(await signIn(tenant, 'clerk', PASSWORD)).toMatchObject(THROTTLED);
    expect(await (await people.signIn('clerk')).call('getSession')).toMatchObject({ username: 'clerk' });

    await cluster.query('UPDATE sign_in_failure SET resets_at = now()');
    expect((await signIn(tenant, 'clerk', PASSWORD)).status).toBe(200);
  });

  it('at many accounts from one IPv6 network stops, whatever the guesser claims to be, and right passwords are free', async () => {
    const { tenant } = await scene();
    const from = (index: number) => ({ 'x-forwarded-for': `198.51.100.${index}, 2001:db8:0:1::${index + 1}` });
    await times(4, (index) => signIn(tenant, `user-${index}`, 'a guess', from(index)));
    for (const index of [4, 5]) expect((await signIn(tenant, 'clerk', PASSWORD, from(index))).status).toBe(200);

    expect(await signIn(tenant, 'another', 'a guess', from(6))).toMatchObject(WRONG);

    expect(await signIn(tenant, 'clerk', PASSWORD, from(7))).toMatchObject(THROTTLED);
    expect((await signIn(tenant, 'clerk', PASSWORD, { 'x-forwarded-for': '2001:db8:0:2::1' })).status).toBe(200);
  });

  it('at the current password from inside a session stops too', async () => {
    const { tenant, person } = await scene();
    await inSessionsOf(tenant, 'by_link = false');
    const guess = { body: { current: 'a guess', password: 'a wholly new phrase' }, headers: newAddress() };
    await times(2, () => person.attempt('changePassword', guess));
    expect(await person.attempt('changePassword', guess)).toMatchObject(THROTTLED);
  });

  it('cannot name its own address where no proxy is trusted', async () => {
    const node = await nodeOn(cluster.databaseUrl, { env: { MILLRACE_LIMIT_SIGN_IN_FAILURES: '1' } });
    onTestFinished(() => node.close());
    const tenant = (await cluster.tenant()).via(node);
    expect(await signIn(tenant, 'clerk', 'a guess')).toMatchObject(WRONG);
    expect(await signIn(tenant, 'clerk', 'a guess')).toMatchObject(THROTTLED);
  });
});

describe('a link', () => {
  it('works once, in its own namespace, even if it is opened twice at once', async () => {
    const [{ tenant, people }, elsewhere] = [await scene(), await scene()];
    const { url, token } = await people.admin.call('createSignInLink', { id: 'clerk' });
    const open = (browser: Caller) => browser.attempt('signInByLink', { body: { token } });

    expect(url).toBe(`${tenant.node.url}/n/${tenant.name}/sign-in#token=${token}`);
    expect(await open(elsewhere.people.stranger())).toMatchObject(refusal(401, 'LINK_INVALID'));
    const answers = await times(6, (index) => open(people.stranger().via(cluster.nodes[index % 2])));
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
  });

  it('expires', async () => {
    const { people } = await scene();
    const { token } = await people.admin.call('createSignInLink', { id: 'clerk' });
    await cluster.query('UPDATE sign_in_link SET expires_at = now()');
    const answer = await people.stranger().attempt('signInByLink', { body: { token } });
    expect(answer).toMatchObject(refusal(401, 'LINK_INVALID', 'millrace admin-link'));
  });

  it('replaces a lost password once, and only within the hour', async () => {
    const { tenant, people, person } = await scene();
    const body = { password: 'a wholly new phrase' };

    await person.call('changePassword', { body });
    expect(await person.attempt('changePassword', { body })).toMatchObject(refusal(400, 'WRONG_PASSWORD'));

    const late = await people.signIn('clerk');
    expect((await late.call('getSession')).needsPassword).toBe(true);
    await inSessionsOf(tenant, `created_at = now() - interval '61 minutes'`);
    expect(await late.attempt('changePassword', { body })).toMatchObject(refusal(400, 'WRONG_PASSWORD'));
  });
});

describe('a session', () => {
  it.each([
    ['created_at', '14 days'],
    ['last_seen_at', '3 days'],
  ])('ends when its %s is %s ago', async (column, age) => {
    const tenant = await cluster.tenant();
    const person = await tenant.people.add('clerk');

    await inSessionsOf(tenant, `${column} = now() - interval '${age}' + interval '2 hours'`);
    expect((await person.attempt('getSession')).status).toBe(200);
    const [{ lastSeenAt }] = (await person.call('listOwnSessions')).items;
    expect(Date.parse(lastSeenAt)).toBeGreaterThan(Date.now() - 3_600_000);

    await inSessionsOf(tenant, `${column} = now() - interval '${age} 2 hours'`);
    expect(await person.attempt('getSession')).toMatchObject(ENDED);
    expect((await tenant.people.admin.call('listUserSessions', { id: 'clerk' })).items).toEqual([]);
  });

  it('ends on every node at sign-out, also for a copy of its cookie', async () => {
    const person = await (await cluster.tenant()).people.add('clerk');
    const copy = person.via(cluster.nodes[1]);
    await copy.call('getSession');

    const { headers } = await person.attempt('signOut');

    expect(headers.get('set-cookie')).toContain('=; Path=/; Max-Age=0;');
    expect(await copy.attempt('getSession')).toMatchObject(ENDED);
  });

  it('is ended by its owner or an administrator, and by nobody else', async () => {
    const { people } = await cluster.tenant();
    const [first, colleague] = [await people.add('clerk'), await people.add('colleague')];
    const [second, third] = await times(2, () => people.signIn('clerk'));
    const { id } = (await second.call('listOwnSessions')).items.find(({ isCurrent }) => isCurrent)!;
    const statuses = () =>
      Promise.all([first, second, third].map(async (one) => (await one.attempt('getSession')).status));

    for (const body of [{ id }, { id: 'not a number' }]) {
      expect(await colleague.attempt('endOwnSessions', { body })).toMatchObject(refusal(404, 'SESSION_NOT_FOUND'));
    }
    await first.call('endOwnSessions', { body: { id } });
    expect(await statuses()).toEqual([200, 401, 200]);
    await first.call('endOwnSessions');
    expect(await statuses()).toEqual([200, 401, 401]);
    await people.admin.call('endUserSessions', { id: 'clerk' });
    expect(await statuses()).toEqual([401, 401, 401]);
    expect((await colleague.attempt('getSession')).status).toBe(200);
  });
});

describe('a call from another site', () => {
  it.each([
    { 'x-millrace': undefined },
    { origin: 'https://elsewhere.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
  ])('is refused for %o, at sign-in too', async (headers) => {
    const { people } = await cluster.tenant();
    const person = await people.add('clerk');
    const { token } = await people.admin.call('createSignInLink', { id: 'clerk' });

    const answers = [
      await people.stranger().attempt('signIn', { body: { username: 'clerk', password: PASSWORD }, headers }),
      await people.stranger().attempt('signInByLink', { body: { token }, headers }),
      await person.attempt('signOut', { headers }),
    ];

    for (const answer of answers) {
      expect(answer).toMatchObject(refusal(403, 'CROSS_SITE'));
      expect(answer.headers.get('access-control-allow-origin')).toBeNull();
    }
    await person.call('signOut', { headers: { origin: person.url } });
  });

  it('is not what a proxy that rewrites the host makes of our own', async () => {
    const origin = 'https://millrace.example';
    const node = await nodeOn(cluster.databaseUrl, { env: { MILLRACE_PUBLIC_URL: origin } });
    onTestFinished(() => node.close());
    const { people } = (await cluster.tenant()).via(node);
    await people.add('clerk');
    const { url, token } = await people.admin.call('createSignInLink', { id: 'clerk' });

    const answer = await people.stranger().attempt('signInByLink', { body: { token }, headers: { origin } });

    expect(url).toContain(`${origin}/n/`);
    expect(answer.headers.get('set-cookie')).toContain('; Secure');
  });
});

it.each([
  ['MILLRACE_TRUSTED_PROXIES', 'everyone'],
  ['MILLRACE_TRUSTED_PROXIES', '10.0.0.0/33'],
  ['MILLRACE_PUBLIC_URL', 'https://example.com/millrace'],
])('refuses to start with %s=%s', async (name, value) => {
  await expect(nodeOn(cluster.databaseUrl, { env: { [name]: value } })).rejects.toThrow(name);
});
