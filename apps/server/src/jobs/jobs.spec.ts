import { job } from '@millrace/engine/diagrams';
import { describe, expect, it, onTestFinished } from 'vitest';
import { inLine, metric, PATIENTLY, refusal, times, useNodes } from '../spec-support/nodes.ts';

const cluster = useNodes(2, { testClock: true });

async function leased(lease = '30s') {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  await tenant.start('w', { total: 40, note: 'n' });
  const first = await tenant.job('work', { lease });
  const answer = (action: string, more = {}, { key, leaseToken } = first) =>
    tenant.post(`/jobs/${key}/${action}`, { leaseToken, ...more });
  return { tenant, first, answer };
}

it('settles each of several completions by itself, and takes a repeat of them', async () => {
  const { tenant, first } = await leased();
  await times(2, (index) => tenant.start(`w${index}`));
  const [stale, last] = [await tenant.job('work'), await tenant.job('work')];
  const { first: foreign, tenant: other } = await leased();
  const jobs = [
    { key: first.key, leaseToken: first.leaseToken, variables: { total: 42 } },
    { key: stale.key, leaseToken: 'wrong' },
    { key: 'nonsense', leaseToken: 'wrong' },
    { key: foreign.key, leaseToken: foreign.leaseToken },
    { key: last.key, leaseToken: last.leaseToken, variables: null },
  ];
  for (const _ of ['first', 'repeat']) {
    const { results } = await tenant.sdk.completeJobs({ jobs });
    const missing = { status: 404, code: 'JOB_NOT_FOUND' };
    expect(results).toMatchObject([{ status: 200 }, { code: 'STALE_LEASE' }, missing, missing, { status: 200 }]);
  }
  expect(await tenant.sdk.get('w')).toMatchObject({ status: 'completed', variables: { total: 42 } });
  expect((await tenant.sdk.searchJobs()).items).toMatchObject([{ key: stale.key }]);
  expect((await other.sdk.get('w')).status).toBe('running');
});

it('hands each job to one of many polls on two nodes', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  await times(60, (index) => tenant.start(`w${index}`));
  const keys = [];
  while (keys.length < 60) {
    const polls = await times(16, (index) =>
      tenant.via(cluster.nodes[index % 2]).sdk.activateJobs({ types: ['work'], worker: 'w', max: 3 }),
    );
    keys.push(...polls.flatMap(({ jobs }) => jobs.map(({ key }) => key)));
  }
  expect(new Set(keys).size).toBe(keys.length);
  expect(await tenant.sdk.activateJobs({ types: ['work'], worker: 'w' })).toEqual({ jobs: [] });
});

it.each([0, 1])('gives a poll that waits on node %i the job that node 0 creates', async (index) => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  const poll = tenant.via(cluster.nodes[index]).job('work');
  await expect.poll(() => metric(cluster.nodes[index], 'waiting_polls'), PATIENTLY).toBe(1);
  await tenant.start('w');
  if (index === 0) expect((await tenant.sdk.searchJobs()).items).toMatchObject([{ state: 'leased', worker: 'spec' }]);
  expect(await poll).toMatchObject({ workflowId: 'w', attempt: 1, checkpoint: null, compensates: null });
});

it('leases nothing to a poll that has hung up', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  const hangUp = new AbortController();
  const poll = tenant
    .post('/jobs:activate', { types: ['work'], worker: 'gone', wait: '60s' }, hangUp)
    .catch(() => 'aborted');
  await expect.poll(() => metric(cluster.nodes[0], 'waiting_polls'), PATIENTLY).toBe(1);
  hangUp.abort();
  await expect.poll(() => metric(cluster.nodes[0], 'waiting_polls'), PATIENTLY).toBe(0);
  await tenant.start('w');
  expect(await poll).toBe('aborted');
  expect(await tenant.job('work')).toMatchObject({ attempt: 1 });
});

it('gives a job only to its task queue, with the variables that were asked for', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  await tenant.sdk.start({ workflowType: 'main', taskQueue: 'eu', input: { a: 1, b: 2 } });
  expect(await tenant.sdk.activateJobs({ types: ['work'], worker: 'w', wait: '10ms' })).toEqual({ jobs: [] });
  expect((await tenant.job('work', { taskQueue: 'eu', fetchVariables: ['b', 'c'] })).variables).toEqual({ b: 2 });
});

it('sends a large collection with every job, or once if the poll asks for that', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work', { each: { of: 'items' } })));
  const items = Array.from({ length: 8 }, (_, index) => `é"😀${index}`.repeat(500));
  await tenant.start('w', { items });
  const poll = async (more) =>
    (await tenant.post('/jobs:activate', { types: ['work'], worker: 'w', max: 2, ...more })).body;
  const [plain, shared] = [await poll({}), await poll({ shareValues: true })];
  expect(plain.jobs.map(({ variables }) => variables)).toEqual(
    [0, 1].map((at) => ({ items, item: items[at], loopCounter: at + 1 })),
  );
  expect(shared.sharedValues).toEqual([JSON.stringify(items)]);
  expect(
    shared.jobs.map(({ variables, sharedVariables }) => [variables.item, variables.items, sharedVariables]),
  ).toEqual([2, 3].map((at) => [items[at], undefined, { items: 0 }]));

  const seen = [];
  function work({ variables }) {
    seen.push(structuredClone(variables.items));
    variables.items.pop();
    seen.push(variables.items.length);
  }
  onTestFinished(tenant.sdk.work({ work }).stop);
  await expect.poll(() => seen, PATIENTLY).toEqual(Array(4).fill([items, 7]).flat());
});

