import { call, job, processOf } from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { inLine, refusal, send, times, useNodes } from '../spec-support/nodes.ts';
import { splitKey } from '../storage/keys.ts';

const cluster = useNodes(1);

const create = (body: object) => send(`${cluster.nodes[0].url}/v1/namespaces`, 'POST', body);
const partitionsOf = (keys: string[]) => new Set(keys.map((key) => splitKey(key).partition));

it('gives namespaces partitions of their own, also when they are made together, and then the least used', async () => {
  expect(await create({ name: 'small' })).toMatchObject({ status: 201, body: { name: 'small', partitions: [1] } });
  const large = await times(3, (index) => create({ name: `large-${index}`, partitions: 20 }));
  const given = large.flatMap(({ body }) => body.partitions).sort((one, other) => one - other);
  expect(given).toEqual(Array.from({ length: 60 }, (_, index) => index + 2));
  expect((await create({ name: 'late', partitions: 4 })).body.partitions).toEqual([0, 1, 62, 63]);
});

it.each([0, 65, 1.5, '8', [1, 2]])('refuses %j partitions', async (partitions) => {
  expect(await create({ name: 'wrong', partitions })).toMatchObject(refusal(400, 'INVALID_REQUEST', 'partitions'));
});

it('runs callers and children apart, fills one poll from all partitions, and pages through them in order', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(call('call', 'child')), processOf('child', inLine(job('work'))));
  const callers = await times(60, (index) => tenant.start(`w${index}`));
  expect(partitionsOf(callers.map(({ executionId }) => executionId)).size).toBe(8);
  await expect.poll(() => tenant.count(`jobType = 'work'`), { timeout: 30_000 }).toBe(60);

  const { jobs } = await tenant.sdk.activateJobs({ types: ['work'], worker: 'spec', max: 59, lease: '1h' });
  expect(jobs).toHaveLength(59);
  const last = await tenant.job('work');
  await Promise.all([...jobs, last].map(({ key, leaseToken }) => tenant.sdk.completeJob(key, { leaseToken })));
  await times(60, (index) => tenant.sdk.result(`w${index}`));

  const found = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await tenant.sdk.search({ filter: `status = 'completed'`, order: 'oldest', limit: 25, cursor });
    found.push(...page.items);
    cursor = page.next;
  }
  expect(new Set(found.map(({ executionId }) => executionId)).size).toBe(120);
  const starts = found.map(({ startTime }) => startTime);
  expect(starts).toEqual(starts.toSorted((one, other) => one.localeCompare(other)));
});

it('hands out by priority across partitions, also to a worker that asks for its next job with each result', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  await times(16, (priority) => tenant.sdk.start({ workflowType: 'main', workflowId: `w${priority}`, priority }));
  const worked = [await tenant.job('work')];
  for (const { key, leaseToken } of worked) {
    const next = { types: ['work'], worker: 'spec' };
    worked.push(...((await tenant.sdk.completeJobs({ jobs: [{ key, leaseToken }], next })).jobs ?? []));
  }
  expect(worked.map(({ workflowId }) => workflowId)).toEqual(worked.map((_, index) => `w${15 - index}`));
  expect(worked).toHaveLength(16);
});

it.each([
  ['/workflows', (index: number) => ({ workflowType: 'main', workflowId: `w${index}` })],
  ['/messages', (index: number) => ({ name: 'paid', correlationKey: index })],
  ['/signals', (index: number) => ({ name: `go-${index}` })],
])('refuses at %s a key that was used for a body of another partition', async (path, bodyOf) => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine());
  const post = (index: number) => tenant.post(path, bodyOf(index), { idempotencyKey: 'k' });
  const first = await post(0);
  expect(await times(8, (index) => post(index + 1))).toMatchObject(
    Array(8).fill(refusal(422, 'IDEMPOTENCY_KEY_REUSED')),
  );
  expect((await post(0)).body).toEqual(first.body);
});
