import { expect, it, onTestFinished } from 'vitest';
import { People, tokenOf } from '../../../../e2e/support/people.ts';
import { createDatabase } from '../../../../e2e/support/postgres.ts';
import type { RunningServer } from '../index.ts';
import { ADMIN_KEY, nodeOn, refusal } from '../spec-support/nodes.ts';

const PASSWORD = 'correct horse battery';

/** Nodes on one new database. */
async function nodes(...modes: ('demo' | 'plain')[]) {
  const { url, drop } = await createDatabase();
  const started = await Promise.all(modes.map((mode) => nodeOn(url, { demo: mode === 'demo' })));
  onTestFinished(() => Promise.all(started.map((node) => node.close())).then(drop));
  const people = new People({ url: started[0].url, apiKey: ADMIN_KEY });
  const openLinkOf = async (node: RunningServer) => {
    const browser = people.stranger();
    await browser.call('signInByLink', { body: { token: tokenOf(await node.signInLink()) } });
    return browser;
  };
  return { started, people, openLinkOf };
}

it('gives a link until an administrator has a password, and never revives a disabled one', async () => {
  const { started, people, openLinkOf } = await nodes('plain');
  const [node] = started;
  const first = await openLinkOf(node);
  expect(await first.call('getSession')).toMatchObject({ roles: ['admin'], needsPassword: true, personas: [] });
  expect((await first.call('listUsers')).items).toMatchObject([{ username: 'admin', hasPassword: false }]);

  await (await openLinkOf(node)).call('changePassword', { body: { password: PASSWORD } });
  expect(await node.signInLink()).toBeUndefined();

  await people.admin.call('updateUser', { id: 'admin', body: { disabled: true } });
  expect(await node.signInLink()).toBeUndefined();
});

it("lets whoever opened the demo's link, and nobody else, switch between its people", async () => {
  const { started, people, openLinkOf } = await nodes('demo', 'plain');
  const [demo, plain] = started;
  const [host, sameAdmin] = [await openLinkOf(demo), await people.signIn('admin')];
  const colleague = await people.add('colleague', { roles: ['admin'] });
  const become = (username: string) => ({ body: { username } });

  const seen = [];
  for (const { username } of (await host.call('getSession')).personas) {
    const { roles, groups } = await host.call('switchPersona', become(username));
    seen.push(`${username}: ${roles.join()} in ${groups.join()}`);
  }

  expect(seen).toEqual([
    'admin: admin in operators',
    'analyst: analyst,requester in staff',
    'approver-1: approver,requester in finance,managers,staff',
    'approver-2: approver,requester in finance,managers,staff',
    'operator: operator,requester in operators,staff',
  ]);
  expect(await host.attempt('listUsers')).toMatchObject(refusal(403, 'FORBIDDEN'));
  expect(await host.attempt('switchPersona', become('colleague'))).toMatchObject(refusal(403, 'FORBIDDEN'));
  for (const other of [sameAdmin, colleague]) {
    expect(await other.attempt('switchPersona', become('operator'))).toMatchObject(refusal(403, 'FORBIDDEN'));
  }
  for (const answer of [
    await host.attempt('changePassword', { body: { password: PASSWORD } }),
    await colleague.attempt('updateUser', { id: 'operator', body: { password: PASSWORD } }),
    await colleague.attempt('createSignInLink', { id: 'operator' }),
  ]) {
    expect(answer).toMatchObject(refusal(409, 'PERSONA'));
  }
  expect((await host.via(plain).attempt('getSession')).status).toBe(401);

  await sameAdmin.call('changePassword', { body: { password: PASSWORD } });
  expect((await host.attempt('getSession')).status).toBe(401);

  const later = await openLinkOf(demo);
  await later.call('switchPersona', become('analyst'));
  await people.admin.call('updateUser', { id: 'admin', body: { roles: ['viewer'] } });
  expect((await later.attempt('getSession')).status).toBe(401);
});