describe('an answer', () => {
  it('may be repeated with its token, even at the same moment, and is recorded once', async () => {
    const { tenant, answer } = await leased();
    const answers = [...(await times(5, () => answer('complete'))), await answer('complete')];
    expect(answers.map(({ status }) => status)).toEqual(Array(6).fill(200));
    expect(await tenant.events('w', 'JobCompleted')).toMatchObject([{ worker: 'spec', attempt: 1 }]);
    expect(await answer('fail', { message: 'm' })).toMatchObject(refusal(409, 'JOB_GONE'));
    expect(await answer('complete', { leaseToken: 'another' })).toMatchObject(refusal(409, 'JOB_GONE'));
  });

  it('that fails the attempt counts once, and ends the lease', async () => {
    const { tenant, answer } = await leased();
    expect([(await answer('fail', { message: 'm' })).status, (await answer('fail', { message: 'm' })).status]).toEqual([
      200, 200,
    ]);
    expect(await answer('complete')).toMatchObject(refusal(409, 'STALE_LEASE'));
    await tenant.advance('1s');
    expect(await tenant.job('work')).toMatchObject({ attempt: 2 });
    expect(await answer('fail', { message: 'm' })).toMatchObject({ status: 200 });
    expect(await tenant.events('w', 'JobFailed')).toHaveLength(1);
  });

  it('with a wrong token changes nothing', async () => {
    const { tenant, answer } = await leased();
    expect(await answer('complete', { leaseToken: 'wrong' })).toMatchObject(refusal(409, 'STALE_LEASE'));
    expect(await tenant.sdk.get('w')).toMatchObject({ active: ['work'] });
  });

  it('that is merely late is accepted', async () => {
    const { tenant, answer } = await leased();
    await tenant.advance('31s');
    expect(await answer('heartbeat')).toMatchObject(refusal(409, 'STALE_LEASE'));
    expect(await answer('complete')).toMatchObject({ status: 200 });
    expect(await tenant.sdk.get('w')).toMatchObject({ status: 'completed' });
  });

  it('is refused once another attempt has been handed out, under the same operation key', async () => {
    const { tenant, first, answer } = await leased();
    await answer('heartbeat', { checkpoint: { page: 3 } });
    await tenant.advance('30s');
    const second = await tenant.job('work');
    expect(second).toMatchObject({
      key: first.key,
      operationKey: first.operationKey,
      attempt: 2,
      checkpoint: { page: 3 },
    });
    expect(await answer('complete')).toMatchObject(refusal(409, 'STALE_LEASE'));
    expect(await answer('complete', {}, second)).toMatchObject({ status: 200 });
  });

  it('is refused once the workflow is terminated', async () => {
    const { tenant, answer } = await leased();
    await tenant.sdk.terminate('w', { reason: 'r' });
    expect(await answer('heartbeat')).toMatchObject(refusal(409, 'JOB_GONE'));
    expect(await answer('complete')).toMatchObject(refusal(409, 'JOB_GONE', 'terminated'));
  });
});

describe('a lease', () => {
  it('is renewed for its full length by a heartbeat', async () => {
    const { tenant, answer } = await leased('10s');
    const { now } = await tenant.advance('9999ms');
    expect(Date.parse((await answer('heartbeat')).body.leaseUntil)).toBe(Date.parse(now) + 10_000);
    await tenant.advance('9999ms');
    expect(await tenant.events('w', 'JobFailed')).toEqual([]);
    await tenant.advance('1ms');
    expect(await tenant.events('w', 'JobFailed')).toHaveLength(1);
  });

  it('that is lost three times parks the instance with an owner', async () => {
    const { tenant } = await leased();
    for (const attempt of [2, 3]) {
      await tenant.advance('30s');
      expect(await tenant.job('work')).toMatchObject({ attempt });
    }
    await tenant.advance('30s');
    const { parked, incidents } = await tenant.sdk.get('w');
    expect({ parked, incidents }).toMatchObject({
      parked: true,
      incidents: [{ elementId: 'work', owner: 'operators' }],
    });
    await tenant.sdk.resolveIncident(incidents[0].key, { action: 'retry', reason: 'The worker is back' });
    expect(await tenant.job('work')).toMatchObject({ attempt: 4 });
    expect(await tenant.events('w', 'IncidentResolved')).toMatchObject([
      { command: { by: 'MILLRACE_API_KEY', reason: 'The worker is back' } },
    ]);
  });
});
