import { call, catching, end, job, on, processOf, sequence, start, tag } from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import { inLine, PATIENTLY, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';
import { deployOffice, formNamed, formOf, userTask } from '../spec-support/office.ts';
import { placeOf } from './controls.ts';

const cluster = useNodes(2, { testClock: true });

const reason = 'As planned';

/** Changes go through one node, and their effect is seen through the other. */
async function twoNodes(): Promise<[Tenant, Tenant]> {
  const tenant = await cluster.tenant();
  return [tenant, tenant.via(cluster.nodes[1])];
}

/** A node reads the test clock only now and then. One that lagged would find a timer due that has had its turn. */
async function advance(duration: string): Promise<void> {
  const [tenant, other] = await twoNodes();
  await other.advance(duration);
  await tenant.advance('0s');
}

/** It starts in every way. Its start events for messages and signals are named after the version. */
const everyWay = (version: number): string =>
  [
    inLine(job(`work${version}`)),
    sequence(start(`message${version}`, on.message('ordered')), job('afterMessage')),
    sequence(start(`signal${version}`, on.signal('opened')), job('afterSignal')),
    sequence(start('hourly', on.timer('R/PT1H', 'Cycle')), job('afterTimer')),
  ].join('');

const running = async ({ sdk }: Tenant, workflowType = 'main') =>
  (await sdk.search({ filter: `workflowType = '${workflowType}' AND status = 'running'`, limit: 1000 })).items;

const poll = async ({ sdk }: Tenant, type: string, max = 100) =>
  (await sdk.activateJobs({ types: [type], worker: 'spec', lease: '1000d', max })).jobs;

const audited = async ({ sdk }: Tenant, action: string) => (await sdk.searchAudit({ action })).items.toReversed();

describe('a release', () => {
  it('shares every kind of start between two versions, by workflow id', async () => {
    const [tenant, other] = await twoNodes();
    await tenant.deploy(everyWay(1), processOf('caller', inLine(call('call', 'main'))));
    await tenant.deploy(everyWay(2));
    await tenant.deploy(everyWay(3));
    await other.start('before');
    await tenant.sdk.releaseProcess('main', { version: 1, canary: { version: 2, percent: 50 }, reason });

    await times(12, async (index) => {
      await other.start(`order-${index}`);
      await other.sdk.start({ workflowType: 'caller' });
      await other.sdk.publish({ name: 'ordered' });
      await other.sdk.broadcast({ name: 'opened' });
    });
    await advance('12h');

    const instances = (await running(other)).filter(({ workflowId }) => workflowId !== 'before');
    expect(instances).toHaveLength(5 * 12);
    for (const { workflowId, version } of instances) expect(version).toBe(placeOf('main', workflowId) < 50 ? 2 : 1);
    for (const type of ['afterMessage', 'afterSignal', 'afterTimer']) expect(await poll(other, type)).toHaveLength(12);
    const onFirst = instances.filter(({ version }) => version === 1).length;
    expect((await other.sdk.getReleases('main')).versions).toMatchObject([
      { version: 3, percent: 0, running: 1 },
      { version: 2, percent: 50, running: 60 - onFirst },
      { version: 1, percent: 50, running: onFirst },
    ]);
    await tenant.sdk.stopStarts('main', { reason: 'Keeps its timer out of the other specs' });
  });

  it('stays pinned through a deployment, with its start events, until it follows the latest again', async () => {
    const [tenant, other] = await twoNodes();
    const byMessage = (name: string): string => inLine(job('work')) + sequence(start('by', on.message(name)), end('e'));
    await tenant.deploy(byMessage('old'));
    await tenant.sdk.releaseProcess('main', { version: 1, reason });
    const { problems } = await tenant.deploy(byMessage('new'));
    expect(problems).toContainEqual(expect.objectContaining({ severity: 'warning', code: 'NOT_RELEASED' }));
    const recipients = async () => [
      (await other.sdk.publish({ name: 'old' })).recipients,
      (await other.sdk.publish({ name: 'new' })).recipients,
    ];

    await other.start('pinned');
    await other.sdk.start({ workflowType: 'main', workflowId: 'named', version: 2 });
    expect(await recipients()).toEqual([1, 0]);
    expect(
      await tenant.post('/processes/main/release', { version: 1, canary: { version: 2, percent: 5 }, reason }),
    ).toMatchObject(refusal(409, 'STARTS_DIFFER', 'Version 1 starts by the message "old" and version 2 does not'));

    await tenant.sdk.releaseProcess('main', { version: 'latest', reason: 'It is ready' });
    await other.start('latest');
    expect(await recipients()).toEqual([0, 1]);
    const versions = await Promise.all(['pinned', 'named', 'latest'].map((id) => other.sdk.get(id)));
    expect(versions.map(({ version }) => version)).toEqual([1, 2, 2]);
    expect(await audited(other, 'process.release')).toMatchObject([
      { subject: { kind: 'process', id: 'main' }, reason, details: { version: 1, was: 'latest' } },
      { reason: 'It is ready', details: { version: 'latest', was: 1 } },
    ]);
  });

  it('does not fire again a date that has passed when it rolls back', async () => {
    const [tenant] = await twoNodes();
    await tenant.deploy(sequence(start('once', on.timer('2020-01-01T00:00:00Z', 'Date')), job('pay')));
    await advance('1s');
    await tenant.deploy(inLine());
    await tenant.sdk.releaseProcess('main', { version: 1, reason });
    await advance('1s');
    expect(await tenant.count()).toBe(1);
  });

  it('gives a request the version whose form was opened', async () => {
    const [tenant] = await twoNodes();
    for (const key of ['first', 'second', 'third']) {
      const flow = sequence(start('start', '', { extensions: formNamed('claim') }), job(key));
      await deployOffice(tenant, flow, tag('millrace:request'), formOf('claim'));
    }
    await tenant.sdk.releaseProcess('main', { version: 1, canary: { version: 2, percent: 50 }, reason });
    const requester = await tenant.people.add('requester', { roles: ['requester'] });
    const offered = placeOf('main', 'requester') < 50 ? 2 : 1;
    expect((await requester.call('listRequestTypes')).items).toMatchObject([{ version: offered }]);
    expect(await requester.call('getRequestType', { id: 'main' })).toMatchObject({ version: offered });

    const make = (version: number) =>
      requester.call('makeRequest', { body: { workflowType: 'main', version, variables: {} } });
    for (const version of [1, 2])
      expect(await tenant.sdk.get((await make(version)).workflowId)).toMatchObject({ version });
    await expect(make(3)).rejects.toThrow(/changed since you opened it/);
    await tenant.sdk.stopStarts('main', { reason });
    await expect(make(1)).rejects.toThrow(/takes no new starts/);
  });

  it('refuses what makes no sense, and those who may not', async () => {
    const [tenant] = await twoNodes();
    await tenant.deploy(inLine());
    const { key } = await tenant.sdk.createApiKey({ name: 'analyst', role: 'analyst' });
    for (const [path, body, expected] of [
      ['main/release', { version: 2 }, refusal(404, 'PROCESS_NOT_FOUND', 'No version 2')],
      ['main/release', { version: 1, canary: { version: 1, percent: 5 } }, refusal(400, 'INVALID_REQUEST', 'the same')],
      ['main/release', { version: 'latest', canary: { version: 1, percent: 5 } }, refusal(400, 'INVALID_REQUEST')],
      [
        'main/release',
        { version: 1, canary: { version: 2, percent: 100 } },
        refusal(400, 'INVALID_REQUEST', '1 to 99'),
      ],
      ['other/stop-starts', {}, refusal(404, 'PROCESS_NOT_FOUND')],
      ['main/allow-starts', {}, refusal(409, 'NOT_STOPPED')],
      ['main/discard-held-starts', {}, refusal(409, 'NOT_STOPPED')],
      ['main/suspend', { version: 7 }, refusal(404, 'PROCESS_NOT_FOUND')],
      ['main/resume', {}, refusal(409, 'NOT_SUSPENDED')],
    ] as const) {
      expect(await tenant.post(`/processes/${path}`, { ...body, reason })).toMatchObject(expected);
      expect(await tenant.post(`/processes/${path}`, { ...body, reason }, { key })).toMatchObject({ status: 403 });
    }
    expect(await (await cluster.tenant()).get('/processes/main/releases')).toMatchObject({ status: 404 });
    expect((await audited(tenant, 'process')).filter(({ action }) => action !== 'process.deploy')).toEqual([]);
  });
});

describe('stopping new starts', () => {
  it('refuses callers, and holds messages, signals and timers for the version that is released later', async () => {
    const [tenant, other] = await twoNodes();
    await tenant.deploy(everyWay(1));
    await tenant.sdk.stopStarts('main', { reason });
    const tryStart = () => other.post('/workflows', { workflowType: 'main' }, { idempotencyKey: 'same' });

    expect(await tryStart()).toMatchObject(refusal(409, 'STARTS_STOPPED'));
    await other.sdk.publish({ name: 'ordered', correlationKey: 'a', variables: { total: 40 } });
    await other.sdk.broadcast({ name: 'opened' });
    await advance('5h');
    expect(await other.sdk.getReleases('main')).toMatchObject({ heldStarts: 2, startsStopped: { reason } });
    expect(await other.count()).toBe(0);
    expect(await cluster.query('SELECT FROM follow_up')).toEqual([]);

    await tenant.deploy(everyWay(2));
    await tenant.sdk.allowStarts('main', { reason });
    await expect.poll(async () => (await other.sdk.getReleases('main')).heldStarts, PATIENTLY).toBe(0);
    await advance('1s');
    expect(await running(other)).toMatchObject([{ version: 2 }, { version: 2 }, { version: 2 }]);
    expect(await poll(other, 'afterMessage')).toMatchObject([{ variables: { total: 40 } }]);
    expect(await poll(other, 'afterTimer')).toHaveLength(1);
    expect(await tryStart()).toMatchObject({ status: 201 });
    await tenant.sdk.stopStarts('main', { reason: 'Keeps its timer out of the other specs' });
  });

  it('lets calls and continued runs go on, on the released version', async () => {
    const [tenant, other] = await twoNodes();
    const again = (step: string): string =>
      sequence(start('start'), job(step), end('end', '', { extensions: tag('millrace:continueAsNew') }));
    await tenant.deploy(again('first'), processOf('caller', inLine(call('call', 'main'))));
    await other.start('loop');
    await tenant.deploy(again('second'));
    await tenant.deploy(again('third'));
    await tenant.sdk.releaseProcess('main', { version: 2, reason });
    await tenant.sdk.stopStarts('main', { reason });

    const { key, leaseToken } = await other.job('first');
    await other.sdk.completeJob(key, { leaseToken });
    await other.sdk.start({ workflowType: 'caller' });
    await advance('1s');
    expect(await running(other)).toMatchObject([{ version: 2 }, { version: 2 }]);
  });

  it('can discard what it holds, which frees the correlation keys', async () => {
    const [tenant, other] = await twoNodes();
    await tenant.deploy(sequence(start('start', on.message('ordered')), job('work')));
    await tenant.sdk.stopStarts('main', { reason });
    await other.sdk.publish({ name: 'ordered', correlationKey: 'a', variables: { turn: 1 } });
    await advance('1s');

    expect(await tenant.sdk.discardHeldStarts('main', { reason })).toEqual({ discarded: 1 });
    await tenant.sdk.allowStarts('main', { reason });
    await other.sdk.publish({ name: 'ordered', correlationKey: 'a', variables: { turn: 2 } });
    await advance('1s');
    expect(await poll(other, 'work')).toMatchObject([{ variables: { turn: 2 } }]);
    expect(await audited(other, 'process.discardStarts')).toMatchObject([{ details: { discarded: 1 } }]);
  });

  it('gives the key of a discarded start to the message that waited behind it', async () => {
    const [tenant, other] = await twoNodes();
    await tenant.deploy(sequence(start('start', on.message('ordered')), job('work')));
    await tenant.sdk.stopStarts('main', { reason });
    for (const turn of [1, 2])
      await other.sdk.publish({ name: 'ordered', correlationKey: 'a', ttl: '1h', variables: { turn } });
    await advance('1s');

    expect(await tenant.sdk.discardHeldStarts('main', { reason })).toEqual({ discarded: 1 });
    await advance('1s');
    expect(await other.sdk.getReleases('main')).toMatchObject({ heldStarts: 1 });
    await tenant.sdk.allowStarts('main', { reason });
    expect(await other.job('work')).toMatchObject({ variables: { turn: 2 } });
  });

  it('gives that key also to a message that is published while it discards', async () => {
    const [tenant, other] = await twoNodes();
    await tenant.deploy(sequence(start('start', on.message('ordered')), job('work')));
    await tenant.sdk.stopStarts('main', { reason });
    const publish = (turn: number) =>
      other.sdk.publish({ name: 'ordered', correlationKey: 'a', ttl: '1h', variables: { turn } });
    await publish(1);
    await advance('1s');
    const blocked = (statement: string) => async () =>
      (
        await cluster.query(
          `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query ~ $1`,
          [statement],
        )
      ).length;

    // The message has found the key taken, and is not stored yet.
    const letStore = await cluster.hold('LOCK message IN SHARE MODE');
    const published = publish(2);
    await expect.poll(blocked('INSERT INTO message'), PATIENTLY).toBe(1);
    const discarded = tenant.sdk.discardHeldStarts('main', { reason });
    await expect.poll(blocked('pg_advisory_xact_lock'), PATIENTLY).toBe(1);
    await letStore();
    await published;
    expect(await discarded).toEqual({ discarded: 1 });
    await tenant.sdk.allowStarts('main', { reason });
    expect(await other.job('work')).toMatchObject({ variables: { turn: 2 } });
  });
});

describe('a suspension', () => {
  it('records answers and messages, and holds jobs, timers, tasks and starts until it ends', async () => {
    const [tenant, other] = await twoNodes();
    const branch = (name: string, ...steps: string[]): string => sequence(start(name, on.message(name)), ...steps);
    await tenant.deploy(
      inLine(
        job('first'),
        catching('wait', on.message('paid')),
        job('second', { extensions: tag('millrace:effect', { role: 'retryable' }) }),
      ) +
        branch('timed', catching('pause', on.timer('PT1H')), end('e')) +
        branch('asked', userTask('approve', { groups: 'finance' })),
    );
    await other.start('order', { key: 'k' });
    await other.sdk.publish({ name: 'timed' });
    await other.sdk.publish({ name: 'asked' });
    await advance('1s');
    const [{ key: task }] = (await other.sdk.searchTasks()).items;
    const { key, leaseToken } = await other.job('first');
    await tenant.sdk.suspendProcess('main', { reason });

    await other.sdk.completeJob(key, { leaseToken });
    await other.sdk.publish({ name: 'paid', correlationKey: 'k', ttl: '1h' });
    await advance('3h');
    await other.sdk.modify('order', { variables: { mended: true }, reason });
    expect(await other.sdk.get('order')).toMatchObject({ active: ['second'], suspended: { reason, version: null } });
    expect(await poll(other, 'second')).toEqual([]);
    expect((await other.sdk.searchJobTypes({ type: 'second' })).items).toMatchObject([{ available: 0, delayed: 1 }]);
    expect(await other.post(`/tasks/${task}/complete`)).toMatchObject(refusal(409, 'SUSPENDED'));
    expect(await other.post('/workflows', { workflowType: 'main' })).toMatchObject(refusal(409, 'SUSPENDED'));
    expect(await running(other)).toHaveLength(3);
    expect(await tenant.post('/processes/main/suspend', { reason })).toMatchObject(refusal(409, 'ALREADY_SUSPENDED'));

    const waiting = other.job('second');
    await tenant.sdk.resumeProcess('main', { reason });
    expect(await waiting).toMatchObject({ attempt: 1, variables: { mended: true } });
    await other.sdk.completeTask(task);
    await expect.poll(() => running(other), PATIENTLY).toMatchObject([{ workflowId: 'order' }]);
    const closed = (await other.sdk.search({ filter: `status = 'completed'` })).items;
    const fired = await Promise.all(closed.map(({ workflowId }) => other.events(workflowId, 'TimerFired')));
    expect(fired.flat()).toMatchObject([{ lateMs: 2 * 3_600_000 + 1000 }]);
    expect(await other.sdk.get('order')).toMatchObject({ suspended: null });
  });

  it("of one version keeps no other's jobs and timers waiting behind its own", async () => {
    const [tenant, other] = await twoNodes();
    const both = (more: string): string =>
      sequence(start('start'), job('work')) +
      sequence(catching('pause', on.timer('PT1H')), job(more)) +
      tag('sequenceFlow', { id: 'aside', sourceRef: 'start', targetRef: 'pause' });
    await tenant.deploy(both('afterOld'));
    await times(40, (index) => other.start(`old-${index}`));
    await advance('1s');
    await tenant.deploy(both('afterNew'));
    await other.start('new');
    await tenant.sdk.suspendProcess('main', { version: 1, reason });

    const count = async (filter: string) => (await other.sdk.count({ filter })).count;
    expect([await count('suspended'), await count('NOT suspended'), await count('suspended = false')]).toEqual([
      40, 1, 1,
    ]);
    expect(await poll(other, 'work', 1)).toMatchObject([{ workflowId: 'new' }]);
    await advance('2h');
    expect((await other.sdk.searchJobTypes()).items.map(({ type }) => type)).toEqual(['afterNew', 'work']);
    expect(await tenant.post('/processes/main/resume', { reason })).toMatchObject(
      refusal(409, 'NOT_SUSPENDED', 'version 1'),
    );

    await tenant.sdk.resumeProcess('main', { version: 1, reason });
    await expect
      .poll(async () => (await other.sdk.searchJobTypes({ type: 'afterOld' })).items, PATIENTLY)
      .toMatchObject([{ available: 40 }]);
    expect(await poll(other, 'work')).toHaveLength(40);
  });

  it('lets an operator fire a timer, reset an instance, and migrate one to where it goes on', async () => {
    const [tenant, other] = await twoNodes();
    const steps = [catching('pause', on.timer('PT1H')), job('work')];
    await tenant.deploy(inLine(...steps));
    for (const id of ['fired', 'waiting', 'reset']) await other.start(id);
    await tenant.deploy(inLine(...steps, job('added')));
    await tenant.sdk.suspendProcess('main', { version: 1, reason });
    await tenant.sdk.stopStarts('main', { reason });
    await advance('2h');

    await other.sdk.act('fired', { action: { type: 'fireTimer', elementId: 'pause' }, reason });
    await other.sdk.act('reset', { action: { type: 'reset', toElement: 'pause' }, reason });
    expect(await other.sdk.get('fired')).toMatchObject({ active: ['work'] });
    expect(await poll(other, 'work')).toEqual([]);

    for (const id of ['fired', 'waiting']) await other.sdk.migrate(id, { version: 2, reason });
    await advance('2h');
    expect((await poll(other, 'work')).map(({ workflowId }) => workflowId).sort()).toEqual(['fired', 'waiting']);
    expect(await other.sdk.get('reset')).toMatchObject({ active: ['pause'], suspended: { version: 1 } });
  });

  it('keeps a called instance at its first wait, where its caller can cancel it', async () => {
    const [tenant, other] = await twoNodes();
    await tenant.deploy(inLine(job('charge')), processOf('caller', inLine(call('call', 'main'))));
    await tenant.sdk.suspendProcess('main', { reason });
    await other.sdk.start({ workflowType: 'caller', workflowId: 'caller' });
    await advance('1s');
    expect(await running(other)).toHaveLength(1);
    expect(await poll(other, 'charge')).toEqual([]);

    await other.sdk.cancel('caller', { reason });
    await advance('1s');
    await tenant.sdk.resumeProcess('main', { reason });
    expect(await running(other)).toEqual([]);
    expect(await poll(other, 'charge')).toEqual([]);
  });

  it('of the released version holds its starts, which go to the version that it is rolled back to', async () => {
    const [tenant, other] = await twoNodes();
    for (const id of ['first', 'second']) await tenant.deploy(sequence(start(id, on.message('ordered')), job('work')));
    await tenant.sdk.suspendProcess('main', { version: 2, reason });
    await other.sdk.publish({ name: 'ordered' });
    await advance('1s');
    await tenant.sdk.releaseProcess('main', { version: 2, reason: 'Changes nothing' });
    expect(await other.sdk.getReleases('main')).toMatchObject({ heldStarts: 1 });

    await tenant.sdk.releaseProcess('main', { version: 1, reason });
    await expect.poll(() => running(other), PATIENTLY).toMatchObject([{ version: 1 }]);
  });
});
