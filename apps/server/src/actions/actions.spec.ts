import { call, catching, element, job, on, processOf, tag, undoneBy } from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import { inLine, refusal, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(2, { testClock: true });

const WHY = { reason: 'A test' };
const effect = (id: string) => job(id, { extensions: tag('millrace:effect', { role: 'compensable' }) });
const ORDER = inLine(element('userTask', 'check'), effect('charge'), job('ship')) + undoneBy('charge', job('refund'));

async function started(content: string, input = {}, ...others: string[]): Promise<Tenant> {
  const tenant = await cluster.tenant();
  await tenant.deploy(content, ...others);
  await tenant.start('w', input);
  return tenant;
}

async function work(tenant: Tenant, type: string): Promise<string> {
  const { key, leaseToken, operationKey } = await tenant.job(type);
  await tenant.sdk.completeJob(key, { leaseToken });
  return operationKey;
}

async function check(tenant: Tenant): Promise<void> {
  const { items } = await tenant.sdk.searchTasks({ workflowId: 'w' });
  expect(items).toHaveLength(1);
  await tenant.sdk.completeTask(items[0].key, {});
}

describe('a reset', () => {
  it('starts a new run on a copy of the history, ends the old one, and acts once for one key', async () => {
    const tenant = await started(ORDER, { large: 'x'.repeat(20_000) });
    await check(tenant);
    const charge = await work(tenant, 'charge');
    const ship = await tenant.job('ship');
    const [old, before] = [await tenant.sdk.get('w'), await tenant.events('w')];

    const preview = await tenant.sdk.previewAction('w', { action: { type: 'reset', toEvent: 1 } });
    expect(preview).toMatchObject({ possible: true, after: { active: ['check'] } });
    expect(preview.reset?.effects).toEqual([
      { elementId: 'charge', state: 'applied', operationKey: charge, nextKey: charge },
      { elementId: 'ship', state: 'open', operationKey: ship.operationKey, nextKey: ship.operationKey },
    ]);
    expect(await tenant.count()).toBe(1);

    const reset = (via: Tenant) => via.post('/workflows/w/reset', { toEvent: 1, ...WHY }, { idempotencyKey: 'once' });
    const [first, second] = await Promise.all([reset(tenant), reset(tenant.via(cluster.nodes[1]))]);
    const { executionId } = first.body;
    expect(second.body).toEqual({ executionId });
    const kept = preview.reset?.toEvent ?? 0;
    const copied = await tenant.events('w');
    // A task's key is not stored, but made from that of its instance.
    const stored = (events: typeof before) => events.slice(0, kept).map(({ key: _key, ...event }) => event);
    expect(stored(copied)).toEqual(stored(before));
    expect(copied[kept]).toMatchObject({ type: 'InstanceReset', from: old.executionId, command: WHY });
    const untouched = await tenant.sdk.history('w', { executionId: old.executionId, limit: before.length });
    expect(untouched.items).toEqual(before);
    expect(await tenant.post(`/jobs/${ship.key}/complete`, { leaseToken: ship.leaseToken })).toMatchObject({
      status: 409,
    });

    await check(tenant);
    expect([await work(tenant, 'charge'), await work(tenant, 'ship')]).toEqual([charge, ship.operationKey]);
    expect(await tenant.sdk.get('w')).toMatchObject({ executionId, status: 'completed', variables: old.variables });
    expect((await tenant.sdk.searchAudit({ action: 'instance' })).items).toMatchObject([
      { action: 'instance.reset', ...WHY, subject: { executionId }, details: { from: old.executionId, toEvent: kept } },
    ]);
    const { failed, completed } = (await tenant.get('/processes/main/figures')).body.figures;
    expect([
      completed.count,
      failed.count,
      await tenant.count(failed.filter),
      await tenant.count('replaced = true'),
    ]).toEqual([1, 0, 0, 1]);
    const again = { action: { type: 'reset', toEvent: 1 }, executionId: old.executionId, ...WHY };
    expect(await tenant.post('/workflows/w/actions', again)).toMatchObject(refusal(409, 'NOT_LATEST_RUN', executionId));
  });

  it('of a cancelled run gives what was undone a new key, and leaves that run as it is', async () => {
    const tenant = await started(ORDER);
    await check(tenant);
    const charge = await work(tenant, 'charge');
    await tenant.sdk.cancel('w', WHY);
    await work(tenant, 'refund');
    const point = { toElement: 'charge', variables: { total: 5 } };
    const { reset } = await tenant.sdk.previewAction('w', { action: { type: 'reset', ...point } });
    await tenant.sdk.reset('w', { ...point, ...WHY });
    const next = await tenant.job('charge');
    expect(next).toMatchObject({ operationKey: reset?.effects[0].nextKey, attempt: 1, variables: { total: 5 } });
    expect(next.operationKey).not.toBe(charge);
    expect(await tenant.count("status = 'canceled' AND replaced = false")).toBe(1);
  });

  it('finds the buffered message of each subscription that it opens again', async () => {
    const both = element(
      'intermediateCatchEvent',
      'both',
      { attributes: { parallelMultiple: true } },
      on.message('one'),
      on.message('two'),
    );
    const tenant = await started(inLine(both, job('after')), { key: 'k' });
    await tenant.sdk.terminate('w', WHY);
    for (const name of ['one', 'two']) await tenant.sdk.publish({ name, correlationKey: 'k', ttl: '1h' });
    await tenant.sdk.reset('w', { toEvent: 1, ...WHY });
    await work(tenant, 'after');
  });

  it('leaves one run open when several race', async () => {
    const tenant = await started(inLine(job('a')));
    await tenant.sdk.terminate('w', WHY);
    const answers = await Promise.all(
      [0, 1, 0, 1].map((node) => tenant.via(cluster.nodes[node]).post('/workflows/w/reset', { toEvent: 1, ...WHY })),
    );
    const done = answers.filter(({ status }) => status === 200);
    for (const answer of answers)
      if (!done.includes(answer)) expect(answer).toMatchObject(refusal(409, 'NOT_LATEST_RUN'));
    expect([await tenant.count("status = 'running'"), await tenant.count()]).toEqual([1, done.length + 1]);
  });

  it('is refused at a running child, past the end of the history, and without a reason', async () => {
    const tenant = await started(inLine(call('ask', 'child')), {}, processOf('child', inLine(job('x'))));
    const reset = (body: object) => tenant.post('/workflows/w/reset', body);
    expect(await reset({ toEvent: 1, ...WHY })).toMatchObject(refusal(409, 'CHILD_RUNNING', '"ask"'));
    expect(await reset({ toEvent: 999, ...WHY })).toMatchObject(refusal(400, 'NO_SUCH_EVENT'));
    expect(await reset({ toEvent: 1 })).toMatchObject({ status: 400 });
    expect(await tenant.count("workflowType = 'main'")).toBe(1);
  });
});

it('previews a guarded move, refuses it, and makes it once the guard is named', async () => {
  const tenant = await started(ORDER);
  await check(tenant);
  await work(tenant, 'charge');
  const move = { terminate: ['ship'], activate: ['charge'], variables: { secret: 'a value' } };
  expect(await tenant.sdk.previewAction('w', { action: { type: 'modify', ...move } })).toMatchObject({
    possible: false,
    guards: [{ code: 'EFFECT_REPEATED', elementId: 'charge' }],
    after: { active: ['charge'], stopped: ['ship'] },
  });
  expect(await tenant.post('/workflows/w/modify', { ...move, ...WHY })).toMatchObject(
    refusal(409, 'GUARDED', '"charge"'),
  );
  await tenant.sdk.modify('w', { ...move, despite: ['charge'], ...WHY });
  expect(await tenant.count("activeElement = 'charge'")).toBe(1);
  const { items } = await tenant.sdk.searchAudit({ action: 'instance' });
  expect(items.map(({ details }) => details)).toEqual([{ ...move, variables: ['secret'], despite: ['charge'] }]);
});

it('reschedules a timer, and fires one', async () => {
  const tenant = await started(inLine(catching('first', on.timer('PT1H')), catching('second', on.timer('P9D'))));
  await tenant.sdk.act('w', { action: { type: 'rescheduleTimer', elementId: 'first', delayBy: '1h' }, ...WHY });
  const fire = () =>
    tenant.post('/workflows/w/actions', { action: { type: 'fireTimer', elementId: 'second' }, ...WHY });
  await tenant.advance('119m');
  expect(await fire()).toMatchObject(refusal(409, 'NO_SUCH_TIMER', '"first"'));
  await tenant.advance('1m');
  await fire();
  expect((await tenant.sdk.get('w')).status).toBe('completed');
});

it("is for operators, and for their own namespace's instances", async () => {
  const [tenant, other] = [await started(ORDER), await started(ORDER)];
  const action = { type: 'reset', toEvent: 1 };
  const { key } = await tenant.sdk.createApiKey({ name: 'looking', role: 'analyst' });
  const { executionId } = await other.sdk.get('w');
  for (const [path, body] of [
    ['actions', { action, ...WHY }],
    ['actions:preview', { action }],
  ] as const) {
    expect(await tenant.post(`/workflows/w/${path}`, body, { key })).toMatchObject({ status: 403 });
    expect(await tenant.post(`/workflows/w/${path}`, { ...body, executionId })).toMatchObject({ status: 404 });
  }
  expect(await tenant.post('/workflows/w/reset', { toEvent: 1, ...WHY }, { key })).toMatchObject({ status: 403 });
});
