import { describe, expect, it } from 'vitest';
import { metric, PATIENTLY, refusal, times, useNodes } from '../spec-support/nodes.ts';
import { withJobTypes } from '../spec-support/queues.ts';

const cluster = useNodes(2);
const scene = async (partitions = 8) => withJobTypes(await cluster.tenant({ partitions }), cluster.nodes);
/** With several, a poll that is still looking round when jobs come free may be answered by the first that has one. */
const ONE_PARTITION = 1;
const typesOf = (jobs) => jobs.map(({ type }) => type).sort();
const waitingOn = (index) => expect.poll(() => metric(cluster.nodes[index], 'waiting_polls'), PATIENTLY).toBe(1);

describe.each([
  ['a job type', (sdk, limits) => sdk.limitJobType({ type: 'mail', ...limits })],
  ['a task queue', (sdk, limits) => sdk.limitTaskQueue({ taskQueue: 'default', ...limits })],
])('the limit of %s', (_, limit) => {
  it('holds its concurrency while polls race on two nodes', async () => {
    const { on, add, poll } = await scene();
    await limit(on(0), { concurrency: 3 });
    await add('mail', 30);
    for (let round = 0; round < 10; round++) {
      const jobs = (await times(8, (index) => poll(index, ['mail', `other-${index % 3}`], { max: 2 }))).flat();
      expect(jobs).toHaveLength(3);
      await Promise.all(jobs.map(({ key, leaseToken }) => on(round).completeJob(key, { leaseToken })));
    }
  });

  it('holds its rate in every window, and wakes the polls when it has room', async () => {
    const { tenant, on, add, poll } = await scene();
    await limit(on(0), { rate: { count: 2, per: '40ms' } });
    await add('mail', 100);
    await times(100, async (index) => expect(await poll(index, ['mail'], { max: 1, wait: '20s' })).toHaveLength(1));
    const rows = await cluster.query(
      'SELECT leased_at FROM job JOIN namespace n ON n.id = namespace_id WHERE n.name = $1 ORDER BY 1',
      [tenant.name],
    );
    const gaps = rows.slice(2).map((row, index) => row.leased_at - rows[index].leased_at);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(40);
  });

  it('lets a waiting poll have its job once it is lifted', async () => {
    const { on, add, poll } = await scene(ONE_PARTITION);
    await limit(on(0), { rate: { count: 1, per: '1h' } });
    await add('mail', 3);
    expect(await poll(0, ['mail'])).toHaveLength(1);
    const waiting = poll(1, ['mail'], { wait: '30s' });
    await waitingOn(1);
    await limit(on(0), {});
    expect(await waiting).toHaveLength(2);
  });
});

it('passes a slot to a poll on the other node, however the job ends', async () => {
  const { on, add, poll } = await scene();
  await on(0).limitJobType({ type: 'mail', concurrency: 1 });
  await add('mail', 101);
  let [held] = await poll(0, ['mail']);
  // So many that the nodes' slow look, every few seconds, could not do it within the spec's time.
  for (let turn = 0; turn < 100; turn++) {
    const waiting = poll(turn + 1, ['mail'], { wait: '30s' });
    await waitingOn((turn + 1) % 2);
    const { key, leaseToken, workflowId } = held;
    if (turn % 3 === 0) await on(turn).completeJob(key, { leaseToken });
    else if (turn % 3 === 1) await on(turn).failJob(key, { leaseToken, message: 'no', retryable: false });
    else await on(turn).terminate(workflowId, { reason: 'spec' });
    const jobs = await waiting;
    expect(jobs).toHaveLength(1);
    [held] = jobs;
  }
});

it('counts a type over all queues, a queue over all types, and nothing of another namespace', async () => {
  const [{ on, add, poll }, other] = [await scene(), await scene()];
  await on(0).limitJobType({ type: 'mail', concurrency: 3 });
  await on(0).limitTaskQueue({ taskQueue: 'eu', concurrency: 4 });
  await Promise.all([add('mail', 2), add('mail', 5, 'eu'), other.add('mail', 5)]);
  await add('charge', 5, 'eu');

  expect(await other.poll(0, ['mail'])).toHaveLength(5);
  expect(await poll(0, ['mail'])).toHaveLength(2);
  expect(typesOf(await poll(1, ['mail', 'charge'], { taskQueue: 'eu' }))).toEqual([
    'charge',
    'charge',
    'charge',
    'mail',
  ]);
  expect(await poll(0, ['charge'], { taskQueue: 'eu' })).toEqual([]);
});

