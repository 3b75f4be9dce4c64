import { job, processOf } from '@millrace/engine/diagrams';
import { paginate } from '@millrace/sdk';
import { beforeAll, expect, it } from 'vitest';
import { inLine, refusal, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(1, { testClock: true, env: { MILLRACE_TEST_CLOCK_START: '2030-01-01T00:00:00Z' } });
let tenant: Tenant;

async function all(page) {
  const items = [];
  for await (const item of paginate(page)) items.push(item);
  return items;
}

beforeAll(async () => {
  tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')), processOf('quick', inLine()));
  for (const id of ['a', 'b', 'c']) await tenant.start(id);
  await tenant.advance('1h');
  await tenant.sdk.start({ workflowType: 'quick', workflowId: 'd' });
  await tenant.sdk.terminate('b', { reason: 'r' });
  const { key, leaseToken } = await tenant.job('work');
  await tenant.sdk.failJob(key, { leaseToken, message: 'm', retryable: false });
});

it.each([
  ['', 'abcd'],
  [`workflowType = 'main' AND status = 'running'`, 'ac'],
  [`status = "Running" or workflowType='quick' and parked = true`, 'ac'],
  [`(status = 'running' OR workflowType = 'quick') AND parked = false`, 'cd'],
  [`status IN ('completed', 'terminated')`, 'bd'],
  [`outcome != 'completed'`, 'abc'],
  [`NOT outcome = 'completed'`, 'abc'],
  [`outcome NOT IN ('completed')`, 'abc'],
  [`closeTime IS NULL AND version >= 1`, 'ac'],
  [`startTime > '2030-01-01T01:30:00+01:00'`, 'd'],
  [`workflowId = 'a'' OR ''1''=''1'`, ''],
])('finds by the filter %s', async (filter, ids) => {
  const { items } = await tenant.sdk.search({ filter, order: 'oldest' });
  expect(items.map(({ workflowId }) => workflowId).join('')).toBe(ids);
  expect(await tenant.count(filter)).toBe(ids.length);
});

it.each([
  [`colour = 'red'`, 'workflowType'],
  [`status = 'open'`, 'one of running'],
  [`workflowType = main`, 'text in quotes'],
  [`status = 'running'; DROP TABLE instance`, 'character 19'],
  [`status = 'running`, 'one of running'],
  [`version = 99999999999`, 'whole number'],
  [`startTime > 'yesterday'`, 'a time'],
  ['('.repeat(2000), 'nesting'],
])('refuses the filter %s', async (filter, detail) => {
  expect(await tenant.post('/workflows:search', { filter })).toMatchObject(refusal(400, 'INVALID_FILTER', detail));
});

it('pages through instances that started at the same time, in both orders', async () => {
  const ids = async (order) =>
    (await all((cursor) => tenant.sdk.search({ order, limit: 1, cursor }))).map(({ workflowId }) => workflowId);
  expect([await ids('oldest'), await ids('newest')]).toEqual([
    ['a', 'b', 'c', 'd'],
    ['d', 'c', 'b', 'a'],
  ]);
  expect((await tenant.sdk.search({ limit: 4 })).next).toBeNull();
  expect(await tenant.sdk.count({ startedAfter: '2030-01-01T00:00:00Z' })).toEqual({ count: 1 });
});

it('pages through jobs, and through a history, whatever its commands hold', async () => {
  const jobs = await all((cursor) => tenant.sdk.searchJobs({ limit: 1, cursor }));
  expect(jobs.map(({ workflowId, state }) => `${workflowId} ${state}`)).toEqual(['a held', 'c available']);
  expect((await tenant.sdk.searchJobs({ workflowId: 'c' })).items).toEqual([jobs[1]]);
  const whole = await tenant.sdk.history('a');
  expect(whole.next).toBeNull();
  for (const limit of [1, 3])
    expect(await all((cursor) => tenant.sdk.history('a', { limit, cursor }))).toEqual(whole.items);
});

it('answers a wait with the running instance once the time is up', async () => {
  expect(await tenant.sdk.get('c', { wait: '20ms' })).toMatchObject({
    status: 'running',
    outcome: null,
    closeTime: null,
  });
});
