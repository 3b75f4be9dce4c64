import type { Figure, Figures, Period } from '@millrace/api';
import * as bpmn from '@millrace/engine/diagrams';
import { describe, expect, it, onTestFinished } from 'vitest';
import { verifyDatabase } from '../index.ts';
import { inLine, nodeOn, PATIENTLY, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';
import { listen } from '../spec-support/office.ts';
import { shortHashOf } from '../storage/hashes.ts';

const options = { testClock: true, env: { MILLRACE_TEST_CLOCK_START: '2030-01-01T00:00:30Z' } };
const cluster = useNodes(2, options);

const MINUTE = 60_000;

/** `charge`, then `ship`. If shipping is refused, the charge is undone. */
const ORDER = [
  inLine(bpmn.job('charge', { extensions: bpmn.tag('millrace:effect') }), bpmn.job('ship')),
  bpmn.undoneBy('charge', bpmn.job('refund')),
  bpmn.sequence(
    bpmn.boundary('refused', 'ship', bpmn.on.error('Refused')),
    bpmn.throwing('undo', bpmn.on.compensation()),
    bpmn.end('undone'),
  ),
].join('');

function deploy(tenant: Tenant, content: string, target?: string, id = 'main') {
  const extensions = target ? bpmn.tag('millrace:target', { duration: target }) : '';
  return tenant.sdk.deploy([
    { name: 'main.bpmn', content: bpmn.definitions(bpmn.processOf(id, content, { extensions })) },
  ]);
}

async function answer(tenant: Tenant, type: string, how = 'complete', body = {}): Promise<void> {
  const { key, leaseToken } = await tenant.job(type, { max: 1 });
  expect((await tenant.post(`/jobs/${key}/${how}`, { leaseToken, ...body })).status).toBe(200);
}

const countsOf = (figures: Figures) =>
  Object.fromEntries(Object.entries(figures).flatMap(([name, one]) => (isFigure(one) ? [[name, one.count]] : [])));

const isFigure = (value: unknown): value is Figure =>
  typeof value === 'object' && value !== null && 'filter' in value && 'count' in value;

function figuresIn(value: unknown): Figure[] {
  if (isFigure(value)) return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(figuresIn) : [];
}

/** Each figure is the count of its own filter, and the steps add up to it. */
async function expectExact(tenant: Tenant, period: Period = '24h', version?: number): Promise<void> {
  const [overview, process] = [
    await tenant.sdk.overview({ period }),
    await tenant.sdk.processFigures('main', { period, version }),
  ];
  const told = new Map(figuresIn([overview.figures, process]).map(({ filter, count }) => [filter, count]));
  const found = await Promise.all(
    [...told.keys()].map(async (filter) => [filter, await tenant.count(filter)] as const),
  );
  expect(told).toEqual(new Map(found));
  for (const name of ['started', 'completed', 'compensated', 'failed', 'metTarget', 'missedTarget'] as const) {
    expect(
      process.steps.reduce((sum, step) => sum + step[name], 0),
      name,
    ).toBe(process.figures[name].count);
  }
}

const merged = () =>
  expect.poll(async () => (await cluster.query('SELECT FROM tally_delta')).length, PATIENTLY).toBe(0);

describe('the overview', () => {
  it('counts each way to end and to be stuck, the same before and after the merge', async () => {
    const tenant = await cluster.tenant();
    const letMerge = await cluster.hold(`SELECT pg_advisory_xact_lock(${shortHashOf('tallies')})`);
    await deploy(tenant, ORDER, '1h');
    await deploy(tenant, inLine(), undefined, "o'ther");
    await tenant.sdk.start({ workflowType: "o'ther" });

    await tenant.start('in-time');
    await tenant.advance('2m');
    await answer(tenant, 'charge');
    await answer(tenant, 'ship');
    await tenant.start('undone');
    await answer(tenant, 'charge');
    await answer(tenant, 'ship', 'throw', { code: 'Refused' });
    await answer(tenant, 'refund');
    await tenant.start('stopped');
    await tenant.sdk.terminate('stopped', { reason: 'A test' });
    const doubtful = await tenant.start('doubtful');
    await answer(tenant, 'charge', 'fail', { message: 'No answer', retryable: false, effect: 'unknown' });
    await tenant.start('late');
    await answer(tenant, 'charge');
    await tenant.advance('61m');
    await answer(tenant, 'ship');
    const fresh = await tenant.start('fresh');

    const { processes, figures: all } = await tenant.sdk.overview();
    const [{ figures, ...main }, other] = processes;
    expect(main).toEqual({ id: 'main', name: null, latestVersion: 1, targetMs: 60 * MINUTE });
    expect(countsOf(figures)).toEqual({
      started: 6,
      running: 2,
      parked: 1,
      overdue: 1,
      inDoubt: 1,
      completed: 2,
      compensated: 1,
      failed: 1,
      metTarget: 2,
      missedTarget: 2,
    });
    expect(figures).toMatchObject({
      share: 2 / 5,
      inDoubt: { effects: 1 },
      oldestOpen: { executionId: doubtful.executionId },
      oldestParked: { executionId: doubtful.executionId },
      oldestWaitingJob: { executionId: fresh.executionId, jobType: 'charge' },
      jobWait: { count: 8, meanMs: (63 * MINUTE) / 8, longestMs: 61 * MINUTE },
    });
    expect([other.figures.share, await tenant.count(other.figures.completed.filter)]).toEqual([null, 1]);
    expect(all).toMatchObject({ share: 2 / 5, completed: { count: 3 } });
    await expectExact(tenant);

    const unmerged = [await tenant.sdk.overview({ period: '1h' }), await tenant.sdk.processFigures('main')];
    await letMerge();
    await tenant.advance('0s');
    await merged();
    expect([await tenant.sdk.overview({ period: '1h' }), await tenant.sdk.processFigures('main')]).toEqual(unmerged);
    await expectExact(tenant, '1h');
  });

  it('counts an instance as overdue from the first millisecond past its target, and one that ends on it as met', async () => {
    const tenant = await cluster.tenant();
    await deploy(tenant, inLine(bpmn.job('work')), '10s');
    await times(2, (index) => tenant.start(`order-${index}`));
    const look = async () => (await tenant.sdk.overview()).figures;

    await tenant.advance('10s');
    await answer(tenant, 'work');
    expect(await look()).toMatchObject({ share: 1, overdue: { count: 0 } });
    for (const later of ['1ms', '1m']) {
      await tenant.advance(later);
      expect(await look()).toMatchObject({ share: 0.5, overdue: { count: 1 } });
    }
  });

  it('finds the oldest waiting job of a process, behind higher priorities and the jobs of others', async () => {
    const tenant = await cluster.tenant();
    const work = inLine(
      bpmn.job('work', { extensions: bpmn.tag('zeebe:jobPriorityDefinition', { priority: '=rank' }) }),
    );
    await deploy(tenant, work);
    await deploy(tenant, work, undefined, 'other');
    await tenant.sdk.start({ workflowType: 'other', input: { rank: 1 } });
    const started = [];
    for (const rank of [1, 9, 5]) {
      await tenant.advance('1s');
      started.push(await tenant.start(`rank-${rank}`, { rank }));
    }

    expect((await tenant.sdk.processFigures('main')).figures.oldestWaitingJob?.executionId).toBe(
      started[0].executionId,
    );
  });

  it('is for readers in their own namespace, and names what it does not know', async () => {
    const [tenant, stranger] = [await cluster.tenant(), await cluster.tenant()];
    await deploy(tenant, inLine());
    const { key } = await tenant.sdk.createApiKey({ name: 'worker', role: 'worker' });

    expect((await stranger.sdk.overview()).processes).toEqual([]);
    expect(await stranger.get('/processes/main/figures')).toMatchObject(refusal(404, 'UNKNOWN_PROCESS'));
    expect(await tenant.get('/processes/main/figures?version=2')).toMatchObject(
      refusal(404, 'UNKNOWN_PROCESS', 'is 1'),
    );
    expect(await tenant.get('/overview?period=2h')).toMatchObject(refusal(400, 'INVALID_REQUEST', '24h'));
    expect((await tenant.get('/overview', { key })).status).toBe(403);
  });
});

describe('a process', () => {
  it('has counts, visits and durations for each element, by version and over all', async () => {
    const tenant = await cluster.tenant();
    await deploy(tenant, inLine(bpmn.job('pack', { each: { count: '3' } }), bpmn.job('old')));
    await tenant.start('first');
    for (const _ of [1, 2, 3]) {
      await tenant.advance('1m');
      await answer(tenant, 'pack');
    }
    await answer(tenant, 'old', 'fail', { message: 'Broken', retryable: false });
    await deploy(tenant, inLine(bpmn.job('pack', { each: { count: '2' } })));
    await tenant.start('second');
    const elementsOf = async (version?: number) =>
      Object.fromEntries(
        (await tenant.sdk.processFigures('main', { version })).elements.map((one) => [one.elementId, one]),
      );

    expect(await elementsOf()).toMatchObject({
      pack: { active: { count: 1 }, visits: 5, duration: { count: 3, meanMs: 2 * MINUTE, longestMs: 3 * MINUTE } },
      'start-pack': { kind: 'sequenceFlow', visits: 2 },
      old: { kind: null, active: { count: 1 }, parked: { count: 1 } },
    });
    expect(await elementsOf(1)).toMatchObject({ pack: { active: { count: 0 }, visits: 3 }, old: { kind: 'jobTask' } });
    expect(Object.keys(await elementsOf(2))).toEqual(['start', 'pack', 'start-pack']);
    expect((await tenant.sdk.processFigures('main', { version: 2 })).figures.oldestParked).toBeNull();
    await expectExact(tenant, '7d', 1);
  });
});

describe('the tallies', () => {
  it('lose and double nothing when two nodes race for the same instances', async () => {
    const tenant = await cluster.tenant();
    await deploy(tenant, inLine(bpmn.job('work', { each: { count: '8' } })), '1h');
    await times(4, (index) => tenant.start(`order-${index}`));
    const { jobs } = await tenant.sdk.activateJobs({ types: ['work'], worker: 'spec', max: 32 });

    await times(32, (index) => {
      const { key, leaseToken } = jobs[index];
      return tenant.via(cluster.nodes[index % 2]).post(`/jobs/${key}/complete`, { leaseToken });
    });

    const { figures, elements } = await tenant.sdk.processFigures('main');
    expect(figures).toMatchObject({ running: { count: 0 }, metTarget: { count: 4 }, jobWait: { count: 32 } });
    expect(elements.find(({ elementId }) => elementId === 'work')).toMatchObject({ active: { count: 0 }, visits: 32 });
  });

  it('count a migrated instance once, in its new version and with its old target', async () => {
    const tenant = await cluster.tenant();
    await deploy(tenant, inLine(bpmn.job('old')), '1m');
    await tenant.start('order');
    await tenant.advance('2m');
    await deploy(tenant, inLine(bpmn.job('new')), '1h');
    const countsIn = async (version: number) =>
      countsOf((await tenant.sdk.processFigures('main', { version })).figures);

    await tenant.sdk.migrate('order', { version: 2, mapping: { old: 'new' }, reason: 'A test' });

    expect(await countsIn(1)).toMatchObject({ started: 0, running: 0, overdue: 0 });
    expect(await countsIn(2)).toMatchObject({ started: 1, running: 1, overdue: 1 });
    for (const version of [1, 2]) await expectExact(tenant, '1h', version);
  });

  it('count no end for a run that continued as new', async () => {
    const tenant = await cluster.tenant();
    const again = bpmn.end('again', '', { extensions: bpmn.tag('millrace:continueAsNew') });
    await deploy(tenant, bpmn.sequence(bpmn.start('start'), bpmn.job('work'), again), '1h');
    await tenant.start('order');

    await answer(tenant, 'work');

    expect(countsOf((await tenant.sdk.overview()).figures)).toMatchObject({
      started: 2,
      running: 1,
      completed: 0,
      failed: 0,
      missedTarget: 0,
    });
    await expectExact(tenant);
  });

  it('count no failure for a run that a reset replaced, and its copied steps only once', async () => {
    const tenant = await cluster.tenant();
    await deploy(tenant, inLine(bpmn.job('first'), bpmn.job('second')), '1h');
    await tenant.start('order');
    await answer(tenant, 'first');
    await answer(tenant, 'second', 'fail', { message: 'Broken', retryable: false });

    await tenant.sdk.act('order', { action: { type: 'reset', toElement: 'second' }, reason: 'A test' });

    await expectExact(tenant);
    await answer(tenant, 'second');
    const { figures, elements } = await tenant.sdk.processFigures('main');
    expect(countsOf(figures)).toMatchObject({ running: 0, parked: 0, completed: 1, failed: 0, missedTarget: 0 });
    expect(elements.find(({ elementId }) => elementId === 'first')).toMatchObject({ visits: 1 });
    await expectExact(tenant);
  });

  it('forget the steps that no period shows, and keep what is still open', async () => {
    const tenant = await cluster.tenant();
    await deploy(tenant, inLine(bpmn.job('work')), '1m');
    for (const id of ['first', 'second', 'third']) {
      await tenant.start(id);
      await tenant.advance('1m');
    }
    await answer(tenant, 'work');
    await merged();
    await tenant.advance('100d');
    const timedRows = async () => (await cluster.query('SELECT FROM tally WHERE minute > 0')).length;

    // A node tidies when it starts.
    const node = await nodeOn(cluster.databaseUrl, options);
    onTestFinished(() => node.close());
    await expect.poll(timedRows, PATIENTLY).toBe(0);

    expect((await tenant.sdk.overview({ period: '90d' })).figures).toMatchObject({
      started: { count: 0 },
      overdue: { count: 2 },
    });
    await answer(tenant, 'work');
    await expectExact(tenant, '90d');
  });

  it('are counted again by verify', async () => {
    const tenant = await cluster.tenant();
    await deploy(tenant, inLine(bpmn.job('audited')));
    await tenant.start('order');
    await merged();
    const change = (by: number) =>
      cluster.query(`UPDATE tally SET count = count + $1 WHERE measure = 'activeAt' AND subject = 'audited'`, [by]);

    await change(2);
    const { differences } = await verifyDatabase({ dataDir: '', databaseUrl: cluster.databaseUrl }).finally(() =>
      change(-2),
    );

    expect(differences).toMatchObject([
      {
        namespace: tenant.name,
        what: 'In version 1 of "main", the tally "activeAt" of "audited" is 2 more than the histories give.',
      },
    ]);
  });
});

it("tells a viewer's cockpit what another node changed, and no one who did not ask or may not look", async () => {
  const tenant = await cluster.tenant();
  const [viewer, requester] = [
    await tenant.people.add('viewer', { roles: ['viewer'] }),
    await tenant.people.add('requester', { roles: ['requester'] }),
  ];
  const asking = { cockpit: 'true' };
  const others = [await listen(viewer), await listen(requester, asking)];
  const cockpit = await listen(viewer, asking);
  const far = tenant.via(cluster.nodes[1]);

  await cockpit.hears('event: cockpit');
  cockpit.text = '';
  await deploy(far, inLine(bpmn.job('work')));
  await cockpit.hears('event: cockpit\ndata: {}');
  const { executionId } = await far.start('order');

  await cockpit.hears(executionId);
  for (const { text } of others) expect(text).not.toContain('cockpit');
});