it('pauses a type on every node, serves the others of the poll, and says who and why', async () => {
  const { tenant, on, add, poll } = await scene(ONE_PARTITION);
  const { key } = await on(0).createApiKey({ name: 'night shift', role: 'operator' });
  await add('mail', 3);
  await add('charge');
  await tenant.post('/job-types:pause', { type: 'mail', reason: 'The provider is down' }, { key });

  expect(typesOf(await poll(1, ['mail', 'charge'], { max: 1 }))).toEqual(['charge']);
  expect((await on(1).searchJobTypes({ type: 'mail' })).items).toMatchObject([
    { available: 3, paused: { by: expect.stringContaining('night shift'), reason: 'The provider is down' } },
  ]);

  const waiting = poll(1, ['mail'], { wait: '30s' });
  await waitingOn(1);
  await on(0).resumeJobType({ type: 'mail', reason: 'It is back' });
  expect(await waiting).toHaveLength(3);
  expect((await on(1).searchJobTypes({ type: 'mail' })).items).toMatchObject([
    { leased: 3, paused: null, resumed: { reason: 'It is back' } },
  ]);
});

it('does not pause again for a repeated request', async () => {
  const { on, add, poll } = await scene();
  await add('mail');
  await on(0).pauseJobType({ type: 'mail', reason: 'r' }, { idempotencyKey: 'pause' });
  for (const index of [0, 1])
    await on(index).resumeJobType({ type: 'mail', reason: 'r' }, { idempotencyKey: 'resume' });
  await on(1).pauseJobType({ type: 'mail', reason: 'r' }, { idempotencyKey: 'pause' });
  expect(await poll(0, ['mail'])).toHaveLength(1);
});

it.each([
  ['/job-types:resume', { type: 'mail', reason: 'r' }, refusal(409, 'NOT_PAUSED', '"mail"')],
  ['/job-types:pause', { type: 'mail' }, refusal(400, 'INVALID_REQUEST', 'reason')],
  ['/job-types:limit', { type: 'mail', concurrency: 0 }, refusal(400, 'INVALID_REQUEST', 'pause it')],
  ['/job-types:limit', { type: 'mail', rate: { count: 1, per: '0s' } }, refusal(400, 'INVALID_REQUEST', 'rate.per')],
  [
    '/task-queues:limit',
    { taskQueue: 'q', rate: { count: 1, per: 'soon' } },
    refusal(400, 'INVALID_REQUEST', 'rate.per'),
  ],
  ['/workers:search', { cursor: 'AA' }, refusal(400, 'INVALID_CURSOR')],
  ['/job-types:search', { cursor: '?' }, refusal(400, 'INVALID_CURSOR')],
])('refuses %s with %j', async (path, body, expected) => {
  expect(await (await cluster.tenant()).post(path, body)).toMatchObject(expected);
});

describe('priority', () => {
  it.each([[undefined], [100]])(
    'comes before age, across the types of a poll (concurrency %s)',
    async (concurrency) => {
      const { on, add, poll } = await scene();
      await on(0).limitJobType({ type: 'mail', concurrency });
      const ids = [];
      for (const [type, priority] of Object.entries({
        'mail 1': -1,
        'charge 2': 0,
        'mail 3': 0,
        'charge 4': 5,
        'mail 5': 9,
      })) {
        const [{ executionId }] = await add(type.split(' ')[0]);
        await cluster.query('UPDATE job SET priority = $2 WHERE key - key % 131072 = $1', [executionId, priority]);
        ids.push(executionId);
      }
      const jobs = [...(await poll(0, ['mail', 'charge'], { max: 1 })), ...(await poll(1, ['mail', 'charge']))];
      await cluster.query('UPDATE job SET priority = 0');
      expect(jobs.map(({ executionId }) => ids.indexOf(executionId) + 1)).toEqual([5, 4, 2, 3, 1]);
    },
  );
});
