import { createHmac, randomUUID } from 'node:crypto';
import type { AlertCondition, AlertMessage, NewAlertRule } from '@millrace/api';
import { job, processOf, tag } from '@millrace/engine/diagrams';
import { afterAll, describe, expect, it } from 'vitest';
import { startReceiver, type Received } from '../../../../e2e/support/receiver.ts';
import { startSmtp } from '../../../../e2e/support/smtp.ts';
import { inLine, PATIENTLY, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';

const [smtp, receiver, unlisted] = await Promise.all([startSmtp(), startReceiver(), startReceiver()]);
afterAll(() => Promise.all([smtp.stop(), receiver.stop(), unlisted.stop()]));

const env = {
  ...smtp.settings('https://millrace.example'),
  MILLRACE_OUTBOUND_ALLOW: receiver.host,
  MILLRACE_TEST_CLOCK_START: '2030-01-01T00:00:00Z',
  MILLRACE_LIMIT_ALERT_RULES: '3',
};
const cluster = useNodes(2, { testClock: true, env });
const reason = 'Go-live';

async function shop(): Promise<Tenant> {
  const tenant = await cluster.tenant();
  const target = tag('extensionElements', {}, tag('millrace:target', { duration: '30m' }));
  const steps = inLine(job('book', { attributes: { name: 'Book courier' } }));
  await tenant.deploy(target + steps, processOf('other', inLine(job('pack'))));
  return tenant;
}

/** Starts that many instances, and answers the job of each: with a failure, if there is a message. */
async function run(tenant: Tenant, count: number, message?: (index: number) => string): Promise<void> {
  await times(count, () => tenant.start(randomUUID()));
  const { jobs } = await tenant.sdk.activateJobs({ types: ['book'], worker: 'spec', max: count });
  expect(jobs).toHaveLength(count);
  await Promise.all(
    jobs.map(({ key, leaseToken }, index) =>
      message
        ? tenant.sdk.failJob(key, { leaseToken, message: message(index), retryable: false })
        : tenant.sdk.completeJob(key, { leaseToken }),
    ),
  );
}

const deliveries = async (tenant: Tenant) => (await tenant.sdk.searchAlertDeliveries()).items.reverse();
const rules = async (tenant: Tenant) => (await tenant.sdk.listAlertRules()).items;
const statuses = async (tenant: Tenant) => (await deliveries(tenant)).map(({ status }) => status);
const settled = (tenant: Tenant) => expect.poll(() => statuses(tenant), PATIENTLY).not.toContain('pending');

async function hook(tenant: Tenant, condition: AlertCondition, more: Partial<NewAlertRule> = {}) {
  const path = `/${randomUUID()}`;
  const channel = { type: 'webhook' as const, url: receiver.url(path) };
  const rule = await tenant.sdk.createAlertRule({ name: condition.type, condition, channel, reason, ...more });
  return { ...rule, path, messages: () => receiver.at(path).map(({ body }): AlertMessage => JSON.parse(body)) };
}

/** Moving the clock checks every rule. */
async function firingAfter(tenant: Tenant, duration: string): Promise<string[]> {
  await tenant.advance(duration);
  const alerts = (await rules(tenant)).flatMap((rule) => rule.alerts);
  for (const { filter, count } of alerts) if (filter) expect(await tenant.count(filter), filter).toBe(count);
  return alerts.map(({ text }) => text);
}

function isSigned({ headers, body }: Received, secret: string | null): boolean {
  const key = Buffer.from(String(secret).replace('whsec_', ''), 'base64');
  const signed = [headers['webhook-id'], headers['webhook-timestamp'], body].join('.');
  return headers['webhook-signature'] === `v1,${createHmac('sha256', key).update(signed).digest('base64')}`;
}

async function resolveAll(tenant: Tenant): Promise<void> {
  const { items } = await tenant.sdk.searchIncidents({ limit: 1000 });
  await Promise.all(items.map(({ key }) => tenant.sdk.resolveIncident(key, { action: 'complete', reason })));
}

it('tells of an outage in one mail, and of its end in another, though two nodes check at once', async () => {
  const tenant = await shop();
  const to = `${tenant.name}@example.com`;
  const channel = { type: 'email' as const, to: [to, to] };
  await tenant.sdk.createAlertRule({ name: 'Parked\r\nBcc: <b>', condition: { type: 'parked' }, channel, reason });
  const checkOnBoth = () => Promise.all(cluster.nodes.map((node) => tenant.via(node).advance('2m')));

  for (const count of [1, 39]) {
    await run(tenant, count, (index) => `503 from the carrier <i> for parcel P-${index}`);
    await checkOnBoth();
  }
  expect(await firingAfter(tenant, '1s')).toEqual([
    expect.stringMatching(/^40 instances of main are parked: "Book courier" failed/),
  ]);
  await resolveAll(tenant);
  await checkOnBoth();
  await settled(tenant);

  const [first, second, ...others] = smtp.to(to);
  expect(others).toEqual([]);
  expect(first).toMatchObject({ recipients: [to], subject: `Alert: Parked Bcc: <b> (${tenant.name})` });
  expect(first.text).toContain('parked: "Book courier" failed once: 503 from the carrier <i>');
  expect(first.text).toContain(`https://millrace.example/n/${tenant.name}/cockpit/instances?filter=incidentCause`);
  expect(first.html).not.toMatch(/<[bi]>/);
  expect(second.subject).toMatch(/^Cleared: /);
});

it('groups incidents by cause, the largest first, a page at a time', async () => {
  const tenant = await shop();
  await run(tenant, 2, (index) => `404 from the carrier for parcel P-${index}`);
  await run(tenant, 3, (index) => `503 from the carrier for parcel P-${index}`);

  const first = await tenant.sdk.searchIncidentGroups({ limit: 1 });
  const second = await tenant.sdk.searchIncidentGroups({ limit: 1, cursor: first.next });

  expect(first.items).toMatchObject([
    { instances: 3, elementName: 'Book courier', message: expect.stringContaining('503') },
  ]);
  expect(second).toMatchObject({ items: [{ instances: 2, message: expect.stringContaining('404') }], next: null });
  expect(await tenant.count(first.items[0].filter)).toBe(3);
  expect((await tenant.sdk.searchIncidentGroups({ workflowType: 'other' })).items).toEqual([]);
  expect((await (await shop()).sdk.searchIncidentGroups()).items).toEqual([]);
});

it('retries only the incidents of one cause, where an instance has two', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('book', { each: { count: '3' } })));
  await tenant.start('parcels');
  const { jobs } = await tenant.sdk.activateJobs({ types: ['book'], worker: 'spec', max: 3 });
  for (const [index, { key, leaseToken }] of jobs.entries()) {
    const message = `${index === 0 ? 404 : 503} from the carrier`;
    await tenant.sdk.failJob(key, { leaseToken, message, retryable: false });
  }
  const groups = async () => (await tenant.sdk.searchIncidentGroups()).items.sort((a, b) => a.incidents - b.incidents);
  const [unknown, down] = await groups();
  expect(down).toMatchObject({ instances: 1, incidents: 2 });

  await tenant.sdk.act('parcels', { action: { type: 'resolve', action: 'retry', cause: down.cause }, reason });

  expect(await groups()).toEqual([unknown]);
});

