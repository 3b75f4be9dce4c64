import { randomBytes } from 'node:crypto';
import { catching, on } from '@millrace/engine/diagrams';
import { paginate } from '@millrace/sdk';
import { beforeAll, describe, expect, it } from 'vitest';
import { inLine, nodeOn, PATIENTLY, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';

const options = { testClock: true, env: { MILLRACE_LIMIT_UNMATCHED_MESSAGES: '5' } };
const cluster = useNodes(2, options);

async function deployed() {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(catching('wait', on.message('order-paid'))));
  return tenant;
}

const listed = async (tenant: Tenant, search = {}) => (await tenant.sdk.searchUnmatchedMessages(search)).items;

/** A moment after the one before. Only the newest are listed, and partitions have no order within a millisecond. */
async function publishNext(tenant: Tenant, name: string, correlationKey: string | number) {
  await tenant.advance('1ms');
  await tenant.sdk.publish({ name, correlationKey });
}

describe('among many subscriptions', () => {
  let tenant: Tenant;
  beforeAll(async () => {
    tenant = await deployed();
    await times(300, (index) => tenant.start(`crowd-${index}`, { key: `invoice-${7000 + index}` }));
    for (const key of ['42', 'AB 17', 'invoice-7150-north', '😀ключ']) await tenant.start(key, { key });
  });

  it.each([
    ['order-paid', '042', '42', 'key'],
    ['order-paid', ' 42 ', '42', 'key'],
    ['order-paid', 'ab17', 'AB 17', 'key'],
    ['order-paid', 'INVOICE-007123', 'crowd-123', 'key'],
    ['order-paid', 'xnvoice-7123', 'crowd-123', 'key'],
    ['order-paid', 'invice-7123', 'crowd-123', 'key'],
    ['order-paid', 'invoiice-7123', 'crowd-123', 'key'],
    ['order-paid', 'invoice-1750-north', 'invoice-7150-north', 'key'],
    ['order-paid', 'invoice-7150-nort', 'invoice-7150-north', 'key'],
    ['order-paid', '😁ключ', '😀ключ', 'key'],
    ['OrderPaid', 'invoice-7200', 'crowd-200', 'name'],
    ['order-payed', '42', '42', 'name'],
    ['Order paid', '0042', '42', 'both'],
  ])('finds for %j with the key %j that %j waits', async (name, correlationKey, workflowId, differsIn) => {
    await publishNext(tenant, name, correlationKey);
    const [{ nearest }] = await listed(tenant.via(cluster.nodes[1]), { name, correlationKey });
    expect(nearest[0]).toMatchObject({ name: 'order-paid', workflowId, differsIn, elementId: 'wait' });
    expect(nearest.length).toBeLessThanOrEqual(5);
  });

  it.each([
    ['order-paid', 'something else'],
    ['order-paid', 'k'.repeat(1000)],
    ['order-paid', ''],
    ['shipped', '42'],
  ])('finds nothing near %j with an unlike key or name', async (name, correlationKey) => {
    await publishNext(tenant, name, correlationKey);
    expect(await listed(tenant, { name, correlationKey })).toMatchObject([{ nearest: [] }]);
  });

  it('shows nothing to another namespace', async () => {
    const other = await deployed();
    await other.sdk.publish({ name: 'order-paid', correlationKey: '042' });
    expect(await listed(other)).toMatchObject([{ correlationKey: '042', nearest: [] }]);
  });
});

it('lists neither a message that was taken, nor a signal', async () => {
  const tenant = await deployed();
  await tenant.start('w', { key: 1 });
  await tenant.sdk.publish({ name: 'order-paid', correlationKey: 1 });
  await tenant.sdk.broadcast({ name: 'unheard' });
  expect(await listed(tenant)).toEqual([]);
});

it('drops a buffered message once it is taken', async () => {
  const tenant = await deployed();
  await tenant.sdk.publish({ name: 'order-paid', correlationKey: 1, ttl: '1h', messageId: 'm' });
  expect(await listed(tenant, { correlationKey: 1 })).toMatchObject([{ buffered: true, messageId: 'm' }]);
  await tenant.start('w', { key: 1 });
  await tenant.sdk.result('w');
  expect(await listed(tenant)).toEqual([]);
});

it('shows a subscription that came after the message had expired', async () => {
  const tenant = await deployed();
  await tenant.sdk.publish({ name: 'order-paid', correlationKey: 1, ttl: '1m' });
  await tenant.advance('2m');
  await tenant.start('w', { key: 1 });
  expect(await listed(tenant)).toMatchObject([
    { buffered: false, nearest: [{ workflowId: 'w', differsIn: 'nothing' }] },
  ]);
});

