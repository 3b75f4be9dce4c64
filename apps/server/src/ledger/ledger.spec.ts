import { boundary, end, flows, job, on, tag, undoneBy } from '@millrace/engine/diagrams';
import { expect, it, onTestFinished } from 'vitest';
import { verifyDatabase } from '../index.ts';
import { inLine, PATIENTLY, refusal, useNodes } from '../spec-support/nodes.ts';

const cluster = useNodes(2, { testClock: true });
const millrace = (name: string, attributes = {}) => tag(`millrace:${name}`, attributes);
const undoOn = (definition: string) =>
  boundary('stop', 'charge', definition) + end('undo', on.compensation()) + flows('stop undo');

async function charging(extensions: string, more = '') {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('charge', { extensions })) + undoneBy('charge', job('refund')) + more);
  await tenant.start('w', { total: 40 });
  const states = async () => (await tenant.sdk.searchEffects({ workflowId: 'w' })).items.map(({ state }) => state);
  const answer = ({ key, leaseToken }, action: string, body = {}) =>
    tenant.post(`/jobs/${key}/${action}`, { leaseToken, ...body });
  const offered = async () =>
    (await tenant.sdk.searchJobs()).items.filter(({ state }) => state === 'available').map(({ type }) => type);
  return { tenant, states, answer, offered };
}

it('has committed a hand-out before the worker hears of it, and keeps the receipt', async () => {
  const { tenant, states, answer } = await charging(millrace('effect'));
  expect(await states()).toEqual(['intended']);
  const lease = await tenant.job('charge');
  expect(await states()).toEqual(['submitted']);
  expect(await tenant.events('w', 'JobHandedOut')).toMatchObject([{ key: lease.key, attempt: 1, worker: 'spec' }]);
  await answer(lease, 'complete', { variables: { chargeId: 'c1' } });

  const { operationKey } = lease;
  const entry = {
    key: lease.key,
    workflowId: 'w',
    elementId: 'charge',
    operationKey,
    role: 'compensable',
    state: 'applied',
  };
  expect((await tenant.sdk.searchEffects({ operationKey })).items).toMatchObject([
    { ...entry, receipt: { chargeId: 'c1' } },
  ]);
  expect((await tenant.sdk.searchEffects({ state: ['unknown', 'partial'] })).items).toEqual([]);
  expect((await tenant.sdk.get('w')).effects).toMatchObject([{ operationKey, state: 'applied' }]);
});

it('hands each tracked job out once, when two nodes poll and answer for one instance', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('pay', { each: { count: '300' }, extensions: millrace('effect') })));
  const keys: string[] = [];
  const pay = ({ operationKey }) => void keys.push(operationKey);
  for (const node of cluster.nodes) onTestFinished(tenant.via(node).sdk.work({ pay }, { concurrency: 20 }).stop);
  await tenant.start('w');
  await tenant.sdk.result('w');
  expect([keys.length, new Set(keys).size]).toEqual([300, 300]);
  const first = await tenant.sdk.searchEffects({ state: 'applied', limit: 200 });
  const rest = await tenant.sdk.searchEffects({ state: 'applied', limit: 200, cursor: first.next });
  expect([first.items.length, rest.items.length, rest.next]).toEqual([200, 100, null]);
});

it('tells an interrupted worker by its heartbeat, and refunds only once it has answered', async () => {
  const { tenant, states, answer, offered } = await charging(millrace('effect'), undoOn(on.timer('PT10S')));
  const lease = await tenant.job('charge');
  await tenant.advance('10s');
  expect(await answer(lease, 'heartbeat')).toMatchObject(refusal(409, 'JOB_CANCELED'));
  expect([await states(), await offered()]).toEqual([['unknown'], []]);

  expect(await answer(lease, 'complete', { variables: { chargeId: 'c1' } })).toMatchObject({ status: 200 });

  const refund = await tenant.job('refund');
  expect(refund).toMatchObject({ compensates: lease.operationKey, variables: { total: 40, chargeId: 'c1' } });
  await answer(refund, 'complete');
  expect((await tenant.sdk.searchEffects()).items).toMatchObject([
    { state: 'compensated', receipt: { chargeId: 'c1' } },
  ]);
});

it('refunds an interrupted charge once its lease is lost', async () => {
  const { tenant, offered } = await charging(millrace('effect'), undoOn(on.timer('PT10S')));
  await tenant.job('charge');
  await tenant.advance('29s');
  expect(await offered()).toEqual([]);
  await tenant.advance('1s');
  expect(await offered()).toEqual(['refund']);
});

