import { boundary, element, end, flows, job, on, tag, throwing, undoneBy } from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import { inLine, PATIENTLY, refusal, useNodes, type Tenant } from '../spec-support/nodes.ts';
import { deployOffice, inboxOf, taskKey, userTask } from '../spec-support/office.ts';

const cluster = useNodes(2, { testClock: true });

const WHY = { reason: 'A test' };
const paid = (id: string): string => element('receiveTask', id, { attributes: { messageRef: 'message.paid' } });

/** With the instances `a` at `first` and `b` at `second`, and a version 2 that has only the first. */
async function twoVersions(): Promise<Tenant> {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(paid('first'), job('second')));
  for (const key of ['a', 'b']) await tenant.start(key, { key });
  await tenant.sdk.signal('b', { name: 'paid' });
  await tenant.deploy(inLine(paid('first'), job('other')));
  return tenant;
}

describe('a migration', () => {
  it('keeps a leased job, a timer, a subscription and a compensation, as another node sees them', async () => {
    const drawn = (v: string): string =>
      inLine(
        job(`charge${v}`, { type: 'charge', extensions: tag('millrace:effect') }),
        job(`pack${v}`, { type: 'pack' }),
        paid(`paid${v}`),
        job(`ship${v}`),
        throwing(`undo${v}`, on.compensation()),
      ) +
      undoneBy(`charge${v}`, job(`refund${v}`)) +
      (boundary(`late${v}`, `paid${v}`, on.timer('PT1H'), false) + job(`remind${v}`) + end(`reminded${v}`)) +
      flows(`late${v} remind${v} reminded${v}`);
    const mapping = Object.fromEntries(['charge', 'pack', 'paid', 'late'].map((id) => [`${id}1`, `${id}2`]));
    const tenant = await cluster.tenant();
    const other = tenant.via(cluster.nodes[1]);
    const finish = async (type: string) => {
      const taken = await other.job(type);
      await other.sdk.completeJob(taken.key, { leaseToken: taken.leaseToken });
      return taken;
    };
    await tenant.deploy(drawn('1'));
    await tenant.start('waiting', { key: 'waiting' });
    const charge = await finish('charge');
    await finish('pack');
    await tenant.start('packing', { key: 'packing' });
    await finish('charge');
    const leased = await other.job('pack');
    await tenant.deploy(drawn('2'));

    for (const id of ['waiting', 'packing']) await tenant.sdk.migrate(id, { version: 2, mapping, ...WHY });

    expect(await other.count("version = 2 AND activeElement IN ('paid2', 'pack2')")).toBe(2);
    await other.sdk.completeJob(leased.key, { leaseToken: leased.leaseToken });
    await other.post('/messages', { name: 'paid', correlationKey: 'packing' });
    expect(await finish('ship2')).toMatchObject({ workflowId: 'packing' });
    await finish('refund2');
    await tenant.advance('PT1H');
    expect(await finish('remind2')).toMatchObject({ workflowId: 'waiting' });
    await other.post('/messages', { name: 'paid', correlationKey: 'waiting' });
    await finish('ship2');
    expect(await finish('refund2')).toMatchObject({ compensates: charge.operationKey });
    await expect.poll(() => other.count("status = 'completed'"), PATIENTLY).toBe(2);
  });

  it('is recorded with its reason, is made once for one idempotency key, and is for operators', async () => {
    const tenant = await twoVersions();
    const viewer = await tenant.people.add('viewer', { roles: ['viewer'] });
    const body = { version: 2, mapping: [{ from: 'second', to: 'other' }], ...WHY };

    expect(await viewer.attempt('migrateWorkflow', { id: 'b', body })).toMatchObject({ status: 403 });
    const answer = await tenant.post('/workflows/b/migrate', body, { idempotencyKey: 'once' });
    const repeat = await tenant.post('/workflows/b/migrate', body, { idempotencyKey: 'once' });

    expect(answer.body).toMatchObject({ migrated: true, fromVersion: 1, notes: [{ code: 'JOB_TYPE_KEPT' }] });
    expect(repeat.body).toEqual(answer.body);
    expect(await tenant.events('b', 'InstanceMigrated')).toHaveLength(1);
    expect((await tenant.sdk.searchAudit({ action: 'instance' })).items).toMatchObject([
      { action: 'instance.migrate', ...WHY, details: { version: 2, mapping: ['second → other'] } },
    ]);
  });

  it('tells an approver who had read the task, and keeps the earlier steps in their timeline', async () => {
    const step = (id: string, name: string): string =>
      userTask(id, { groups: 'finance', form: 'decision', approval: { evidence: 'amount' }, attributes: { name } });
    const tenant = await cluster.tenant();
    const approver = await tenant.people.add('approver', { groups: ['finance'] });
    await deployOffice(tenant, inLine(step('check', 'Check')));
    await tenant.start('w', { amount: 5 });
    const id = await taskKey(tenant, 'w');
    await deployOffice(tenant, inLine(step('review', 'Review')));
    const decide = (revision: number) =>
      approver.attempt('completeTask', { id, body: { revision, variables: { approved: 'yes' } } });

    await tenant.sdk.migrate('w', { version: 2, mapping: { check: 'review' }, ...WHY });

    expect(await decide(1)).toMatchObject(refusal(409, 'STALE_REVISION'));
    expect(await inboxOf(approver, 'groups')).toMatchObject([{ key: id, name: 'Review', revision: 2 }]);
    expect(await decide(2)).toMatchObject({ status: 200 });
    expect((await approver.call('getTimeline', { id })).entries).toMatchObject([
      { kind: 'started' },
      { kind: 'taskCreated', step: 'Check' },
      { kind: 'moved', step: 'Review', revision: 2 },
      { kind: 'decided', step: 'Review', note: 'Approve' },
      { kind: 'ended' },
    ]);
  });

  it('takes an instance off a suspended version, and its job is handed out at once', async () => {
    const tenant = await twoVersions();
    await tenant.post('/processes/main/suspend', { version: 1, ...WHY });
    expect((await tenant.sdk.activateJobs({ types: ['second'], worker: 'spec' })).jobs).toEqual([]);
    const polling = tenant.job('second', { wait: '10s' });

    await tenant.sdk.migrate('b', { version: 2, mapping: { second: 'other' }, ...WHY });

    expect(await polling).toMatchObject({ workflowId: 'b', elementId: 'other' });
  });

  it('is refused with the cause', async () => {
    const tenant = await twoVersions();
    const attempt = (id: string, body: object) => tenant.post(`/workflows/${id}/migrate`, { ...WHY, ...body });

    expect(await attempt('b', { version: 2 })).toMatchObject(refusal(409, 'CANNOT_MIGRATE', 'It is at "second"'));
    expect(await attempt('a', { version: 1 })).toMatchObject(refusal(409, 'CANNOT_MIGRATE', 'version 1 already'));
    expect(await attempt('a', { version: 2, reason: undefined })).toMatchObject({ status: 400 });
    for (const dryRun of [false, true]) {
      expect(await attempt('a', { version: 3, dryRun })).toMatchObject(refusal(404, 'PROCESS_NOT_FOUND'));
      expect(await attempt('c', { version: 2, dryRun })).toMatchObject(refusal(404, 'WORKFLOW_NOT_FOUND'));
      expect(await attempt('a', { version: 2, dryRun, mapping: { first: 'nothing' } })).toMatchObject(
        refusal(400, 'INVALID_MAPPING', '"nothing"'),
      );
    }
    expect(await tenant.count('version = 1')).toBe(2);
    expect((await tenant.sdk.searchAudit({ action: 'instance.migrate' })).items).toEqual([]);
  });
});

it('a dry run gives the mapping and a verdict on each instance, and changes nothing', async () => {
  const tenant = await twoVersions();
  const selection = { filter: "status = 'running'", version: 2, limit: 1 };

  const plan = await tenant.sdk.planMigration({ workflowType: 'main', fromVersion: 1, version: 2 });
  const first = await tenant.sdk.checkMigration(selection);
  const second = await tenant.sdk.checkMigration({ ...selection, cursor: first.next });
  const alone = await tenant.sdk.migrate('a', { version: 2, dryRun: true });

  expect(plan).toMatchObject({ mapping: { first: 'first', second: null }, added: ['other'] });
  expect([...first.items, ...second.items].toSorted((a, b) => a.workflowId.localeCompare(b.workflowId))).toMatchObject([
    { workflowId: 'a', active: ['first'], canMigrate: true },
    { workflowId: 'b', canMigrate: false, obstacles: [{ code: 'NO_COUNTERPART', elementId: 'second' }] },
  ]);
  expect(alone).toMatchObject({ canMigrate: true, migrated: false, mapping: plan.mapping });
  expect(await tenant.count('version = 1')).toBe(2);
  expect((await (await cluster.tenant()).sdk.checkMigration(selection)).items).toEqual([]);
});
