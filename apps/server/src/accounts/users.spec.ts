import { describe, expect, it } from 'vitest';
import type { Caller } from '../../../../e2e/support/people.ts';
import { refusal, useNodes } from '../spec-support/nodes.ts';

const cluster = useNodes(2, { testClock: true, env: { MILLRACE_TEST_CLOCK_START: '2030-01-01T00:00:00Z' } });
const PASSWORD = 'correct horse battery';

const usernames = async (admin: Caller, query = {}) =>
  (await admin.call('listUsers', { query })).items.map(({ username }) => username);

describe('a user', () => {
  it('is made once in a namespace, in lower case, with its groups', async () => {
    const [{ people }, other] = [await cluster.tenant(), await cluster.tenant()];
    const body = {
      username: 'Clerk@Example.com',
      roles: ['requester', 'approver'],
      groups: ['Staff', 'staff', 'Büro'],
    };

    expect(await people.admin.call('createUser', { body })).toMatchObject({
      username: 'clerk@example.com',
      name: 'clerk@example.com',
      email: null,
      roles: ['approver', 'requester'],
      groups: ['büro', 'staff'],
      hasPassword: false,
    });

    expect(await people.admin.attempt('createUser', { body })).toMatchObject(refusal(409, 'USER_EXISTS'));
    const id = body.username;
    expect(await other.people.admin.attempt('getUser', { id })).toMatchObject(refusal(404, 'USER_NOT_FOUND'));
    expect((await other.people.admin.attempt('createUser', { body })).status).toBe(201);
  });

  it.each([
    [{ username: 'key:1' }, 'INVALID_REQUEST', 'username'],
    [{ username: '..' }, 'INVALID_REQUEST', 'username'],
    [{ username: 'x'.repeat(101) }, 'INVALID_REQUEST', 'username'],
    [{ name: 'One\r\nBcc: two' }, 'INVALID_REQUEST', 'name'],
    [{ email: 'one@example.com, two@example.com' }, 'INVALID_REQUEST', 'email'],
    [{ roles: [] }, 'INVALID_REQUEST', 'at least one role'],
    [{ roles: ['root'] }, 'INVALID_REQUEST', 'roles'],
    [{ groups: ['a, b'] }, 'INVALID_REQUEST', 'no comma'],
    [{ password: 'x'.repeat(1025) }, 'INVALID_REQUEST', 'password'],
    [{ password: 'too short' }, 'WEAK_PASSWORD', 'fewer than 12'],
    [{ password: 'abababababab' }, 'WEAK_PASSWORD', 'repeats'],
    [{ password: 'Accounts-Clerk' }, 'WEAK_PASSWORD', 'is the username'],
  ])('is refused for bad input %#', async (fields, code, detail) => {
    const { admin } = (await cluster.tenant()).people;
    const body = { username: 'accounts-clerk', roles: ['approver'], ...fields };
    expect(await admin.attempt('createUser', { body })).toMatchObject(refusal(400, code, detail));
    expect(await usernames(admin)).toEqual([]);
  });

  it('is found by text, group and role, a page at a time', async () => {
    const { people } = await cluster.tenant();
    const { admin } = people;
    await people.add('a', { name: '100% Sales', groups: ['sales'] });
    await people.add('b', { email: 'desk@example.com', roles: ['operator'] });
    await people.add('c');

    expect(await usernames(admin, { text: '%' })).toEqual(['a']);
    expect(await usernames(admin, { text: 'DESK@' })).toEqual(['b']);
    expect(await usernames(admin, { group: 'operators' })).toEqual(['b']);
    expect(await usernames(admin, { role: 'approver' })).toEqual(['a', 'c']);
    const { items, next } = await admin.call('listUsers', { query: { limit: 2 } });
    expect(items).toHaveLength(2);
    const rest = await admin.call('listUsers', { query: { limit: 2, cursor: next! } });
    expect(rest).toMatchObject({ items: [{ username: 'c' }], next: null });
    expect(await admin.attempt('listUsers', { query: { text: '\0' } })).toMatchObject(refusal(400, 'INVALID_TEXT'));
  });

  it('has new roles and groups at the next call, on every node', async () => {
    const { people } = await cluster.tenant();
    const traits = { roles: ['admin' as const], name: 'Clerk', email: 'clerk@example.com' };
    const person = (await people.add('clerk', traits)).via(cluster.nodes[1]);
    await person.call('listUsers');

    const body = { roles: ['approver'], groups: ['finance'], email: '' };
    expect(await people.admin.call('updateUser', { id: 'clerk', body })).toMatchObject({ name: 'Clerk', email: null });

    expect(await person.attempt('listUsers')).toMatchObject(refusal(403, 'FORBIDDEN'));
    expect(await person.call('getSession')).toMatchObject({ roles: ['approver'], groups: ['finance'] });
  });

  it.each([{ disabled: true }, { password: PASSWORD }])('loses sessions and links for good at %o', async (body) => {
    const { people } = await cluster.tenant();
    const person = await people.add('clerk');
    const { token } = await people.admin.call('createSignInLink', { id: 'clerk' });

    await people.admin.call('updateUser', { id: 'clerk', body });
    await people.admin.call('updateUser', { id: 'clerk', body: { disabled: false } });

    expect((await person.via(cluster.nodes[1]).attempt('getSession')).status).toBe(401);
    expect((await people.stranger().attempt('signInByLink', { body: { token } })).status).toBe(401);
  });

  it('gets no link while disabled', async () => {
    const { people } = await cluster.tenant();
    await people.add('clerk');
    await people.admin.call('updateUser', { id: 'clerk', body: { disabled: true } });
    expect(await people.admin.attempt('createSignInLink', { id: 'clerk' })).toMatchObject(
      refusal(409, 'USER_DISABLED'),
    );
  });
});