it('refuses the doubtful attempt once its status job is handed out, and gives a person the context', async () => {
  const settings =
    millrace('effect', { statusJobType: 'status' }) + millrace('owner', { group: 'payments', remindEvery: '1h' });
  const { tenant, answer } = await charging(settings);
  const lease = await tenant.job('charge');
  await tenant.advance('30s');
  const status = await tenant.job('status');
  expect(status.operationKey).toBe(lease.operationKey);
  expect(await answer(lease, 'complete')).toMatchObject(refusal(409, 'STALE_LEASE'));
  await answer(status, 'complete', { variables: { effect: 'partial' } });
  await tenant.advance('2h');

  const [incident] = (await tenant.sdk.searchIncidents({ owner: 'payments' })).items;
  expect(incident).toMatchObject({
    code: 'EFFECT_PARTIAL',
    reminders: 2,
    variables: { total: 40 },
    job: { key: lease.key, attempts: 1 },
    effect: { state: 'partial' },
  });
  expect((await tenant.sdk.searchIncidents({ owner: 'operators' })).items).toEqual([]);
  expect((await tenant.sdk.searchIncidents({ key: incident.key })).items).toEqual([incident]);
  for (const key of [incident.executionId, 'nonsense', '9'.repeat(19)]) {
    expect((await tenant.sdk.searchIncidents({ key })).items).toEqual([]);
  }
  expect((await tenant.sdk.searchNotices({ owner: 'payments' })).items).toMatchObject([
    { reason: 'reminder', key: incident.key },
  ]);
  await tenant.sdk.resolveIncident(incident.key, { action: 'retry', effect: 'absent', reason: 'Voided by hand' });
  expect(await tenant.job('charge')).toMatchObject({ attempt: 2, operationKey: lease.operationKey });
});

it('tells the owner what a terminated workflow leaves standing', async () => {
  const { tenant } = await charging(millrace('effect'));
  const { operationKey } = await tenant.job('charge');
  await tenant.sdk.terminate('w', { reason: 'r' });
  const effects = [{ elementId: 'charge', operationKey, state: 'unknown' }];
  expect((await tenant.sdk.searchNotices()).items).toMatchObject([
    { reason: 'effectsStanding', owner: 'operators', workflowId: 'w', effects },
  ]);
});

it.each([
  ['heartbeat', { heartbeat: '5s' }],
  ['startToClose', { startToClose: '8s' }],
])('ends the attempt and its lease at the %s time-out, and still takes a late answer', async (timeout, attributes) => {
  const { tenant, answer } = await charging(millrace('timeouts', attributes));
  const lease = await tenant.job('charge', { lease: '1h' });
  await tenant.advance('3s');
  expect(await answer(lease, 'heartbeat')).toMatchObject({ status: 200 });
  await tenant.advance('4999ms');
  expect(await tenant.events('w', 'JobFailed')).toEqual([]);
  await tenant.advance('1ms');
  expect(await tenant.events('w', 'JobFailed')).toMatchObject([{ timeout, errorType: 'Timeout', worker: 'spec' }]);
  expect(await answer(lease, 'heartbeat')).toMatchObject(refusal(409, 'STALE_LEASE'));
  expect(await answer(lease, 'complete')).toMatchObject({ status: 200 });
});

it('does not count a tracked hand-out whose poll hung up during the commit', async () => {
  const { tenant, states } = await charging(millrace('effect'));
  const release = await cluster.hold('LOCK effect IN SHARE MODE');
  const hangUp = new AbortController();
  const poll = tenant.post('/jobs:activate', { types: ['charge'], worker: 'gone' }, hangUp).catch(() => undefined);
  await expect
    .poll(() => cluster.query(`SELECT FROM pg_locks WHERE NOT granted AND relation = 'effect'::regclass`), PATIENTLY)
    .toHaveLength(1);
  hangUp.abort();
  await poll;
  await tenant.count();
  await release();

  await expect.poll(() => tenant.events('w', 'JobReturned'), PATIENTLY).toHaveLength(1);
  expect(await states()).toEqual(['intended']);
  expect(await tenant.job('charge')).toMatchObject({ attempt: 1 });
});

it('hands out by priority of the start', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  for (const priority of [0, -1, 5])
    await tenant.sdk.start({ workflowType: 'main', workflowId: `p${priority}`, priority });
  const { jobs } = await tenant.sdk.activateJobs({ types: ['work'], worker: 'w', max: 3 });
  expect(jobs.map(({ workflowId }) => workflowId)).toEqual(['p5', 'p0', 'p-1']);
});

it('is checked by verify', async () => {
  const { tenant } = await charging(millrace('effect'));
  const [{ key }] = (await tenant.sdk.searchEffects()).items;
  await cluster.query(`UPDATE effect SET state = 'applied' WHERE key = $1`, [key]);
  const { differences } = await verifyDatabase({ dataDir: '', databaseUrl: cluster.databaseUrl });
  await cluster.query(`UPDATE effect SET state = 'intended' WHERE key = $1`, [key]);
  expect(differences).toMatchObject([{ what: expect.stringContaining(`effect ${key}.state is "applied"`) }]);
});
