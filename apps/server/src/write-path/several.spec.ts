import { job } from '@millrace/engine/diagrams';
import { describe, expect, it, onTestFinished } from 'vitest';
import { inLine, metric, nodeOn, PATIENTLY, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(2);

const BLOCKED = `SELECT FROM pg_stat_activity
  WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%fingerprint%'`;

async function tenantIn(partitions: number, ...steps: string[]) {
  const tenant = await cluster.tenant({ partitions });
  await tenant.deploy(inLine(...steps.map((id) => job(id))));
  return tenant;
}

const tenantWith = (...steps: string[]) => tenantIn(8, ...steps);

const startOf = (workflowId: string, more = {}) => ({ workflowType: 'main', workflowId, ...more });
const starts = (count: number, prefix = 'w') => ({
  workflows: Array.from({ length: count }, (_, index) => startOf(prefix + index)),
});
const answerTo = ({ key, leaseToken }, variables?) => ({ key, leaseToken, variables });
const statuses = ({ body }) => body.results.map(({ status }) => status);

describe('starting several', () => {
  it('starts or refuses each by itself', async () => {
    const tenant = await tenantWith('work');
    const workflows = [
      startOf('a', { input: { total: 1 } }),
      startOf('a'),
      startOf('b', { workflowType: 'unknown' }),
      startOf('c', { timeouts: { run: 'soon' } }),
      startOf('d', { idempotencyKey: '' }),
      startOf('e'),
    ];
    const { body } = await tenant.post('/workflows:start', { workflows });
    expect(body.results).toMatchObject([
      { status: 201, workflow: { workflowId: 'a', status: 'running' } },
      { status: 409, code: 'WORKFLOW_EXISTS' },
      { status: 404, code: 'PROCESS_NOT_FOUND' },
      { status: 400, code: 'INVALID_REQUEST' },
      { status: 400, code: 'INVALID_IDEMPOTENCY_KEY' },
      { status: 201, workflow: { workflowId: 'e' } },
    ]);
    expect(await tenant.sdk.get('a')).toMatchObject({ variables: { total: 1 } });
    expect(await tenant.count()).toBe(2);
  });

  it('shares its idempotency keys with single starts', async () => {
    const tenant = await tenantWith('work');
    const { body: first } = await tenant.post('/workflows', { workflowType: 'main' }, { idempotencyKey: 'k' });
    const again = { workflowType: 'main', idempotencyKey: 'k' };
    const { body } = await tenant.post('/workflows:start', {
      workflows: [again, again, { ...again, input: { other: 1 } }],
    });
    expect(body.results).toMatchObject([{ workflow: first }, { workflow: first }, { code: 'IDEMPOTENCY_KEY_REUSED' }]);
    expect(await tenant.count()).toBe(1);
  });

  it("takes the call's own idempotency key for each item", async () => {
    const tenant = await tenantWith('work');
    const send = () =>
      tenant.post(
        '/workflows:start',
        { workflows: [{ workflowType: 'main' }, { workflowType: 'main' }] },
        { idempotencyKey: 'k' },
      );
    expect((await send()).body).toEqual((await send()).body);
    expect(await tenant.count()).toBe(2);
  });

  it('lets no role do what it could not do alone', async () => {
    const tenant = await tenantWith('work');
    const { key } = await tenant.sdk.createApiKey({ name: 'worker', role: 'worker' });
    const workflows = [startOf('a'), startOf('a', { idPolicy: 'terminateRunning' })];
    expect(statuses(await tenant.post('/workflows:start', { workflows }, { key }))).toEqual([201, 403]);
  });

  it('names the item that has the wrong shape, and refuses too many', async () => {
    const tenant = await tenantWith('work');
    const misshapen = { workflows: [startOf('a'), { workflowId: 'b' }] };
    expect(await tenant.post('/workflows:start', misshapen)).toMatchObject(
      refusal(400, 'INVALID_REQUEST', 'workflows.1.workflowType'),
    );
    expect(await tenant.post('/workflows:start', starts(1001))).toMatchObject(refusal(400, 'INVALID_REQUEST', '1000'));
    expect(await tenant.count()).toBe(0);
  });
});

describe('completing several', () => {
  const next = { types: ['second'], worker: 'same', max: 10 };

  it('fetches the jobs that they lead to in the same commit, before a poll that waits', async () => {
    const tenant = await tenantIn(1, 'first', 'second');
    await tenant.post('/workflows:start', starts(3));
    const { jobs } = await tenant.sdk.activateJobs({ types: ['first'], worker: 'same', max: 3 });
    const other = tenant.job('second', { worker: 'other', max: 3 });
    await expect.poll(() => metric(tenant.node, 'waiting_polls'), PATIENTLY).toBe(1);

    const answers = jobs.map((one) => answerTo(one, { done: true }));
    const { body } = await tenant.post('/jobs:complete', { jobs: answers, next: { ...next, max: 2 } });

    expect(body.jobs).toMatchObject([{ variables: { done: true } }, { variables: { done: true } }]);
    expect(new Set([...body.jobs, await other].map(({ workflowId }) => workflowId)).size).toBe(3);
    const commits = await cluster.query(
      'SELECT DISTINCT xmin::text FROM job WHERE key = ANY($1) UNION SELECT xmin::text FROM instance WHERE key = ANY($2)',
      [body.jobs.map(({ key }) => key), jobs.map(({ executionId }) => executionId)],
    );
    expect(commits).toHaveLength(1);
  });

  it('answers at once when there is no next job, and fetches even if every result is refused', async () => {
    const tenant = await tenantWith('first', 'second');
    await tenant.start('a');
    const first = answerTo(await tenant.job('first'));
    const none = await tenant.post('/jobs:complete', { jobs: [first], next: { ...next, types: ['other'] } });
    expect(none.body).toEqual({ results: [{ status: 200 }], jobs: [] });
    const { body } = await tenant.post('/jobs:complete', { jobs: [{ key: 'no key', leaseToken: 'x' }], next });
    expect(body).toMatchObject({ results: [{ status: 404 }], jobs: [{ type: 'second' }] });
  });

  it('leases nothing while a result waits for its instance', async () => {
    const tenant = await tenantWith('first', 'second');
    await tenant.start('held');
    const held = await tenant.job('first');
    const { executionId } = await tenant.start('free');
    const conflicts = () => metric(tenant.node, 'version_conflicts_total');
    const before = await conflicts();
    const release = await cluster.holdInstance(held.executionId);

    const answer = tenant.post('/jobs:complete', { jobs: [answerTo(held)], next: { ...next, types: ['first'] } });
    await expect.poll(conflicts, PATIENTLY).toBeGreaterThan(before);
    const leased = await cluster.query(
      `SELECT FROM job WHERE key >> 17 = $1::bigint >> 17 AND lease_token IS NOT NULL`,
      [executionId],
    );
    await release();

    expect(leased).toEqual([]);
    expect((await answer).body).toMatchObject({ results: [{ status: 200 }], jobs: [{ workflowId: 'free' }] });
  });

  it('records nothing if what it asks for next is invalid', async () => {
    const tenant = await tenantWith('first', 'second');
    await tenant.start('a');
    const jobs = [answerTo(await tenant.job('first'))];
    expect(await tenant.post('/jobs:complete', { jobs, next: { ...next, lease: '0s' } })).toMatchObject(
      refusal(400, 'INVALID_REQUEST', 'lease'),
    );
    expect(await tenant.sdk.get('a')).toMatchObject({ active: ['first'] });
  });
});

describe('awaiting several', () => {
  const awaiting = (tenant: Tenant, workflowIds: string[], wait?: string) =>
    tenant.post('/workflows:await', { workflowIds, wait });

  it.each([0, 1])('is answered when one closes through node %i', async (node) => {
    const tenant = await tenantWith('work');
    await tenant.post('/workflows:start', starts(2));
    const answer = awaiting(tenant, ['w0', 'w1', 'w1'], '60s');
    expect(statuses(await awaiting(tenant, ['w0', 'w1']))).toEqual([204, 204]);

    await tenant.via(cluster.nodes[node]).sdk.terminate('w1', { reason: 'Not needed' });

    const closed = { status: 200, workflow: await tenant.sdk.get('w1') };
    expect((await answer).body.results).toEqual([{ status: 204 }, closed, closed]);
  });

  it('does not take a run that was replaced for the end of its workflow', async () => {
    const tenant = await tenantWith('work');
    await tenant.start('a');
    const answer = awaiting(tenant, ['a'], '60s');
    await awaiting(tenant, ['a']);
    const { executionId } = await tenant.sdk.start(startOf('a', { idPolicy: 'terminateRunning' }));
    await tenant.post('/jobs:complete', { jobs: [answerTo(await tenant.job('work'))] });
    expect((await answer).body.results).toMatchObject([{ workflow: { executionId, status: 'completed' } }]);
  });

  it('knows no workflow of another namespace, and says so without waiting', async () => {
    const [tenant, other] = [await tenantWith('work'), await tenantWith()];
    await Promise.all([tenant.start('mine'), other.start('theirs')]);
    expect(statuses(await awaiting(tenant, ['mine', 'theirs'], '60s'))).toEqual([204, 404]);
  });

  it('leaves for the next call what does not fit one answer', async () => {
    const tenant = await tenantWith();
    const ids = (await times(12, (index) => tenant.start(`w${index}`, { text: 'x'.repeat(1_900_000) }))).map(
      ({ workflowId }) => workflowId,
    );
    const found = statuses(await awaiting(tenant, ids));
    expect([found[0], found.at(-1)]).toEqual([200, 204]);
  });
});

describe('a long history', () => {
  it('knows the repeat of an early answer and of a late one', async () => {
    const steps = Array.from({ length: 120 }, (_, index) => `step${index}`);
    const tenant = await tenantWith(...steps);
    await tenant.start('a');
    const answers = [];
    for (let current = await tenant.job('step0'); current;) {
      answers.push(answerTo(current));
      [current] = (
        await tenant.post('/jobs:complete', { jobs: answers.slice(-1), next: { types: steps, worker: 'spec' } })
      ).body.jobs;
    }
    expect((await tenant.events('a')).length).toBeGreaterThan(550);
    const forged = answers.map((answer) => ({ ...answer, leaseToken: 'another' }));
    expect(statuses(await tenant.post('/jobs:complete', { jobs: [...answers, ...forged] }))).toEqual([
      ...Array(120).fill(200),
      ...Array(120).fill(409),
    ]);
  });
});

describe('overload', () => {
  it('gives no next jobs to a worker whose results it refuses', async () => {
    const node = await nodeOn(cluster.databaseUrl, { env: { MILLRACE_LIMIT_QUEUED_REQUESTS: '20' } });
    onTestFinished(() => node.close());
    const tenant = (await tenantIn(1, 'work')).via(node);
    await tenant.post('/workflows:start', starts(2));
    const body = { jobs: Array(20).fill(answerTo(await tenant.job('work'))), next: { types: ['work'], worker: 'w' } };
    const release = await cluster.hold('LOCK receipt');
    const blocked = tenant.post('/workflows', startOf('blocked'), { idempotencyKey: 'k' });
    await expect.poll(() => cluster.query(BLOCKED), PATIENTLY).not.toEqual([]);

    const calls = [1, 2].map(() => tenant.post('/jobs:complete', body));
    const refused = await Promise.race(calls);
    await Promise.all([release(), blocked, ...calls]);

    expect([statuses(refused), refused.body.jobs]).toEqual([Array(20).fill(503), []]);
  });

  it('refuses starts first, with Retry-After, and loses nothing that it let in', async () => {
    const node = await nodeOn(cluster.databaseUrl, { env: { MILLRACE_LIMIT_QUEUED_REQUESTS: '20' } });
    onTestFinished(() => node.close());
    const tenant = (await tenantIn(1, 'work')).via(node);
    await tenant.start('begun');
    const begun = answerTo(await tenant.job('work'));
    // It is refused either way: for its body, or before that is read.
    const probe = () => tenant.post('/workflows', {});
    expect(await probe()).toMatchObject({ status: 400 });

    const release = await cluster.hold('LOCK receipt');
    const blocked = tenant.start('blocked');
    await expect.poll(() => cluster.query(BLOCKED), PATIENTLY).not.toEqual([]);
    const queued = tenant.post('/workflows:start', starts(25));
    await expect.poll(probe, PATIENTLY).toMatchObject(refusal(503, 'OVERLOADED'));
    const refused = await tenant.post('/workflows:start', starts(1, 'refused'));
    const completed = tenant.post('/jobs:complete', { jobs: [begun] });
    await Promise.all([release(), blocked]);

    expect([refused.status, refused.headers.get('retry-after')]).toEqual([503, '1']);
    expect(statuses(await completed)).toEqual([200]);
    expect(statuses(await queued)).toEqual([...Array(20).fill(201), ...Array(5).fill(503)]);
    expect(await tenant.count()).toBe(22);
    expect(await probe()).toMatchObject({ status: 400 });
  });
});
