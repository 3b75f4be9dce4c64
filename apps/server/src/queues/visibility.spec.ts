import { paginate } from '@millrace/sdk';
import { expect, it } from 'vitest';
import { PATIENTLY, times, useNodes } from '../spec-support/nodes.ts';
import { withJobTypes } from '../spec-support/queues.ts';

const cluster = useNodes(2, { testClock: true });

async function scene() {
  const made = await withJobTypes(await cluster.tenant(), cluster.nodes);
  const [{ workflowId }] = await made.add('mail');
  return { ...made, why: async (id = workflowId) => (await made.on(0).get(id)).hindrances };
}

const saying = (code, text) => ({ code, message: expect.stringContaining(text) });

it('lists backlogs and settings, a page at a time', async () => {
  const { on, add, poll } = await scene();
  await Promise.all([add('mail', 2), add('charge', 2, 'eu')]);
  await on(0).limitJobType({ type: '__proto__', concurrency: 2, rate: { count: 5, per: '1m' }, reason: 'Contract' });
  const [{ key, leaseToken }] = await poll(0, ['mail'], { max: 2 });
  await on(0).failJob(key, { leaseToken, message: 'later' });

  const types = [];
  for await (const type of paginate((cursor) => on(0).searchJobTypes({ cursor, limit: 1 }))) types.push(type);

  expect(types).toMatchObject([
    { type: '__proto__', concurrency: 2, rate: { count: 5, per: '1m' }, limitsChanged: { reason: 'Contract' } },
    { type: 'charge', available: 2, leased: 0, workers: 0, concurrency: null, paused: null },
    { type: 'mail', available: 1, leased: 1, delayed: 1, workers: 1, oldestAvailableAt: expect.any(String) },
  ]);
  expect((await on(0).searchTaskQueues()).items).toMatchObject([
    { taskQueue: 'default', available: 1, leased: 1, workers: 1 },
    { taskQueue: 'eu', available: 2, workers: 0 },
  ]);
  expect((await (await cluster.tenant()).sdk.searchJobTypes()).items).toEqual([]);
});

it('lists the workers of both nodes, and writes nothing for a further poll', async () => {
  const { on, poll } = await scene();
  await poll(0, ['x'], { worker: 'a' });
  const worker = on(1).work({ y: () => undefined, x: () => undefined }, { name: 'b', buildId: 'v7', taskQueue: 'eu' });
  await expect
    .poll(async () => (await on(0).searchWorkers()).items, PATIENTLY)
    .toMatchObject([
      { name: 'a', buildId: null, taskQueue: 'default', types: ['x'], polling: true },
      { name: 'b', buildId: 'v7', taskQueue: 'eu', types: ['x', 'y'], polling: true },
    ]);
  await worker.stop();
  expect((await on(0).searchWorkers({ type: 'y' })).items).toMatchObject([{ name: 'b' }]);
  expect((await on(0).searchWorkers({ taskQueue: 'default' })).items).toMatchObject([{ name: 'a' }]);

  const rowVersion = () => cluster.query(`SELECT xmin::text FROM worker WHERE name = 'a'`);
  const before = await rowVersion();
  await times(20, () => poll(0, ['x'], { worker: 'a' }));
  await on(0).searchWorkers();
  expect(await rowVersion()).toEqual(before);
});

it('says that no worker polls, and names those that nearly do', async () => {
  const { poll, why } = await scene();
  expect(await why()).toEqual([
    {
      code: 'NO_WORKER',
      jobType: 'mail',
      elementIds: ['mail-step'],
      message: 'No worker polls for "mail" on the task queue "default". Start one.',
    },
  ]);

  await poll(1, ['mail'], { worker: 'abroad', taskQueue: 'eu' });
  await poll(1, ['Mail ', 'unrelated'], { worker: 'sloppy' });

  await expect.poll(why, PATIENTLY).toMatchObject([saying('NO_WORKER', '"sloppy" polls for "Mail ".')]);
  expect(await why()).toMatchObject([saying('NO_WORKER', '"abroad" polls for it on the task queue "eu".')]);
});

it('says nothing of a job that a worker has, or is about to take', async () => {
  const { add, poll, why } = await scene();
  await poll(0, ['mail']);
  const [{ workflowId }] = await add('mail');
  expect([await why(), await why(workflowId)]).toEqual([[], []]);
});

it('says that a type is paused or at a limit, until it no longer is', async () => {
  const { tenant, on, add, poll, why } = await scene();
  await on(0).limitJobType({ type: 'mail', rate: { count: 1, per: '10s' } });
  await on(0).limitTaskQueue({ taskQueue: 'default', concurrency: 1 });
  const [{ key, leaseToken }] = await poll(0, ['mail']);
  const [{ workflowId }] = await add('mail');
  await on(0).pauseJobType({ type: 'mail', reason: 'Audit' });

  expect((await why(workflowId)).sort((one, other) => one.code.localeCompare(other.code))).toMatchObject([
    saying('CONCURRENCY_LIMIT', 'The task queue "default" is at its limit of 1 at once'),
    saying('PAUSED', '"Audit"'),
    saying('RATE_LIMIT', 'The job type "mail" is at its limit of 1 per 10s'),
  ]);

  await on(0).resumeJobType({ type: 'mail', reason: 'Done' });
  await on(0).completeJob(key, { leaseToken });
  await tenant.advance('9999ms');
  expect(await poll(0, ['mail'])).toEqual([]);
  await tenant.advance('1ms');
  expect(await why(workflowId)).toEqual([]);
  expect(await poll(0, ['mail'])).toHaveLength(1);
});

it('takes a silent worker for full while it holds a job, then for gone, and then forgets it', async () => {
  const { tenant, on, add, poll, why } = await scene();
  const [{ key, leaseToken }] = await poll(0, ['mail'], { worker: 'slow' });
  const [{ workflowId }] = await add('mail');
  await tenant.advance('1m');
  expect(await why(workflowId)).toMatchObject([saying('WORKERS_BUSY', '"slow" holds such a job')]);

  await on(0).completeJob(key, { leaseToken });
  expect(await why(workflowId)).toMatchObject([saying('NO_WORKER', 'The last was "slow"')]);
  expect((await on(0).searchWorkers()).items).toMatchObject([{ name: 'slow', polling: false }]);

  await tenant.advance('24h');
  expect((await on(0).searchWorkers()).items).toEqual([]);
});

it('frees the slot of a lease that runs out', async () => {
  const { tenant, on, add, poll } = await scene();
  await on(0).limitTaskQueue({ taskQueue: 'default', concurrency: 1 });
  await add('charge');
  expect(await poll(0, ['mail'], { lease: '1m' })).toHaveLength(1);
  expect(await poll(0, ['charge'])).toEqual([]);
  await tenant.advance('1m');
  expect(await poll(0, ['charge'])).toHaveLength(1);
});
