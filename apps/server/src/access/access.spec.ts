import { routes } from '@millrace/api';
import { element, flows, gateway, job, script, start } from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { createDatabase } from '../../../../e2e/support/postgres.ts';
import { nodeOn, PATIENTLY, send, useNodes } from '../spec-support/nodes.ts';

const cluster = useNodes(2);

it('keeps the keys of one namespace from meaning anything in another of the same partition', async () => {
  const [owner, other] = [await cluster.tenant(), await cluster.tenant()];
  await cluster.query(
    'UPDATE namespace SET partitions = (SELECT partitions FROM namespace WHERE name = $1) WHERE name = $2',
    [owner.name, other.name],
  );
  const branches = job('work') + element('userTask', 'approve') + script('check', 'x', 'assert(1, false)');
  await owner.deploy(
    start('start') + gateway('parallel', 'fork') + branches + flows('start fork work', 'fork approve', 'fork check'),
  );
  const { executionId } = await owner.start('w');

  expect(await other.sdk.activateJobs({ types: ['work'], worker: 'other' })).toEqual({ jobs: [] });
  const { key, leaseToken } = await owner.job('work');
  const [task] = (await owner.sdk.searchTasks()).items;
  const [incident] = (await owner.sdk.searchIncidents()).items;
  const answers = [
    await other.post(`/jobs/${key}/complete`, { leaseToken }),
    await other.post(`/jobs/${key}/heartbeat`, { leaseToken }),
    await other.post(`/tasks/${task.key}/complete`),
    await other.post(`/incidents/${incident.key}/resolve`, { action: 'retry', reason: 'r' }),
    await other.post('/workflows/w/terminate', { reason: 'r' }),
    await other.post('/workflows', { workflowType: 'main' }),
    await other.get(`/workflows/w?executionId=${executionId}`),
    await other.get(`/workflows/w/history?executionId=${executionId}`),
  ];
  expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 404));
  for (const list of ['workflows', 'jobs', 'tasks', 'incidents']) {
    expect((await other.post(`/${list}:search`)).body).toEqual({ items: [], next: null });
  }
  expect((await owner.sdk.get('w')).active.sort()).toEqual(['approve', 'check', 'work']);
});

it('lets a start end a running workflow only for a role that may terminate it', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(start('start') + job('work') + flows('start work'));
  await tenant.start('w');
  const statuses = [];
  for (const role of ['requester', 'worker', 'analyst', 'operator'] as const) {
    const { key } = await tenant.sdk.createApiKey({ name: role, role });
    statuses.push(
      (
        await tenant.post(
          '/workflows',
          { workflowType: 'main', workflowId: 'w', idPolicy: 'terminateRunning' },
          { key },
        )
      ).status,
    );
  }
  expect(statuses).toEqual([403, 403, 403, 201]);
});

it('stores a key only as a hash, and refuses it on every node once it is revoked', async () => {
  const tenant = await cluster.tenant();
  const { id, key } = await tenant.sdk.createApiKey({ name: 'payments', role: 'viewer' }, { idempotencyKey: 'k' });
  const statusOn = async (node) => (await tenant.via(node).post('/workflows:count', {}, { key })).status;
  expect(await Promise.all(cluster.nodes.map(statusOn))).toEqual([200, 200]);
  const stored = await cluster.query(`SELECT k::text || encode(hash, 'escape') AS text FROM api_key k WHERE id = $1`, [
    id,
  ]);
  expect(stored[0].text).not.toContain(key.slice(3));

  await tenant.sdk.revokeApiKey(id);

  expect(await statusOn(cluster.nodes[0])).toBe(401);
  await expect.poll(() => statusOn(cluster.nodes[1]), PATIENTLY).toBe(401);
  expect((await tenant.sdk.listApiKeys()).items).toEqual([]);
});

it('migrates once and makes one first key when several nodes start together', async () => {
  const { url, drop } = await createDatabase();
  const nodes = await Promise.all([1, 2, 3].map(() => nodeOn(url, { apiKey: undefined })));
  const keys = nodes.flatMap(({ firstKey }) => firstKey ?? []);
  const answers = await Promise.all(
    nodes.map((node) => send(`${node.url}/v1/namespaces/default/api-keys`, 'GET', undefined, { key: keys[0] })),
  );
  await Promise.all(nodes.map((node) => node.close()));
  await drop();

  expect(keys).toHaveLength(1);
  expect(answers.map(({ body }) => body.items.length)).toEqual([1, 1, 1]);
});

it('answers the routes that touch no data without a key', async () => {
  for (const path of ['/healthz', '/readyz', '/metrics', '/openapi.json']) {
    expect(await send(cluster.nodes[0].url + path, 'GET', undefined, { key: null })).toMatchObject({ status: 200 });
  }
  const { body } = await send(`${cluster.nodes[0].url}/openapi.json`, 'GET');
  expect(Object.values(body.paths).flatMap(Object.keys)).toHaveLength(Object.keys(routes).length);
});

it('describes sessions, uploads, downloads and events in the OpenAPI document', async () => {
  const { body } = await send(`${cluster.nodes[0].url}/openapi.json`, 'GET');
  const operations = Object.values<object>(body.paths).flatMap(Object.values);
  const described = Object.fromEntries(operations.map((operation) => [operation.operationId, operation]));

  expect(described.signIn.security).toEqual([]);
  expect(described.signIn.parameters).toContainEqual(expect.objectContaining({ name: 'X-Millrace', required: true }));
  expect(described.getSession.security).toEqual([{ session: [] }]);
  expect(described.createUser.security).toEqual([{ apiKey: [] }, { session: [] }]);
  expect(described.createNamespace.security).toEqual([{ apiKey: [] }]);
  expect(Object.keys(described.addAttachment.requestBody.content)).toEqual(['application/octet-stream']);
  expect(described.addAttachment.parameters).toContainEqual(expect.objectContaining({ name: 'name', required: true }));
  expect(Object.keys(described.downloadAttachment.responses[200].content)).toEqual(['*/*']);
  expect(Object.keys(described.watchInbox.responses[200].content)).toEqual(['text/event-stream']);
});
