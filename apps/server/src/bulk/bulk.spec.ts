import type { Operation, OperationProposal } from '@millrace/api';
import { job } from '@millrace/engine/diagrams';
import { afterAll, describe, expect, it } from 'vitest';
import { oneEffect, oneJob, oneMessage } from '../../../../e2e/sdk/diagrams.ts';
import { Caller, type Person } from '../../../../e2e/support/people.ts';
import { startSmtp } from '../../../../e2e/support/smtp.ts';
import { inLine, PATIENTLY, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';
import { inboxOf, listen, userTask } from '../spec-support/office.ts';

const smtp = await startSmtp();
afterAll(() => smtp.stop());
const env = { ...smtp.settings('https://millrace.example'), MILLRACE_LIMIT_OPERATION_INSTANCES: '300' };
const cluster = useNodes(2, { env });

const RUNNING = "workflowType = 'paid' AND status = 'running'";
const MARK = { type: 'modify', variables: { marked: true } } as const;
const WHY = { reason: 'A test' };
const AWAY = { from: '2020-01-01T00:00:00Z', until: '2999-01-01T00:00:00Z' };

async function tenantWith(count: number): Promise<Tenant> {
  const tenant = await cluster.tenant();
  await tenant.sdk.deploy([oneMessage('paid'), oneJob('ship')]);
  await times(count, (key) => tenant.sdk.start({ workflowType: 'paid', workflowId: `w-${key}`, input: { key } }));
  return tenant;
}

const operator = (tenant: Tenant, username: string, roles: ('operator' | 'admin')[] = ['operator']): Promise<Person> =>
  tenant.people.add(username, { roles, email: `${username}@${tenant.name}.example` });

const propose = (caller: Caller, more: Partial<OperationProposal> = {}): Promise<Operation> =>
  caller.call('proposeOperation', { body: { filter: RUNNING, action: MARK, reason: 'Mark them', ...more } });

async function unasked(tenant: Tenant, more?: Partial<OperationProposal>): Promise<string> {
  await tenant.sdk.setOperationSettings({ requiresApproval: false, ...WHY });
  return (await propose(tenant.people.admin, more)).id;
}

async function completed(tenant: Tenant, id: string): Promise<Operation> {
  await expect.poll(async () => (await tenant.sdk.getOperation(id)).status, PATIENTLY).toBe('completed');
  return tenant.sdk.getOperation(id);
}

/** Of the commands to instances, each of which has an entry. */
const actedOn = async (tenant: Tenant): Promise<string[]> =>
  (await tenant.sdk.searchAudit({ action: 'instance', limit: 1000 })).items.map(({ subject }) => subject.id);

describe('a proposal', () => {
  it('runs on its frozen list once a second person approves it from their inbox, and says who was involved', async () => {
    const tenant = await tenantWith(4);
    const [first, second] = [await operator(tenant, 'first'), await operator(tenant, 'second')];
    await tenant.people.add('no-operator', { groups: ['operators'], email: `no-operator@${tenant.name}.example` });
    const stream = await listen(second.via(cluster.nodes[1]));
    expect(await first.call('previewOperation', { body: { filter: RUNNING, action: MARK } })).toMatchObject({
      total: 4,
      processes: [{ workflowType: 'paid', version: 1, count: 4 }],
      trials: Array.from({ length: 4 }, () => ({ refusal: null })),
      approvers: 1,
    });

    const { id } = await propose(first);
    await stream.hears(`operation-${id}`);
    expect(await inboxOf(second, 'operations', { text: 'MARK first' })).toMatchObject([
      { kind: 'operation', operation: { id, type: 'modify', total: 4 }, message: 'Mark them' },
    ]);
    expect(await inboxOf(second, 'operations', { workflowType: 'ship' })).toEqual([]);
    expect(await inboxOf(first, 'operations')).toEqual([]);
    expect([await first.call('countInbox'), await second.call('countInbox')]).toMatchObject([
      { operations: 0 },
      { operations: 1 },
    ]);
    const mails = () => smtp.mails.filter(({ recipients }) => recipients.join().includes(tenant.name));
    await expect.poll(mails, PATIENTLY).not.toEqual([]);
    expect(mails()[0].text).toContain(`/n/${tenant.name}/inbox/operation-${id}`);

    await tenant.sdk.start({ workflowType: 'paid', workflowId: 'late', input: { key: 'late' } });
    await tenant.sdk.publish({ name: 'paid', correlationKey: '0' });
    await tenant.sdk.result('w-0');
    expect(await first.attempt('approveOperation', { id })).toMatchObject(refusal(403, 'SECOND_PERSON_NEEDED'));
    expect(await actedOn(tenant)).toEqual([]);
    await second.call('approveOperation', { id });

    expect(await completed(tenant, id)).toMatchObject({ counts: { done: 3, skipped: 1, pending: 0 } });
    expect((await actedOn(tenant)).sort()).toEqual(['w-1', 'w-2', 'w-3']);
    expect((await tenant.sdk.searchOperationItems(id, { result: 'skipped' })).items).toMatchObject([
      { workflowId: 'w-0', refusal: { code: 'NO_LONGER_MATCHES' } },
    ]);
    expect((await tenant.events('w-1')).at(-1)?.command).toMatchObject({
      by: 'first (first)',
      reason: 'Mark them',
      operation: { id, approvedBy: 'second (second)' },
    });
    expect((await tenant.sdk.searchAudit({ subject: 'w-1' })).items).toMatchObject([
      { action: 'instance.modify', by: { id: 'first' }, details: { operation: id, approvedBy: 'second' } },
    ]);
    expect((await tenant.sdk.searchAudit({ action: 'bulk' })).items).toMatchObject([
      { action: 'bulk.approve', by: { id: 'second' } },
      { action: 'bulk.propose', by: { id: 'first' }, reason: 'Mark them' },
    ]);
    expect(await inboxOf(second, 'operations')).toEqual([]);
    expect(mails()).toMatchObject([
      { recipients: [`second@${tenant.name}.example`], subject: 'To approve – Modify 4 instances' },
    ]);
  });

  it('is not decided by a key, by whoever made the key that proposed it, or by their substitute', async () => {
    const tenant = await tenantWith(1);
    const maker = await operator(tenant, 'maker', ['admin']);
    const [then, now, other] = await times(3, (index) => operator(tenant, `operator-${index}`));
    const keyFrom = async (caller: Caller): Promise<Caller> => {
      const { key } = await caller.call('createApiKey', { body: { name: 'script', role: 'admin' } });
      return new Caller(maker, { apiKey: key });
    };
    const key = await keyFrom(await keyFrom(maker));
    await maker.call('setOwnAbsence', { body: { ...AWAY, substitute: then.username } });
    const { id } = await propose(key);
    await maker.call('setOwnAbsence', { body: { ...AWAY, substitute: now.username } });

    for (const person of [maker, then, now]) {
      for (const route of ['approveOperation', 'rejectOperation'] as const) {
        expect(await person.attempt(route, { id, body: WHY })).toMatchObject(refusal(403, 'SECOND_PERSON_NEEDED'));
      }
      expect(await inboxOf(person, 'operations')).toEqual([]);
    }
    for (const program of [key, tenant.people.admin]) {
      expect(await program.attempt('approveOperation', { id })).toMatchObject(
        refusal(403, 'FORBIDDEN', 'for a person'),
      );
    }
    expect(await other.attempt('withdrawOperation', { id, body: WHY })).toMatchObject(refusal(403, 'FORBIDDEN'));
    expect(await other.call('rejectOperation', { id, body: WHY })).toMatchObject({ status: 'rejected' });
    expect(await other.attempt('approveOperation', { id })).toMatchObject(refusal(409, 'WRONG_OPERATION_STATUS'));
  });

  it('gets round no approval that bars the maker of its key, and nor does a single call', async () => {
    const tenant = await tenantWith(0);
    const [maker, other] = [await operator(tenant, 'maker', ['admin']), await operator(tenant, 'other')];
    const approve = userTask('approve', { groups: 'finance', approval: { distinctFrom: 'prepare' } });
    await tenant.deploy(inLine(userTask('prepare', { assignee: 'maker' }), job('check'), approve, job('pay')));
    await tenant.start('w');
    await tenant.deploy(inLine(job('check'), job('pay')));
    const [task] = (await tenant.sdk.searchTasks({ workflowId: 'w' })).items;
    await maker.call('completeTask', { id: task.key, body: { revision: task.revision, variables: {} } });
    const made = await maker.call('createApiKey', { body: { name: 'script', role: 'operator' } });
    const key = new Caller(maker, { apiKey: made.key });

    const skip = { terminate: ['check'], activate: ['pay'], despite: ['approve'] };
    const modified = await key.attempt('modifyWorkflow', { id: 'w', body: { ...skip, ...WHY } });
    expect(modified).toMatchObject(refusal(403, 'FOUR_EYES'));
    const migrated = await key.attempt('migrateWorkflow', { id: 'w', body: { version: 2, ...WHY } });
    expect(migrated).toMatchObject(refusal(409, 'CANNOT_MIGRATE', 'You may not decide'));

    const { id } = await propose(key, { filter: "workflowType = 'main'", action: { type: 'modify', ...skip } });
    const barred = [{ refusal: { code: 'FOUR_EYES' } }];
    expect((await other.call('tryOperation', { id })).trials).toMatchObject(barred);
    await other.call('approveOperation', { id });
    await completed(tenant, id);
    expect((await tenant.sdk.searchOperationItems(id, {})).items).toMatchObject(barred);
  });

  it('says in words which cause it retries, also once the incidents are gone', async () => {
    const tenant = await tenantWith(0);
    await tenant.deploy(inLine(job('book', { attributes: { name: 'Book a courier' } })));
    for (const message of ['No such street', 'The courier is down']) {
      await tenant.start(message);
      const { key, leaseToken } = await tenant.job('book');
      await tenant.sdk.failJob(key, { leaseToken, message, retryable: false });
    }
    for (const { filter, cause, message } of (await tenant.sdk.searchIncidentGroups()).items) {
      const id = await unasked(tenant, { filter, action: { type: 'resolve', action: 'retry', cause } });
      expect((await completed(tenant, id)).cause).toEqual({ elementName: 'Book a courier', message });
    }
    expect(await actedOn(tenant)).toHaveLength(2);
  });

  it('is previewed with the harm that it would do', async () => {
    const tenant = await tenantWith(0);
    await tenant.sdk.deploy([oneEffect('charge')]);
    await tenant.sdk.start({ workflowType: 'charge' });
    const { key, leaseToken } = await tenant.job('charge');
    const tried = async (action: OperationProposal['action']) =>
      (await tenant.sdk.previewOperation({ filter: "status = 'running'", action })).trials;

    expect(await tried({ type: 'terminate' })).toMatchObject([{ refusal: null, inDoubt: ['step'], parkedAt: [] }]);
    await tenant.sdk.failJob(key, { leaseToken, message: 'Down', retryable: false });
    expect(await tried(MARK)).toMatchObject([{ refusal: null, inDoubt: [], parkedAt: ['step'] }]);
  });

  it('is not approved by its proposer through a key of their own', async () => {
    const tenant = await tenantWith(1);
    const proposer = await operator(tenant, 'proposer', ['admin']);
    const { key } = await proposer.call('createApiKey', { body: { name: 'Second operator', role: 'operator' } });
    const { id } = await propose(proposer);

    const answer = await new Caller(proposer, { apiKey: key }).attempt('approveOperation', { id });

    expect(answer).toMatchObject(refusal(403, 'FORBIDDEN', 'for a person'));
    expect(await tenant.sdk.getOperation(id)).toMatchObject({ status: 'proposed', approvedBy: null });
  });

  it('goes on waiting when an administrator turns approval off, and cannot be resumed into running', async () => {
    const tenant = await tenantWith(1);
    const first = await operator(tenant, 'first');
    const { id } = await propose(first);
    const off = { requiresApproval: false, reason: 'One operator only' };
    expect(await first.attempt('setOperationSettings', { body: off })).toMatchObject({ status: 403 });
    await tenant.sdk.setOperationSettings(off);

    expect((await tenant.sdk.searchAudit({ action: 'namespace.settings' })).items).toMatchObject([
      { reason: off.reason, details: { requiresApproval: false } },
    ]);
    for (const route of ['pauseOperation', 'resumeOperation'] as const) {
      expect(await first.attempt(route, { id, body: WHY })).toMatchObject(refusal(409, 'WRONG_OPERATION_STATUS'));
    }
    expect(await first.call('withdrawOperation', { id, body: WHY })).toMatchObject({ status: 'withdrawn' });
    const next = await propose(first);
    expect(await completed(tenant, next.id)).toMatchObject({ approvedBy: null, counts: { done: 1 } });
    const { items, next: cursor } = await tenant.sdk.searchOperations({ limit: 1 });
    expect([items, (await tenant.sdk.searchOperations({ cursor })).items]).toMatchObject([[{ id: next.id }], [{ id }]]);
  });

  it('is refused with the cause, made once for one idempotency key, and seen only in its namespace', async () => {
    const tenant = await tenantWith(2);
    const attempt = (more: object, extras = {}) =>
      tenant.post('/operations', { filter: RUNNING, action: MARK, ...WHY, ...more }, extras);
    expect(await attempt({ filter: ' ' })).toMatchObject({ status: 400 });
    expect(await attempt({ filter: 'status =' })).toMatchObject(refusal(400, 'INVALID_FILTER'));
    expect(await attempt({ filter: 'version = 9' })).toMatchObject(refusal(409, 'NO_INSTANCES'));
    expect(await attempt({ atMost: 1 })).toMatchObject(refusal(409, 'MORE_THAN_EXPECTED', '2 instances'));
    const [one, again] = await times(2, () => attempt({}, { idempotencyKey: 'once' }));
    const { id } = one.body;
    expect(again.body.id).toBe(id);

    const [stranger, viewer] = [await cluster.tenant(), await tenant.people.add('viewer', { roles: ['viewer'] })];
    for (const path of [id, `${id}/trials`, `${id}/items:export`, 'x']) {
      expect(await stranger.get(`/operations/${path}`)).toMatchObject(refusal(404, 'OPERATION_NOT_FOUND'));
    }
    expect(await stranger.post(`/operations/${id}/withdraw`, WHY)).toMatchObject({ status: 404 });
    expect(await viewer.call('getOperation', { id })).toMatchObject({ total: 2 });
    expect(await viewer.attempt('approveOperation', { id })).toMatchObject({ status: 403 });
  });
});

describe('a running operation', () => {
  it('acts on no instance after the answer to a pause or a stop', async () => {
    const tenant = await tenantWith(100);
    const id = await unasked(tenant, { rate: 20 });
    const other = tenant.via(cluster.nodes[1]).sdk;
    const passes = (done: number) =>
      expect.poll(async () => (await other.getOperation(id)).counts.done, PATIENTLY).toBeGreaterThan(done);
    const jobsEnd = () =>
      expect.poll(() => cluster.query("SELECT id FROM bullmq.job WHERE state <> 'completed'"), PATIENTLY).toEqual([]);

    await passes(0);
    const paused = await other.pauseOperation(id, WHY);
    await jobsEnd();
    expect(await actedOn(tenant)).toHaveLength(paused.counts.done);
    await other.resumeOperation(id, WHY);
    await passes(paused.counts.done);
    const { counts, log } = await other.stopOperation(id, WHY);
    await jobsEnd();

    expect(await actedOn(tenant)).toHaveLength(counts.done);
    expect(await other.getOperation(id)).toMatchObject({ status: 'stopped', counts: { pending: 100 - counts.done } });
    const moves = ['propose', 'pause', 'resume', 'stop'];
    expect(log.map(({ move }) => move)).toEqual(moves);
    const { items } = await tenant.sdk.searchAudit({ action: 'bulk', subject: id });
    expect(items.map(({ action }) => action).reverse()).toEqual(moves.map((move) => `bulk.${move}`));
  });

  it('acts once on each while two nodes keep taking its turn from each other', async () => {
    const tenant = await tenantWith(300);
    const id = await unasked(tenant, { action: { type: 'signal', name: 'note' }, rate: 10_000 });
    // Each setting that is saved with a proposal wakes a node, so both sweep far more often than by themselves.
    const overtake = async (index: number): Promise<string> => {
      await cluster.query("UPDATE bulk_operation SET turn_until = '-infinity' WHERE id = $1", [id]);
      await propose(tenant.people.admin.via(cluster.nodes[index % 2]), { filter: "workflowId = 'w-0'" });
      return (await tenant.sdk.getOperation(id)).status;
    };
    let round = 0;
    await expect.poll(() => overtake(round++), { ...PATIENTLY, interval: 1 }).toBe('completed');

    const { items } = await tenant.sdk.searchAudit({ action: 'instance.signal', limit: 1000 });
    expect(new Set(items.map(({ subject }) => subject.id)).size).toBe(300);
    expect(items).toHaveLength(300);
    expect(await tenant.sdk.getOperation(id)).toMatchObject({ counts: { done: 300 } });

    await tenant.sdk.start({ workflowType: 'paid', input: { key: 'one more' } });
    const tooMany = await tenant.post('/operations', { filter: RUNNING, action: MARK, ...WHY });
    expect(tooMany).toMatchObject(refusal(400, 'TOO_MANY_INSTANCES', 'MILLRACE_LIMIT_OPERATION_INSTANCES'));
  });

  it('does each kind of action, in the name of its operation', async () => {
    const tenant = await tenantWith(0);
    const timer = '<timerEventDefinition><timeDuration>P1D</timeDuration></timerEventDefinition>';
    const steps = [
      `<intermediateCatchEvent id="wait">${timer}</intermediateCatchEvent>`,
      '<userTask id="check" />',
      '<userTask id="sign" />',
    ];
    await tenant.deploy(inLine(...steps.slice(0, 2)));
    await times(2, (index) => tenant.start(`w-${index}`));
    await tenant.deploy(inLine(...steps));
    const doToAll = async (action: OperationProposal['action'], expected: string, filter = "status = 'running'") => {
      const { id, total, counts } = await completed(tenant, await unasked(tenant, { filter, action }));
      expect(counts.done, action.type).toBe(total);
      expect(await tenant.count(expected), action.type).toBe(total);
      const { items } = await tenant.sdk.searchAudit({ action: `instance.${action.type}` });
      expect(items.filter(({ details }) => details.operation === id)).toHaveLength(total);
    };

    await doToAll({ type: 'rescheduleTimer', elementId: 'wait', delayBy: '1h' }, "activeElement = 'wait'");
    await doToAll({ type: 'migrate', version: 2 }, 'version = 2');
    await doToAll({ type: 'fireTimer', elementId: 'wait' }, "activeElement = 'check'");
    await doToAll({ type: 'modify', terminate: ['check'], activate: ['wait'] }, "activeElement = 'wait'");
    await doToAll({ type: 'cancel' }, "status = 'canceled'", "workflowId = 'w-0' AND status = 'running'");
    await doToAll({ type: 'terminate' }, "workflowId = 'w-1' AND status = 'terminated'");
  });

  it('resets each workflow once, though the filter finds its earlier runs and its new one', async () => {
    const tenant = await tenantWith(0);
    const startRuns = () =>
      times(2, (index) =>
        tenant.sdk.start({ workflowType: 'ship', workflowId: `w-${index}`, idPolicy: 'allowAfterClose' }),
      );
    const finish = async (): Promise<void> => {
      const { key, leaseToken } = await tenant.job('ship', { max: 1 });
      await tenant.sdk.completeJob(key, { leaseToken });
    };
    for (let run = 0; run < 2; run++) await startRuns().then(() => times(2, finish));
    const plan = { filter: "workflowType = 'ship'", action: { type: 'reset', toElement: 'step' } } as const;
    const earlier = { refusal: { code: 'NOT_LATEST_RUN' } };
    const latest = { refusal: null, repeatedEffects: ['step'] };
    expect((await tenant.sdk.previewOperation(plan)).trials).toMatchObject([earlier, earlier, latest, latest]);

    const { id, counts } = await completed(tenant, await unasked(tenant, plan));

    expect(counts).toMatchObject({ done: 2, refused: 2 });
    expect(await tenant.count()).toBe(6);
    for (const { workflowId, newExecutionId } of (await tenant.sdk.searchOperationItems(id, { result: 'done' }))
      .items) {
      expect(await tenant.count(`executionId = '${newExecutionId}' AND status = 'running'`)).toBe(1);
      expect(await tenant.events(workflowId, 'InstanceReset')).toMatchObject([{ command: { operation: { id } } }]);
    }
  });

  it('goes past an instance that the action does not fit, or that is damaged, and exports each result', async () => {
    const tenant = await tenantWith(0);
    for (const workflowId of ['=parked', 'healthy', 'damaged'])
      await tenant.sdk.start({ workflowType: 'ship', workflowId });
    const { key, leaseToken } = await tenant.job('ship', { max: 1 });
    await tenant.sdk.failJob(key, { leaseToken, message: 'Down', retryable: false });
    const plan = { filter: "workflowType = 'ship'", action: { type: 'resolve', action: 'retry' } } as const;
    const { trials } = await tenant.sdk.previewOperation(plan);
    expect(trials.map((trial) => trial.refusal === null)).toEqual([true, false, false]);

    const setFormat = (version: number) =>
      cluster.query(`
        UPDATE instance SET state = set_byte(state, 0, ${version}) WHERE workflow_id = 'damaged';
        UPDATE history SET body = set_byte(body, 0, ${version})
        WHERE instance_key = (SELECT key FROM instance WHERE workflow_id = 'damaged')`);
    await setFormat(0);
    const id = await unasked(tenant, plan);
    const { counts } = await completed(tenant, id).finally(() => setFormat(1));

    expect(counts).toEqual({ done: 1, refused: 1, failed: 1, skipped: 0, pending: 0 });
    const { items, next: cursor } = await tenant.sdk.searchOperationItems(id, { limit: 2 });
    expect([...items, ...(await tenant.sdk.searchOperationItems(id, { cursor })).items]).toMatchObject([
      { workflowId: '=parked', result: 'done', refusal: null },
      { workflowId: 'healthy', result: 'refused', refusal: trials[1].refusal },
      { workflowId: 'damaged', result: 'failed', refusal: { code: 'INSTANCE_SET_ASIDE' } },
    ]);
    const { body: csv } = await tenant.get(`/operations/${id}/items:export?result=done`);
    expect(csv.trim().split('\r\n').slice(1)).toEqual([expect.stringMatching(/^1,"'=parked","\d+","done"/)]);
  });
});