describe('conditions', () => {
  it('parked too long', async () => {
    const tenant = await shop();
    await hook(tenant, { type: 'parkedTooLong', for: '1h' });
    await hook(tenant, { type: 'parked', workflowType: 'other' });
    await run(tenant, 2, () => 'No');
    expect(await firingAfter(tenant, '59m')).toEqual([]);
    await run(tenant, 1, () => 'No');
    expect(await firingAfter(tenant, '1m')).toEqual([
      expect.stringMatching(/^2 instances of main have been parked for over 1/),
    ]);
  });

  it('past the target time', async () => {
    const tenant = await shop();
    await hook(tenant, { type: 'pastTarget' });
    await tenant.start('late');
    await tenant.sdk.start({ workflowType: 'other' });
    expect(await firingAfter(tenant, '30m')).toEqual([]);
    expect(await firingAfter(tenant, '1s')).toEqual(['1 instance of main is still running past the target time.']);
    await tenant.sdk.terminate('late', { reason });
    expect(await firingAfter(tenant, '1s')).toEqual([]);
  });

  it.each([
    ['10m', '11m'],
    ['6h', '7h'],
  ])('a share of failures within %s', async (within, later) => {
    const tenant = await shop();
    await hook(tenant, { type: 'failureShare', percent: 50, within, minInstances: 4 });
    await run(tenant, 1, () => 'No');
    expect(await firingAfter(tenant, '1s'), 'too few').toEqual([]);
    await run(tenant, 2);
    await tenant.start('stopped');
    await tenant.sdk.terminate('stopped', { reason });
    expect(await firingAfter(tenant, '1s')).toEqual([
      expect.stringMatching(/^50% of main failed or parked .* 2 of 4 instances/),
    ]);
    await run(tenant, 1);
    expect(await firingAfter(tenant, '1s'), 'two of five').toEqual([]);
    await run(tenant, 1, () => 'No');
    expect(await firingAfter(tenant, '1s')).toHaveLength(1);
    expect(await firingAfter(tenant, later), 'long ago').toEqual([]);
  });

  it('a job type with no worker', async () => {
    const tenant = await shop();
    await hook(tenant, { type: 'noWorker', for: '2m' });
    await tenant.start('a');
    await tenant.start('b');
    expect(await firingAfter(tenant, '1m')).toEqual([]);
    expect(await firingAfter(tenant, '1m')).toEqual([
      expect.stringMatching(/"book" .* 2 jobs wait on the task queue default/),
    ]);
    await tenant.job('book', { max: 1, lease: '1h' });
    expect(await firingAfter(tenant, '10m'), 'a busy worker does not poll').toEqual([]);
  });

  it('a named job type with no worker, though it has no jobs', async () => {
    const tenant = await shop();
    await hook(tenant, { type: 'noWorker', jobType: 'pack', for: '2m' });
    await tenant.sdk.activateJobs({ types: ['pack'], worker: 'spec' });
    expect(await firingAfter(tenant, '1m')).toEqual([]);
    expect(await firingAfter(tenant, '1m')).toEqual([
      expect.stringContaining('No worker has asked for jobs of the type "pack"'),
    ]);
  });

  it('a long wait', async () => {
    const tenant = await shop();
    await hook(tenant, { type: 'longWait', jobType: 'book', for: '5m' });
    await tenant.start('a');
    await tenant.sdk.start({ workflowType: 'other' });
    expect(await firingAfter(tenant, '4m')).toEqual([]);
    expect(await firingAfter(tenant, '1m')).toEqual([
      expect.stringMatching(/^1 job of the type "book" has waited for over 5/),
    ]);
    await tenant.job('book');
    expect(await firingAfter(tenant, '1s')).toEqual([]);
  });
});

