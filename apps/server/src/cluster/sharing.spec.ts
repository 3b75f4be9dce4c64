import { call, catching, job, on, processOf } from '@millrace/engine/diagrams';
import { expect, it, onTestFinished, vi } from 'vitest';
import { inLine, metric, nodeOn, PATIENTLY, refusal, send, times, useNodes } from '../spec-support/nodes.ts';
import { stallAt } from '../spec-support/stalls.ts';
import { channelOf } from './channel.ts';
import { payloadsOf, type Sender } from './hint.ts';
import { TURN_MS } from './peers.ts';

const cluster = useNodes(2);

const onEach = (name: string) => times(2, (index) => metric(cluster.nodes[index], name));
const sumOf = async (name: string) => (await onEach(name)).reduce((sum, count) => sum + count);
const untilTheyCount = (nodes: number) => expect.poll(() => onEach('nodes'), PATIENTLY).toEqual([nodes, nodes]);

async function deployed(content: string, ...others: string[]) {
  const tenant = await cluster.tenant({ partitions: 1 });
  await tenant.deploy(content, ...others);
  await untilTheyCount(2);
  return tenant;
}

it('tells a worker on another node of each job, also after its connection was cut', async () => {
  const tenant = await deployed(inLine(job('work')));
  const sessions = `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'SELECT pg_notify%'`;
  expect(await cluster.query(`SELECT pg_terminate_backend(pid, 10000) FROM (${sessions}) found`)).toHaveLength(2);
  await expect.poll(() => cluster.query(sessions), PATIENTLY).toHaveLength(2);

  // Unless it is told, a node looks again only every two seconds, and this would never end in time.
  for (let index = 0; index < 35; index++) {
    const polled = tenant.via(cluster.nodes[1]).job('work', { lease: '1h' });
    await expect.poll(() => metric(cluster.nodes[1], 'waiting_polls'), { ...PATIENTLY, interval: 2 }).toBe(1);
    await tenant.start(`w${index}`);
    expect(await polled).toMatchObject({ workflowId: `w${index}` });
  }
});

it('shares out the timers that one node has set', async () => {
  const tenant = await deployed(inLine(catching('wait', on.timer('PT0.2S'))));
  let started = 0;
  const mostRungByOne = async () => {
    const before = await onEach('alarms_total');
    await times(60, () => tenant.start(`w${started++}`));
    await vi.waitUntil(async () => (await tenant.count(`status = 'completed'`)) === started, PATIENTLY);
    await vi.waitUntil(async () => (await sumOf('alarms_total')) >= before[0] + before[1] + 60, PATIENTLY);
    return Math.max(...(await onEach('alarms_total')).map((count, index) => count - before[index]));
  };
  // Nodes that a busy machine stalls for seconds rightly take over from each other, so a round may have to be repeated.
  await expect.poll(mostRungByOne, PATIENTLY).toBeLessThan(45);
});

it('passes on the timers of a node that speaks, but does nothing', async () => {
  const tenant = await deployed(inLine(catching('wait', on.timer('=date and time(dueAt)', 'Date'))));
  const speak = (presence: Sender['presence']) =>
    cluster.query('SELECT pg_notify($1, $2)', [channelOf('public'), ...payloadsOf({ from: 'idler', presence }, {})]);
  const speaking = setInterval(() => void speak('working'), 100);
  onTestFinished(async () => {
    clearInterval(speaking);
    await speak('gone');
  });
  await untilTheyCount(3);

  const dueAt = new Date(Date.now() - TURN_MS + 700).toISOString();
  await times(30, (index) => tenant.start(`w${index}`, { dueAt }));
  await expect.poll(() => tenant.count(`status = 'completed'`), PATIENTLY).toBe(30);
  expect(await onEach('nodes')).toEqual([3, 3]);
});

it('drains: it serves on while it is not ready, finishes what it has, and leaves the rest to the others', async () => {
  const tenant = await deployed(inLine(call('call', 'child')), processOf('child', inLine()));
  const leaving = await nodeOn(cluster.databaseUrl, { env: { MILLRACE_LIMIT_DRAIN_MS: '600000' } });
  onTestFinished(leaving.close);
  await untilTheyCount(3);
  const there = tenant.via(leaving);
  const poll = there.post('/jobs:activate', { types: ['none'], worker: 'spec', wait: '60s' });
  await expect.poll(() => metric(leaving, 'waiting_polls'), PATIENTLY).toBe(1);

  const drained = leaving.drain();
  expect(await send(`${leaving.url}/readyz`, 'GET')).toMatchObject(refusal(503, 'SHUTTING_DOWN'));
  const served = await there.post('/workflows', { workflowType: 'child' });
  expect([served.status, served.headers.get('connection')]).toEqual([201, 'close']);

  const [swept, stall] = [await sumOf('swept_follow_ups_total'), await stallAt(cluster, 'history')];
  const inHand = there.post('/workflows', { workflowType: 'main', workflowId: 'last' });
  await stall.holds(1);
  const closed = leaving.close();
  expect(await poll).toMatchObject({ status: 200, body: { jobs: [] } });
  await untilTheyCount(2);
  await stall.release();

  expect(await inHand).toMatchObject({ status: 201 });
  await Promise.all([drained, closed]);
  expect(await tenant.sdk.result('last')).toMatchObject({ status: 'completed' });
  expect(await sumOf('swept_follow_ups_total')).toBeGreaterThan(swept);
});
