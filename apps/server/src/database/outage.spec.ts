import { randomUUID } from 'node:crypto';
import { definitions, job, processOf } from '@millrace/engine/diagrams';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startDatabaseProxy, type DatabaseProxy } from '../../../../e2e/support/database-proxy.ts';
import {
  inLine,
  metric,
  nodeOn,
  PATIENTLY,
  refusal,
  send,
  useNodes,
  type Answer,
  type Tenant,
} from '../spec-support/nodes.ts';

let proxy: DatabaseProxy;
afterAll(() => proxy.close());
const cluster = useNodes(0);
beforeAll(async () => {
  proxy = await startDatabaseProxy(cluster.databaseUrl);
  cluster.nodes.push(await nodeOn(proxy.url));
});

const readiness = async () => (await send(`${cluster.nodes[0].url}/readyz`, 'GET')).status;
const settled = (outcome: string) => metric(cluster.nodes[0], `doubtful_commits_total\\{outcome="${outcome}"\\}`);
const rows = async (table: string, column: string, text: string) =>
  (await cluster.query(`SELECT FROM ${table} WHERE ${column} = $1`, [text])).length;

async function newTenant(): Promise<Tenant> {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  return tenant;
}

/** A request whose transaction sends `text` to the database, and how to count the times that it took effect. */
type Write = (tenant: Tenant, text: string) => Promise<{ ask: () => Promise<Answer>; count: () => Promise<number> }>;

const starting =
  (idempotencyKey?: string): Write =>
  async (tenant, text) => ({
    ask: () => tenant.post('/workflows', { workflowType: 'main', workflowId: text }, { idempotencyKey }),
    count: () => tenant.count(),
  });

const WRITES: Record<string, Write> = {
  'a start': starting(),
  'a start with an idempotency key': starting('key'),
  'a message': async (tenant, name) => ({
    ask: () => tenant.post('/messages', { name, ttl: '1h' }),
    count: () => rows('message', 'name', name),
  }),
  async "a job's result"(tenant, text) {
    await tenant.start('w');
    const { key, leaseToken } = await tenant.job('work');
    return {
      ask: () => tenant.post(`/jobs/${key}/complete`, { leaseToken, variables: { text } }),
      count: async () => (await tenant.events('w', 'JobCompleted')).length,
    };
  },
  'a deployment': async (tenant, text) => ({
    ask: () => {
      const content = definitions(processOf(text, inLine()));
      return tenant.post('/deployments', { resources: [{ name: 'new.bpmn', content }] });
    },
    count: () => rows('definition', 'id', text),
  }),
  'an API key': async (tenant, name) => ({
    ask: () => tenant.post('/api-keys', { name, role: 'viewer' }),
    count: () => rows('api_key', 'name', name),
  }),
  'a person': async (tenant, username) => ({
    ask: () => tenant.post('/users', { username, roles: ['viewer'] }),
    count: async () => Number((await tenant.get(`/users/${username}`)).status === 200),
  }),
};

const newText = () => `x${randomUUID().replaceAll('-', '')}`;

describe.each(Object.entries(WRITES))('%s', (_, write) => {
  it('is acknowledged, and made once, if the answer to its commit is lost', async () => {
    const text = newText();
    const { ask, count } = await write(await newTenant(), text);
    const before = await settled('committed');
    void proxy.befall('lose the answer', text);

    expect((await ask()).status).toBeLessThan(300);
    expect(await settled('committed')).toBe(before + 1);
    expect(await count()).toBe(1);
  });

  it('is refused, and can be sent again, if its commit is lost', async () => {
    const text = newText();
    const { ask, count } = await write(await newTenant(), text);
    void proxy.befall('lose the commit', text);

    expect(await ask()).toMatchObject(refusal(503, 'DATABASE_UNAVAILABLE'));
    expect(await count()).toBe(0);
    expect((await ask()).status).toBeLessThan(300);
    expect(await count()).toBe(1);
  });
});

it('bars a commit that reaches the database after its request was refused', async () => {
  const [tenant, name] = [await newTenant(), newText()];
  const held = proxy.befall('hold the commit back', name);

  expect(await tenant.post('/api-keys', { name, role: 'viewer' })).toMatchObject(refusal(503, 'DATABASE_UNAVAILABLE'));
  expect(await (await held)()).toBe(false);
  expect(await rows('api_key', 'name', name)).toBe(0);
});

