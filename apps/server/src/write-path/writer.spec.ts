import { call, catching, flows, gateway, job, on, processOf, script, start } from '@millrace/engine/diagrams';
import { describe, expect, it, onTestFinished } from 'vitest';
import { inLine, metric, PATIENTLY, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(2, { env: { MILLRACE_LIMIT_HISTORY_EVENTS: '60000' } });

async function onBothNodes(content: string, ...others: string[]): Promise<[Tenant, (index: number) => Tenant]> {
  const tenant = await cluster.tenant();
  await tenant.deploy(content, ...others);
  const both = cluster.nodes.map((node) => tenant.via(node));
  return [tenant, (index) => both[index % 2]];
}

describe('an idempotency key', () => {
  it('gives every repeat the first answer, on any node and at the same moment', async () => {
    const [tenant, either] = await onBothNodes(inLine(job('work')));
    const answers = await times(20, (index) => {
      const input = index % 3 ? { a: 1, b: 2 } : { b: 2, a: 1 };
      return either(index).post('/workflows', { workflowType: 'main', input }, { idempotencyKey: 'once' });
    });
    expect(new Set(answers.map(({ status, body }) => `${status} ${JSON.stringify(body)}`)).size).toBe(1);
    expect(answers[0].status).toBe(201);
    expect(await tenant.count()).toBe(1);
  });

  it('is refused with another body, and is scoped to its namespace and path', async () => {
    const [[tenant], [other]] = [await onBothNodes(inLine(job('work'))), await onBothNodes(inLine())];
    const key = { idempotencyKey: 'k' };
    await tenant.post('/workflows', { workflowType: 'main', workflowId: 'a' }, key);
    const second = { workflowType: 'main', workflowId: 'b' };
    expect(await tenant.post('/workflows', second, key)).toMatchObject(refusal(422, 'IDEMPOTENCY_KEY_REUSED'));
    expect(await other.post('/workflows', second, key)).toMatchObject({ status: 201 });
    expect(await tenant.post('/workflows/a/terminate', { reason: 'r' }, key)).toMatchObject({ status: 200 });
    expect(await tenant.post('/workflows/a/terminate', { reason: 'r' }, key)).toMatchObject({ status: 200 });
    expect(await tenant.post('/workflows/a/terminate', { reason: 'r' })).toMatchObject(refusal(409, 'WORKFLOW_CLOSED'));
  });

  it('keeps a refusal, so that a late retry does not act on a later state', async () => {
    const [tenant] = await onBothNodes(inLine(job('work')));
    const terminate = () => tenant.post('/workflows/a/terminate', { reason: 'r' }, { idempotencyKey: 'k' });
    expect(await terminate()).toMatchObject({ status: 404 });
    await tenant.start('a');
    expect(await terminate()).toMatchObject({ status: 404 });
    expect(await tenant.count(`status = 'running'`)).toBe(1);
  });
});

describe('starts that race for one workflow id', () => {
  it('have one winner', async () => {
    const [, either] = await onBothNodes(inLine(job('work')));
    const answers = await times(20, (index) =>
      either(index).post('/workflows', { workflowType: 'main', workflowId: 'a' }),
    );
    expect(answers.map(({ status }) => status).sort((one, other) => one - other)).toEqual([
      201,
      ...Array(19).fill(409),
    ]);
  });

  it('leave one run open under terminateRunning, and each run can be read', async () => {
    const [tenant, either] = await onBothNodes(inLine(job('work')));
    const runs = await times(12, (index) =>
      either(index).sdk.start({
        workflowType: 'main',
        workflowId: 'a',
        idPolicy: 'terminateRunning',
        input: { index },
      }),
    );
    expect([await tenant.count(`status = 'running'`), await tenant.count(`status = 'terminated'`)]).toEqual([1, 11]);
    expect((await tenant.sdk.searchJobs()).items).toHaveLength(1);
    const read = await Promise.all(runs.map(({ executionId }) => tenant.sdk.get('a', { executionId })));
    expect(read.map(({ variables }) => variables.index)).toEqual([...runs.keys()]);
  });
});

it('decides again a command whose instance another holds, and serves its neighbours and timers meanwhile', async () => {
  const timed = processOf('timed', inLine(catching('wait', on.timer('PT0.05S'))));
  const [tenant, either] = await onBothNodes(inLine(job('work', { each: { count: '2' } })), timed);
  const { executionId } = await tenant.start('a');
  const jobs = [await tenant.job('work'), await tenant.job('work', { lease: '1ms' })];
  const conflicts = () => times(2, (index) => metric(cluster.nodes[index], 'version_conflicts_total'));
  const release = await cluster.holdInstance(executionId);
  const before = await conflicts();

  const completions = Promise.all(
    jobs.map(({ key, leaseToken }, index) => either(index).sdk.completeJob(key, { leaseToken })),
  );
  await expect
    .poll(async () => (await conflicts()).every((count, index) => count > before[index] + 1), PATIENTLY)
    .toBe(true);
  await tenant.sdk.start({ workflowType: 'timed', workflowId: 'neighbour' });
  expect(await tenant.sdk.result('neighbour')).toMatchObject({ status: 'completed' });
  expect(await tenant.sdk.get('a')).toMatchObject({ active: ['work', 'work'] });
  await release();
  await completions;

  expect(await tenant.sdk.get('a')).toMatchObject({ status: 'completed' });
});

it('loses no result of a wide multi-instance that two nodes work on', async () => {
  const [tenant, either] = await onBothNodes(inLine(job('work', { each: { of: 'items', into: 'results' } })));
  const items = [...Array(2500).keys()];
  const handlers = { work: async ({ variables }) => ({ result: variables.item * 2 }) };
  for (const index of [0, 1])
    onTestFinished(either(index).sdk.work(handlers, { concurrency: 50, fetchVariables: ['item'] }).stop);
  await tenant.start('a', { items });

  expect((await either(1).sdk.result('a')).variables.results).toEqual(items.map((item) => item * 2));
  const events = await tenant.events('a');
  expect(events.map(({ number }) => number)).toEqual(events.map((_, index) => index + 1));
  expect(events.filter(({ type }) => type === 'JobCompleted')).toHaveLength(items.length);
});

it('stores a large state only now and then, and reads it whole in between', async () => {
  const [tenant, either] = await onBothNodes(inLine(job('work', { each: { of: 'items', into: 'results' } })));
  const { executionId } = await tenant.start('a', { items: [...Array(300).keys()] });
  const large = 'x'.repeat(9000);
  await expect.poll(async () => (await tenant.sdk.get('a')).active, PATIENTLY).toHaveLength(300);
  const lags = [];
  for (let index = 0; index < 4; index++) {
    await either(index).sdk.modify('a', { variables: { large: large + index }, reason: 'r' });
    const { key, leaseToken, variables } = await either(index + 1).job('work');
    expect(variables.large).toBe(large + index);
    await either(index + 1).sdk.completeJob(key, { leaseToken, variables: { result: index } });
    lags.push(
      (await cluster.query('SELECT version - state_version AS lag FROM instance WHERE key = $1', [executionId]))[0].lag,
    );
  }
  expect(Math.max(...lags)).toBeGreaterThan(0);
  expect((await tenant.sdk.get('a')).active).toHaveLength(296);
});

it('refuses alone a command whose rows the database refuses', async () => {
  const [tenant] = await onBothNodes(inLine());
  await cluster.query(`ALTER TABLE instance ADD CONSTRAINT no_poison CHECK (workflow_id <> 'start-7')`);
  onTestFinished(async () => {
    await cluster.query('ALTER TABLE instance DROP CONSTRAINT no_poison');
  });
  const answers = await times(20, (index) =>
    tenant.post('/workflows', { workflowType: 'main', workflowId: `start-${index}` }),
  );
  expect(answers.map(({ status }) => status)).toEqual(answers.map((_, index) => (index === 7 ? 500 : 201)));
});

it('parks an endless loop at the history limit, and serves others of its partition meanwhile', async () => {
  const loop =
    start('start') + gateway('exclusive', 'again') + script('count', 'n', 'n + 1') + flows('start again count again');
  const [tenant] = await onBothNodes(loop, processOf('other', inLine()));
  await tenant.start('endless', { n: 0 });

  expect(await tenant.sdk.start({ workflowType: 'other' })).toMatchObject({ status: 'completed' });
  expect(await tenant.sdk.get('endless')).toMatchObject({ parked: false });
  await expect.poll(() => tenant.count('parked = true'), PATIENTLY).toBe(1);
  expect((await tenant.sdk.get('endless')).incidents).toMatchObject([
    { message: expect.stringContaining('60000 events') },
  ]);
  await tenant.sdk.terminate('endless', { reason: 'It never ends' });
});

it('keeps a running instance on its version, and starts new ones and calls on the latest, on every node', async () => {
  const child = (name: string) => processOf('child', inLine(script('name', 'child', `"${name}"`)));
  const [tenant, either] = await onBothNodes(
    inLine(catching('go', on.signal('go')), call('call', 'child')),
    child('old'),
  );
  await either(1).start('old');
  await tenant.deploy(inLine(job('other')), child('new'));
  await either(1).start('new');
  await either(1).sdk.broadcast({ name: 'go' });

  expect(await tenant.sdk.result('old')).toMatchObject({
    version: 1,
    status: 'completed',
    variables: { child: 'new' },
  });
  expect(await tenant.sdk.get('new')).toMatchObject({ version: 2, active: ['other'] });
});

it('numbers versions without gaps when deployments race', async () => {
  const [, either] = await onBothNodes(inLine());
  const deployments = await times(8, (index) => either(index).deploy(inLine(job(`work${index}`))));
  expect(deployments.map(({ processes }) => processes[0].version).sort((a, b) => a - b)).toEqual([
    2, 3, 4, 5, 6, 7, 8, 9,
  ]);
  const same = await times(4, (index) => either(index).deploy(inLine()));
  expect(new Set(same.map(({ deploymentId, processes }) => `${deploymentId} ${processes[0].version}`)).size).toBe(1);
});