describe('an operator', () => {
  const reason = 'The sender pads its keys';
  const audited = async ({ sdk }: Tenant, action: string) => (await sdk.searchAudit({ action })).items;

  it('delivers a message once, after which no other instance of that process takes it from the buffer', async () => {
    const tenant = await deployed();
    await tenant.start('w', { key: '42' });
    await tenant.sdk.publish({ name: 'order-paid', correlationKey: '042', ttl: '1h', variables: { sum: 40 } });
    const [{ key, nearest }] = await listed(tenant);
    expect(await tenant.sdk.getUnmatchedMessage(key)).toMatchObject({ variables: { sum: 40 } });

    const body = { subscription: nearest[0].key, reason };
    for (const node of cluster.nodes)
      expect(await tenant.via(node).post(`/unmatched-messages/${key}/deliver`, body)).toMatchObject({ status: 200 });
    expect(await tenant.sdk.get('w')).toMatchObject({ status: 'completed', variables: { sum: 40 } });
    expect(await listed(tenant)).toEqual([]);
    expect(await audited(tenant, 'instance.deliver')).toMatchObject([{ subject: { id: 'w' }, reason }]);

    await tenant.start('later', { key: '042' });
    await tenant.advance('0s');
    expect(await tenant.sdk.get('later')).toMatchObject({ status: 'running' });
  });

  it('is refused across namespaces, without the role, with no variables, or where nothing waits', async () => {
    const [tenant, stranger] = [await deployed(), await deployed()];
    const scan = randomBytes(64 * 1024).toString('base64');
    for (const one of [tenant, stranger]) {
      await one.start('w', { key: '42' });
      await one.sdk.publish({ name: 'order-paid', correlationKey: '042', variables: { scan } });
    }
    const [[own], [foreign]] = [await listed(tenant), await listed(stranger)];
    const path = `/unmatched-messages/${own.key}`;
    const body = { subscription: own.nearest[0].key, variables: {}, reason };
    const { key } = await tenant.sdk.createApiKey({ name: 'analyst', role: 'analyst' });

    for (const [answer, status] of [
      [await stranger.get(path), 404],
      [await stranger.post(`${path}/dismiss`, { reason }), 404],
      [await stranger.post(`${path}/deliver`, { ...body, subscription: foreign.nearest[0].key }), 404],
      [await tenant.post(`${path}/deliver`, { ...body, subscription: foreign.nearest[0].key }), 404],
      [await tenant.post(`${path}/deliver`, body, { key }), 403],
      [await tenant.post(`${path}/dismiss`, { reason }, { key }), 403],
    ] as const) {
      expect(answer).toMatchObject({ status });
    }
    expect(await tenant.post(`${path}/deliver`, { ...body, variables: undefined })).toMatchObject(
      refusal(409, 'VARIABLES_NOT_KEPT'),
    );
    await tenant.sdk.terminate('w', { reason });
    expect(await tenant.post(`${path}/deliver`, body)).toMatchObject(refusal(409, 'NOT_WAITING'));
    expect(await listed(tenant)).toHaveLength(1);
    expect(await audited(tenant, 'instance.deliver')).toEqual([]);
  });

  it('gives a message to one instance only, when two are chosen at once after a refused delivery', async () => {
    const tenant = await deployed();
    for (const key of ['42', '0042', '00042']) await tenant.start(key, { key });
    await tenant.sdk.publish({ name: 'order-paid', correlationKey: '042' });
    const [{ key, nearest }] = await listed(tenant);
    const [gone, ...waiting] = nearest;
    const deliver = (subscription: string, node = 0) =>
      tenant.via(cluster.nodes[node]).post(`/unmatched-messages/${key}/deliver`, { subscription, reason });
    await tenant.sdk.terminate(gone.workflowId, { reason });
    expect(await deliver(gone.key)).toMatchObject(refusal(409, 'NOT_WAITING'));

    const answers = await Promise.all(waiting.map((one, node) => deliver(one.key, node)));
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
    expect(await tenant.sdk.count({ filter: `status = 'completed'` })).toEqual({ count: 1 });
  });

  it('dismisses a buffered message, which a later subscriber still gets', async () => {
    const tenant = await deployed();
    await tenant.sdk.publish({ name: 'order-paid', correlationKey: 1, ttl: '1h' });
    const [{ key }] = await listed(tenant);
    await tenant.sdk.dismissUnmatchedMessage(key, { reason });
    expect(await listed(tenant)).toEqual([]);
    expect(await audited(tenant, 'message.dismiss')).toMatchObject([{ subject: { id: 'order-paid' }, reason }]);
    await tenant.start('w', { key: 1 });
    expect(await tenant.sdk.result('w')).toMatchObject({ status: 'completed' });
  });
});

it('keeps only the newest, and those only for a time', async () => {
  const tenant = await deployed();
  for (let key = 1; key <= 8; key++) await publishNext(tenant, 'lost', key);
  const keys = [];
  for await (const { correlationKey } of paginate((cursor) => tenant.sdk.searchUnmatchedMessages({ cursor, limit: 2 })))
    keys.push(correlationKey);
  expect(keys).toEqual(['8', '7', '6', '5', '4']);

  const stored = async () =>
    (await cluster.query(`SELECT correlation_key FROM unmatched_message WHERE name = 'lost' ORDER BY 1 DESC`)).map(
      (row) => row.correlation_key,
    );
  async function expectTrimmedTo(expected: string[]) {
    // A node trims when it starts.
    const node = await nodeOn(cluster.databaseUrl, options);
    await expect.poll(stored, PATIENTLY).toEqual(expected);
    await node.close();
  }
  await expectTrimmedTo(keys);
  await tenant.advance('8d');
  expect(await listed(tenant)).toEqual([]);
  await expectTrimmedTo([]);
});

it('lists a message whose subscriber ended while it was on its way', async () => {
  await times(20, async () => {
    const tenant = await deployed();
    await tenant.start('w', { key: 1 });
    await Promise.all([
      tenant.sdk.publish({ name: 'order-paid', correlationKey: 1 }),
      tenant.via(cluster.nodes[1]).post('/workflows/w/terminate', { reason: 'r' }),
    ]);
    const { status } = await tenant.sdk.result('w');
    await expect.poll(() => listed(tenant), PATIENTLY).toHaveLength(status === 'completed' ? 0 : 1);
  });
});