it('refuses other calls while the database is away, and settles the commit when it is back', async () => {
  const [tenant, workflowId] = [await newTenant(), newText()];
  const lost = proxy.befall('lose the answer', workflowId);
  const started = tenant.post('/workflows', { workflowType: 'main', workflowId });
  await lost;
  proxy.goDown();
  await expect.poll(() => metric(tenant.node, 'database_up'), PATIENTLY).toBe(0);

  const others = await Promise.all([tenant.post('/workflows', { workflowType: 'main' }), tenant.get('/api-keys')]);
  expect(others).toMatchObject([refusal(503, 'DATABASE_UNAVAILABLE'), refusal(503, 'DATABASE_UNAVAILABLE')]);
  expect([await readiness(), (await send(`${tenant.node.url}/healthz`, 'GET')).status]).toEqual([503, 200]);
  proxy.comeBack();

  expect(await started).toMatchObject({ status: 201, body: { workflowId } });
  expect([await readiness(), await tenant.count()]).toEqual([200, 1]);
});

it('goes on with background queues after the database was away', async () => {
  const tenant = await newTenant();
  await tenant.start('w');
  await tenant.sdk.setOperationSettings({ requiresApproval: false, reason: 'A test' });
  const mark = async (round: number) => {
    const body = { filter: `workflowId = 'w'`, action: { type: 'modify', variables: { round } }, reason: 'A test' };
    const { id } = await tenant.people.admin.call('proposeOperation', { body });
    await expect.poll(async () => (await tenant.sdk.getOperation(id)).status, PATIENTLY).toBe('completed');
  };
  await mark(1);
  proxy.goDown();
  await expect.poll(() => metric(tenant.node, 'database_up'), PATIENTLY).toBe(0);
  proxy.comeBack();
  await expect.poll(readiness, PATIENTLY).toBe(200);

  await mark(2);
  expect((await tenant.get('/workflows/w')).body.variables).toEqual({ round: 2 });
});

it('forgets a change that it had seen, and that the database has lost', async () => {
  const tenant = await newTenant();
  const start = () => tenant.post('/workflows', { workflowType: 'main' });
  await tenant.sdk.suspendProcess('main', { reason: 'A test' });
  expect(await start()).toMatchObject({ status: 409 });
  proxy.goDown();
  await expect.poll(() => metric(tenant.node, 'database_up'), PATIENTLY).toBe(0);

  const [{ id }] = await cluster.query('DELETE FROM suspension RETURNING namespace_id AS id');
  await cluster.query('UPDATE namespace SET revision = revision - 1 WHERE id = $1', [id]);
  proxy.comeBack();
  await expect.poll(readiness, PATIENTLY).toBe(200);

  expect(await start()).toMatchObject({ status: 201 });
});

describe('a job that was leased in a commit whose answer is lost', () => {
  /** With its length before it. The roster's commit names the worker too, but inside JSON. */
  const asParameter = (text: string) => `\0\0\0${String.fromCodePoint(text.length)}${text}`;

  it('reaches its worker', async () => {
    const [tenant, worker] = [await newTenant(), newText()];
    await tenant.start('w');
    const lost = proxy.befall('lose the answer', asParameter(worker));
    const { body } = await tenant.post('/jobs:activate', { types: ['work'], worker });
    await lost;
    expect(body.jobs).toMatchObject([{ workflowId: 'w', attempt: 1 }]);
  });

  it('does not reach it once the lease has run out', async () => {
    const [tenant, worker] = [await newTenant(), newText()];
    await tenant.start('w');
    const lost = proxy.befall('lose the answer', asParameter(worker));
    const { body } = await tenant.post('/jobs:activate', { types: ['work'], worker, lease: '1ms' });
    await lost;
    expect(body.jobs).not.toContainEqual(expect.objectContaining({ attempt: 1 }));
  });
});

it('leaves no marks behind when it stops', async () => {
  const tenant = await newTenant();
  const node = await nodeOn(cluster.databaseUrl);
  onTestFinished(() => node.close());
  const [{ now }] = await cluster.query('SELECT now()::text');
  await tenant.via(node).start('marked');
  const marks = await cluster.query(
    'SELECT node FROM commit_mark GROUP BY node HAVING max(made_at) > $1 ORDER BY max(number)',
    [now],
  );
  await node.close();
  expect(await rows('commit_mark', 'node', marks[0].node)).toBe(0);
});

it('says that the outcome is unknown if it must stop before the database is back', async () => {
  const own = await startDatabaseProxy(cluster.databaseUrl);
  onTestFinished(() => own.close());
  const [node, workflowId] = [await nodeOn(own.url), newText()];
  onTestFinished(() => node.close());
  const tenant = await newTenant();
  const ask = (through: Tenant) =>
    through.post('/workflows', { workflowType: 'main', workflowId }, { idempotencyKey: 'key' });
  const lost = own.befall('lose the answer', workflowId);
  const started = ask(tenant.via(node));
  await lost;
  own.goDown();
  await node.close();

  expect(await started).toMatchObject(refusal(503, 'OUTCOME_UNKNOWN', 'same Idempotency-Key'));
  expect(await ask(tenant)).toMatchObject({ status: 201 });
  expect(await tenant.count()).toBe(1);
});