describe('the last administrator', () => {
  it('cannot step down until another one can sign in', async () => {
    const { people } = await cluster.tenant();
    const first = await people.add('first', { roles: ['admin'] });
    const second = await people.add('second', { roles: ['admin'] });

    for (const body of [{ disabled: true }, { roles: ['operator'] }]) {
      expect(await first.attempt('updateUser', { id: 'first', body })).toMatchObject(
        refusal(409, 'LAST_ADMINISTRATOR'),
      );
    }

    await second.call('changePassword', { body: { password: PASSWORD } });
    expect((await first.attempt('updateUser', { id: 'first', body: { roles: ['operator'] } })).status).toBe(200);
  });

  it('stays when two step down at the same moment', async () => {
    const { people } = await cluster.tenant();
    const admins = await Promise.all(
      ['a', 'b'].map((name) => people.add(name, { roles: ['admin'], password: PASSWORD })),
    );

    const answers = await Promise.all(
      admins.map((admin, index) =>
        admin.via(cluster.nodes[index]).attempt('updateUser', { id: admin.username, body: { roles: ['viewer'] } }),
      ),
    );

    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409]);
    expect(await usernames(people.admin, { role: 'admin' })).toHaveLength(1);
  });
});

describe('a group', () => {
  it('takes and loses members, and is taken from them when it is deleted', async () => {
    const { people } = await cluster.tenant();
    const { admin } = people;
    const [a, b] = [await people.add('a', { groups: ['r&d / lab', 'staff'] }), await people.add('b')];
    const name = 'R&D / Lab';

    const saved = await admin.call('saveGroup', { body: { name, description: 'Research', add: ['b'], remove: ['a'] } });

    expect(saved).toEqual({ name: 'r&d / lab', description: 'Research', members: 1 });
    expect([(await a.call('getSession')).groups, (await b.call('getSession')).groups]).toEqual([
      ['staff'],
      [saved.name],
    ]);
    const unknown = await admin.attempt('saveGroup', { body: { name, add: ['a', 'nobody'] } });
    expect(unknown).toMatchObject(refusal(404, 'USER_NOT_FOUND', 'nobody'));
    expect((await admin.call('listGroups')).items).toContainEqual(saved);

    await admin.call('deleteGroup', { id: name });

    expect((await b.call('getSession')).groups).toEqual([]);
    expect((await admin.call('listGroups')).items.map((group) => group.name)).toEqual(['operators', 'staff']);
    expect(await admin.attempt('deleteGroup', { id: name })).toMatchObject(refusal(404, 'GROUP_NOT_FOUND'));
    expect(await admin.attempt('deleteGroup', { id: 'operators' })).toMatchObject(refusal(409, 'BUILT_IN_GROUP'));
  });
});

