import { Logger } from '@nestjs/common';
import { catching, job, on, processOf } from '@millrace/engine/diagrams';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startReceiver } from '../../../../e2e/support/receiver.ts';
import { startSmtp } from '../../../../e2e/support/smtp.ts';
import { markRestored } from '../index.ts';
import { inLine, metric, PATIENTLY, refusal, send, Tenant } from '../spec-support/nodes.ts';
import { userTask } from '../spec-support/office.ts';
import { at, emptyDatabase, exportOf, nodeForTest, query, restored } from './backup.fixture.ts';

const reason = 'The old server is stopped';

it('lets nothing out of a restored server until it is resumed, and then everything, on every node', async () => {
  const [smtp, receiver] = await Promise.all([startSmtp(), startReceiver()]);
  onTestFinished(() => smtp.stop().then(() => receiver.stop()));
  const env = { ...smtp.settings('https://millrace.example'), MILLRACE_OUTBOUND_ALLOW: receiver.host };

  // A job, a timer that is long due, and a mail and an alert that wait in BullMQ.
  await smtp.stop();
  receiver.answers.set('/hook', (response) => response.writeHead(503).end());
  const oldUrl = await emptyDatabase();
  const old = await nodeForTest(oldUrl, {
    testClock: true,
    env: { ...env, MILLRACE_TEST_CLOCK_START: '2020-01-01T00:00:00Z' },
  });
  const before = new Tenant(old, 'default');
  await before.people.add('manager', { roles: ['approver'], email: 'manager@example.com' });
  await before.deploy(
    inLine(job('charge')),
    processOf('nap', inLine(catching('wait', on.timer('PT1H')))),
    processOf('review', inLine(userTask('decide', { assignee: 'manager' }))),
  );
  await before.sdk.start({ workflowType: 'review' });
  await before.start('paying');
  await before.sdk.start({ workflowType: 'nap', workflowId: 'napping' });
  const channel = { type: 'webhook' as const, url: receiver.url('/hook') };
  const rule = await before.sdk.createAlertRule({ name: 'Parked', condition: { type: 'parked' }, channel, reason });
  await before.sdk.start({ workflowType: 'main', workflowId: 'parking', taskQueue: 'failing' });
  const { key, leaseToken } = await before.job('charge', { taskQueue: 'failing' });
  await before.sdk.failJob(key, { leaseToken, message: 'Declined', retryable: false });
  await before.advance('PT0S');
  await expect.poll(() => query(oldUrl, 'SELECT FROM alert_delivery WHERE is_queued'), PATIENTLY).toHaveLength(1);
  await expect.poll(() => query(oldUrl, 'SELECT FROM mail_outbox'), PATIENTLY).toEqual([]);
  expect(await before.sdk.getRestoration()).toMatchObject({ paused: false, warning: null, restoredAt: null });
  const file = await exportOf(oldUrl);
  await old.close();
  await smtp.start();
  receiver.answers.clear();
  receiver.requests.length = 0;

  const { url, exportedAt } = await restored(file);
  const logged = vi.spyOn(Logger.prototype, 'warn').mockImplementation(() => undefined);
  onTestFinished(() => logged.mockRestore());
  const nodes = await Promise.all([nodeForTest(url, { env }), nodeForTest(url, { env })]);
  const [one, other] = nodes.map((node) => before.via(node));
  await one.sdk.setOperationSettings({ requiresApproval: false, reason });
  const action = { type: 'modify', variables: { marked: true } } as const;
  const bulk = await one.sdk.proposeOperation({ filter: "workflowId = 'paying'", action, reason });
  const waiting = other.job('charge');

  expect(await one.sdk.activateJobs({ types: ['charge'], worker: 'spec', wait: '1s' })).toEqual({ jobs: [] });
  expect([smtp.mails, receiver.requests]).toEqual([[], []]);
  expect(await one.sdk.get('napping')).toMatchObject({ status: 'running' });
  expect(await one.sdk.getOperation(bulk.id)).toMatchObject({ status: 'running', counts: { done: 0 } });
  const warning = expect.stringContaining('EFFECTS MAY REPEAT');
  expect(logged).toHaveBeenCalledWith(warning);
  expect(await one.sdk.getRestoration()).toMatchObject({ paused: true, exportedAt, warning });
  expect((await one.sdk.get('paying')).hindrances).toMatchObject([{ code: 'RESTORED', message: warning }]);
  expect(await metric(nodes[1], 'paused')).toBe(1);
  expect(await send(`${nodes[0].url}/readyz`, 'GET')).toMatchObject({ status: 200 });

  expect(await one.sdk.resumeServer({ reason })).toMatchObject({ paused: false, warning: null });

  expect(await waiting).toMatchObject({ workflowId: 'paying', attempt: 1 });
  expect(await one.sdk.result('napping')).toMatchObject({ status: 'completed' });
  await expect.poll(() => smtp.to('manager@example.com'), PATIENTLY).not.toEqual([]);
  await expect.poll(() => receiver.at('/hook'), PATIENTLY).not.toEqual([]);
  expect(JSON.parse(receiver.at('/hook')[0].body)).toMatchObject({
    type: 'alert.firing',
    data: { rule: { id: rule.id } },
  });
  await expect.poll(async () => (await one.sdk.getOperation(bulk.id)).status, PATIENTLY).toBe('completed');
  expect(await metric(nodes[1], 'paused')).toBe(0);
  expect((await one.sdk.searchAudit({ action: 'server' })).items).toMatchObject([{ action: 'server.resume', reason }]);
});

it('pauses a database that was restored by other means, through restarts, until it is resumed once', async () => {
  const url = await emptyDatabase();
  await (await nodeForTest(url)).close();

  expect(await markRestored(at(url))).toEqual({ epoch: 2 });

  await (await nodeForTest(url)).close();
  const node = await nodeForTest(url, { testClock: true });
  const resume = () => send(`${node.url}/v1/restoration:resume`, 'POST', { reason });
  const advance = () => send(`${node.url}/v1/clock:advance`, 'POST', { duration: '1h' });
  expect(await advance()).toMatchObject(refusal(409, 'SERVER_PAUSED', 'restored from a backup'));
  expect(await resume()).toMatchObject({ status: 200, body: { paused: false, exportedAt: null } });
  expect(await resume()).toMatchObject(refusal(409, 'NOT_PAUSED'));
  expect(await advance()).toMatchObject({ status: 200 });
});