describe('delivery', () => {
  it('repeats a signed webhook under one id, shows the failure, and keeps "cleared" behind "firing"', async () => {
    const tenant = await shop();
    const { path, secret, messages } = await hook(tenant, { type: 'parked' });
    receiver.answers.set(path, (response) => response.writeHead(503).end('An inner page'));
    await run(tenant, 1, () => 'No');
    await tenant.advance('1s');
    await resolveAll(tenant);
    await tenant.advance('1m');
    const unreached = async () => (await rules(tenant))[0].unreached;
    await expect
      .poll(unreached, PATIENTLY)
      .toEqual([{ recipient: receiver.url(''), result: '503 Service Unavailable' }]);

    receiver.answers.delete(path);
    await settled(tenant);

    const [fired, cleared] = await deliveries(tenant);
    expect(fired).toMatchObject({ type: 'alert.firing', status: 'delivered' });
    expect(fired.attempts).toBeGreaterThan(1);
    const ids = receiver.at(path).map(({ headers }) => headers['webhook-id']);
    expect(ids).toEqual([...Array.from({ length: fired.attempts }, () => fired.messageId), cleared.messageId]);
    expect(receiver.at(path).every((request) => isSigned(request, secret))).toBe(true);
    const alerts = [{ id: fired.alerts[0].id, count: 1, clearedAt: expect.any(String) }];
    expect(messages().at(-1)).toMatchObject({ type: 'alert.cleared', data: { namespace: tenant.name, alerts } });
    expect(await unreached()).toEqual([]);
  });

  it('gives up after a day, and cancels what waits when its rule is turned off', async () => {
    const tenant = await shop();
    const [kept, dropped] = [
      await hook(tenant, { type: 'parked' }),
      await hook(tenant, { type: 'parked' }, { name: 'b' }),
    ];
    for (const { path } of [kept, dropped]) receiver.answers.set(path, (response) => response.writeHead(500).end());
    await run(tenant, 1, () => 'No');
    await tenant.advance('1s');
    await tenant.sdk.changeAlertRule(dropped.id, { enabled: false, reason });
    await tenant.advance('24h');
    await settled(tenant);
    expect((await statuses(tenant)).sort()).toEqual(['canceled', 'failed']);
  });

  it('tries a test once for each recipient, and says whom it did not reach', async () => {
    const tenant = await shop();
    const [known, unknown] = ['known', 'unknown'].map((name) => `${name}@${tenant.name}.example`);
    smtp.refused.set(unknown, '450 4.2.0 Try later');
    const channel = { type: 'email' as const, to: [known, unknown] };
    const { id } = await tenant.sdk.createAlertRule({ name: 'a', condition: { type: 'parked' }, channel, reason });

    await tenant.sdk.testAlertRule(id);
    await settled(tenant);

    expect(await statuses(tenant)).toEqual(['delivered', 'failed']);
    expect(smtp.to(known)).toMatchObject([{ subject: expect.stringMatching(/^Test: a/) }]);
    expect((await rules(tenant))[0].unreached).toEqual([
      { recipient: unknown, result: expect.stringContaining('Try later') },
    ]);
  });

  it('signs with the new secret once it is replaced', async () => {
    const tenant = await shop();
    const { id, path, secret: old } = await hook(tenant, { type: 'parked' });
    const { secret } = await tenant.sdk.rotateAlertSecret(id, { reason });
    await tenant.sdk.testAlertRule(id);
    await settled(tenant);
    expect([old, secret].map((one) => isSigned(receiver.at(path)[0], one))).toEqual([false, true]);
  });
});