describe('an absence', () => {
  const ALWAYS = { from: '2030-01-01T00:00:00Z', until: '2040-01-01T00:00:00Z' };
  const standsInFor = async (person: Caller) =>
    (await person.call('getSession')).standsInFor.map(({ username }) => username);

  it('holds from its start until its end, by a clock that signs nobody out', async () => {
    const tenant = await cluster.tenant();
    const [away, substitute] = [await tenant.people.add('away'), await tenant.people.add('substitute')];
    const body = { from: '2030-01-02T01:00:00+01:00', until: '2030-02-01T00:00:00Z', substitute: 'Substitute' };

    const { absence } = await away.call('setOwnAbsence', { body });

    expect(absence).toMatchObject({
      from: '2030-01-02T00:00:00.000Z',
      substitute: { username: 'substitute' },
      isCovered: true,
    });
    expect(await standsInFor(substitute)).toEqual([]);
    await tenant.advance('1d');
    expect(await standsInFor(substitute)).toEqual(['away']);
    await tenant.advance('30d');
    expect(await standsInFor(substitute)).toEqual([]);
    expect((await away.call('getProfile')).absence).toBeNull();
  });

  it('is not passed on, and counts only while both can work', async () => {
    const { people } = await cluster.tenant();
    const [a, b, c] = [await people.add('a'), await people.add('b'), await people.add('c')];
    await a.call('setOwnAbsence', { body: { ...ALWAYS, substitute: 'b' } });
    await people.admin.call('setUserAbsence', { id: 'b', body: { ...ALWAYS, substitute: 'c' } });
    expect([await standsInFor(b), await standsInFor(c)]).toEqual([['a'], ['b']]);

    await people.admin.call('updateUser', { id: 'a', body: { disabled: true } });
    await people.admin.call('updateUser', { id: 'c', body: { roles: ['requester'] } });
    expect([await standsInFor(b), await standsInFor(c)]).toEqual([[], []]);

    expect((await b.call('getProfile')).absence).toMatchObject({ isCovered: false });
    expect((await b.call('endOwnAbsence')).absence).toBeNull();
  });

  it.each([
    [{ substitute: 'away' }, 'INVALID_SUBSTITUTE'],
    [{ substitute: 'nobody' }, 'INVALID_SUBSTITUTE'],
    [{ substitute: 'requester' }, 'INVALID_SUBSTITUTE'],
    [{ until: ALWAYS.from }, 'INVALID_ABSENCE'],
    [{ from: '2020-01-01T00:00:00Z', until: '2021-01-01T00:00:00Z' }, 'INVALID_ABSENCE'],
    [{ from: '0000-01-01T00:00:00Z' }, 'INVALID_REQUEST'],
    [{ until: '2040-02-30T00:00:00Z' }, 'INVALID_REQUEST'],
  ])('is refused for %o', async (fields, code) => {
    const { people } = await cluster.tenant();
    const away = await people.add('away');
    await Promise.all([people.add('fit'), people.add('requester', { roles: ['requester'] })]);

    const answer = await away.attempt('setOwnAbsence', { body: { ...ALWAYS, substitute: 'fit', ...fields } });

    expect(answer).toMatchObject(refusal(400, code));
    expect((await away.call('searchSubstitutes')).items).toEqual([{ username: 'fit', name: 'fit' }]);
  });
});
