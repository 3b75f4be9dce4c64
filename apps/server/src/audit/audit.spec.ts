import { text } from 'node:stream/consumers';
import { job } from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { inLine, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(1, { testClock: true });

const found = async (tenant: Tenant, selection = {}) =>
  (await tenant.sdk.searchAudit(selection)).items.map(({ action, subject }) => `${action} ${subject.id}`);

async function withOrders(...ids: string[]) {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('ship')));
  await Promise.all(ids.map((id) => tenant.start(id)));
  return tenant;
}

it('records an action once, with who and why, and nothing of one that was refused', async () => {
  const tenant = await withOrders('order');
  const operator = await tenant.people.add('operator', { roles: ['operator'] });
  const parts = { id: 'order', body: { reason: 'A duplicate' }, headers: { 'idempotency-key': 'once' } };
  await times(3, () => operator.call('terminateWorkflow', parts));
  expect((await tenant.post('/workflows/order/terminate', { reason: 'Again' })).status).toBe(409);

  const { executionId } = await tenant.sdk.get('order');
  expect((await tenant.sdk.searchAudit({ subject: 'order' })).items).toMatchObject([
    {
      action: 'instance.terminate',
      by: { id: 'operator' },
      subject: { kind: 'workflow', executionId },
      reason: 'A duplicate',
    },
  ]);
});

it('records changes of rights, and never a password or a key', async () => {
  const tenant = await cluster.tenant();
  const { admin } = tenant.people;
  await admin.call('createUser', { body: { username: 'clerk', roles: ['viewer'] } });
  const password = 'a long and unusual phrase';
  await admin.call('updateUser', { id: 'clerk', body: { roles: ['operator'], password } });
  await admin.call('updateUser', { id: 'clerk', body: { roles: ['operator'] } });
  await admin.call('createSignInLink', { id: 'clerk' });
  await admin.call('saveGroup', { body: { name: 'finance', add: ['clerk'] } });
  const { id, key } = await tenant.sdk.createApiKey({ name: 'shop', role: 'worker' });
  await tenant.sdk.revokeApiKey(id);
  await tenant.sdk.revokeApiKey(id);

  const { items } = await tenant.sdk.searchAudit();
  expect(items.toReversed().map(({ action, details }) => [action, details])).toEqual([
    ['user.create', { roles: ['viewer'], groups: [] }],
    ['user.change', { roles: ['operator'], changed: ['password'] }],
    ['user.link', {}],
    ['group.save', { added: ['clerk'], removed: [] }],
    ['key.create', { name: 'shop', role: 'worker' }],
    ['key.revoke', { name: 'shop', role: 'worker' }],
  ]);
  for (const secret of [password, key]) expect(JSON.stringify(items)).not.toContain(secret);
});

it('finds entries by kind, time and words, in any letter case, and takes the words as they are', async () => {
  const tenant = await withOrders('a', 'b');
  await tenant.sdk.terminate('a', { reason: 'ÜBERFÄLLIG (100%)' });
  const { now } = await tenant.advance('1h');
  await tenant.sdk.terminate('b', { reason: 'Asked for by support' });

  expect(await found(tenant, { action: 'instance' })).toEqual(['instance.terminate b', 'instance.terminate a']);
  expect(await found(tenant, { action: 'process.deploy' })).toEqual(['process.deploy main']);
  expect(await found(tenant, { from: now })).toEqual(['instance.terminate b']);
  expect(await found(tenant, { until: now, action: 'instance' })).toEqual(['instance.terminate a']);
  expect(await found(tenant, { text: 'überfällig (100%' })).toEqual(['instance.terminate a']);
  for (const words of ['.*', 'Asked_for', '\\', '[', "'", '***:'])
    expect(await found(tenant, { text: words })).toEqual([]);
  expect(await found(await cluster.tenant())).toEqual([]);
});

it('exports every entry as CSV, over several pages, with no formula in it', async () => {
  const tenant = await withOrders('order');
  await tenant.sdk.terminate('order', { reason: '=1+1' });
  await cluster.query(
    `INSERT INTO audit_entry (partition, namespace_id, at, by_id, by_name, action, subject_kind, subject_id, reason, details)
     SELECT partition, namespace_id, at, by_id, by_name, action, subject_kind, 'copy-' || n, reason, details
     FROM audit_entry, generate_series(1, 2100) n WHERE reason = '=1+1'`,
  );

  const lines = (await text(await tenant.sdk.exportAudit({ action: 'instance' }))).trimEnd().split('\r\n');
  expect(new Set(lines).size).toBe(2102);
  expect(lines[0]).toContain('"at","by"');
  expect(lines.at(-1)).toMatch(/"instance.terminate","workflow","order","\d+","'=1\+1"/);
  expect(await tenant.get('/audit:export?from=yesterday')).toMatchObject({ status: 400 });
});

it('is open to operators only', async () => {
  const tenant = await cluster.tenant();
  const { key } = await tenant.sdk.createApiKey({ name: 'reader', role: 'viewer' });
  expect(await tenant.post('/audit:search', {}, { key })).toMatchObject(refusal(403, 'FORBIDDEN'));
  expect(await tenant.get('/audit:export', { key })).toMatchObject(refusal(403, 'FORBIDDEN'));
});