describe('rules', () => {
  it('refuses a host that is not allowed, a bad time, a taken name, and one too many', async () => {
    const tenant = await shop();
    const { id, name, condition, channel } = await hook(tenant, { type: 'parked' });
    const add = (more: object) =>
      tenant.post('/alert-rules', { name: randomUUID(), condition, channel, reason, ...more });
    const elsewhere = { channel: { type: 'webhook', url: unlisted.url('/') } };
    const notAllowed = refusal(400, 'ADDRESS_REFUSED', 'MILLRACE_OUTBOUND_ALLOW');

    expect(await add(elsewhere)).toMatchObject(notAllowed);
    expect(await tenant.post(`/alert-rules/${id}/change`, { ...elsewhere, reason })).toMatchObject(notAllowed);
    expect(await add({ quietFor: '2d' })).toMatchObject(refusal(400, 'INVALID_REQUEST', 'from 1s to 24h'));
    expect(await add({ channel: { type: 'email', to: ['a@example.com, b@example.com'] } })).toMatchObject({
      status: 400,
    });
    expect(await add({ name })).toMatchObject(refusal(409, 'ALERT_RULE_EXISTS'));
    const answers = await times(3, () => add({}));
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([201, 201, 409]);
    expect(unlisted.connections).toBe(0);
  });

  it('keeps rules within their namespace, and secrets from readers and the audit log', async () => {
    const [tenant, stranger] = [await shop(), await cluster.tenant()];
    const { id, path, secret } = await hook(tenant, { type: 'parked' });
    await tenant.sdk.testAlertRule(id);
    const viewer = await tenant.people.add('viewer', { roles: ['viewer'] });

    for (const step of ['change', 'rotate-secret', 'delete', 'test']) {
      expect(await stranger.post(`/alert-rules/${id}/${step}`, { reason })).toMatchObject({ status: 404 });
    }
    expect([await rules(stranger), await deliveries(stranger)]).toEqual([[], []]);
    expect(await viewer.attempt('testAlertRule', { id })).toMatchObject({ status: 403 });
    const seen = [await viewer.call('listAlertRules'), await viewer.call('searchAlertDeliveries', { body: {} })];
    await tenant.sdk.deleteAlertRule(id, { reason });
    const audit = (await tenant.sdk.searchAudit()).items.filter(({ action }) => action.startsWith('alert.'));

    expect(audit).toMatchObject([
      { action: 'alert.delete', reason },
      { action: 'alert.create', reason },
    ]);
    expect(JSON.stringify(seen)).toContain(receiver.host);
    for (const hidden of [path, secret]) expect(JSON.stringify([seen, audit])).not.toContain(hidden);
  });
});
