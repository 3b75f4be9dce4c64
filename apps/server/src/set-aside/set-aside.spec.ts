import {
  boundary,
  call,
  catching,
  end,
  flows,
  job,
  on,
  processOf,
  script,
  sequence,
  start,
  tag,
} from '@millrace/engine/diagrams';
import { describe, expect, it, onTestFinished } from 'vitest';
import { breakEngineAt, retrySetAside, setAsideIn, spoilHistory, spoilState } from '../spec-support/damage.ts';
import { inLine, metric, nodeOn, PATIENTLY, refusal, times, useNodes, type Tenant } from '../spec-support/nodes.ts';
import { deployOffice, inboxOf } from '../spec-support/office.ts';

const cluster = useNodes(1, { testClock: true });

const SET_ASIDE = refusal(409, 'INSTANCE_SET_ASIDE');
const reason = 'Because';
const buggy = script('buggy', 'done', 'true');
const effect = (id: string) => job(id, { extensions: tag('millrace:effect', { role: 'retryable' }) });
const noting = (id: string, definition: string) =>
  boundary(id, 'work', definition, false) + end(`${id}End`) + flows(`${id} ${id}End`);

const count = (name: string) => metric(cluster.nodes[0], name);

async function tenantWith(content: string, ...others: string[]): Promise<Tenant> {
  const tenant = await cluster.tenant();
  await tenant.deploy(content, ...others);
  return tenant;
}

async function startDamaged(tenant: Tenant, workflowId: string, input = {}): Promise<string> {
  const { executionId } = await tenant.start(workflowId, input);
  await tenant.advance('PT0S');
  await spoilState(cluster, executionId);
  return executionId;
}

async function startWithOlderState(tenant: Tenant, workflowId: string): Promise<void> {
  const { executionId: key } = await tenant.start(workflowId);
  const [{ state, version }] = await cluster.query('SELECT state, version FROM instance WHERE key = $1', [key]);
  await tenant.post(`/workflows/${workflowId}/signal`, { name: 'note' });
  const rewind = 'UPDATE instance SET state = $2, version = $3, state_version = $3 WHERE key = $1';
  await cluster.query(rewind, [key, state, version]);
}

const offered = async (tenant: Tenant, type: string) =>
  (await tenant.sdk.activateJobs({ types: [type], worker: 'spec', max: 100 })).jobs;

describe('an instance whose stored state is damaged', () => {
  it('is refused alone, goes on after a retry, and then takes the refused request under the same key', async () => {
    const tenant = await cluster.tenant({ partitions: 1 });
    await tenant.deploy(inLine(catching('go', on.message('go')), job('work')));
    const ids = Array.from({ length: 12 }, (_, index) => `w${index}`);
    await Promise.all(ids.slice(1).map((key) => tenant.start(key, { key })));
    await startDamaged(tenant, 'w0', { key: 'w0' });
    const signal = (id: string) => tenant.post(`/workflows/${id}/signal`, { name: 'go' }, { idempotencyKey: 'once' });

    const [first, ...others] = await Promise.all(ids.map(signal));

    expect(first).toMatchObject(SET_ASIDE);
    expect(others.map(({ status }) => status)).toEqual(Array(11).fill(200));
    expect(await tenant.post('/workflows', { workflowType: 'main', workflowId: 'w0' })).toMatchObject(
      refusal(409, 'WORKFLOW_EXISTS'),
    );
    await retrySetAside(tenant, 'w0');
    expect(await signal('w0')).toMatchObject({ status: 200 });
    expect(await tenant.sdk.get('w0')).toMatchObject({ parked: false, incidents: [], active: ['work'] });
  });

  it('is shown to its owners, in every list of what is parked, and only they or an operator may retry it', async () => {
    const tenant = await cluster.tenant();
    await deployOffice(tenant, inLine(job('work')), tag('millrace:owner', { group: 'Payments' }));
    const owner = await tenant.people.add('owner', { roles: ['approver'], groups: ['payments'] });
    const stranger = await tenant.people.add('stranger', { roles: ['approver'], groups: ['sales'] });
    const before = await count('set_aside_total');
    const executionId = await startDamaged(tenant, 'a', { total: 40 });

    const { key, ...incident } = await setAsideIn(tenant, 'a');

    expect(incident).toMatchObject({ owner: 'Payments', message: expect.stringContaining('damaged') });
    expect(await tenant.sdk.get('a')).toMatchObject({ parked: true, active: ['work'], variables: { total: 40 } });
    expect((await tenant.sdk.searchIncidents({})).items).toMatchObject([{ key, executionId }]);
    expect((await tenant.sdk.searchIncidentGroups({})).items).toMatchObject([{ code: 'SET_ASIDE', instances: 1 }]);
    expect(await tenant.count(`parked = true AND incidentCode = 'SET_ASIDE'`)).toBe(1);
    expect(await inboxOf(owner, 'parked')).toMatchObject([{ key }]);
    expect(await owner.call('getParked', { id: key })).toMatchObject({ choices: [{ action: 'retry' }] });
    expect(await count('set_aside_total')).toBe(before + 1);
    await expect.poll(() => count('set_aside_instances'), PATIENTLY).toBe(1);

    const body = { action: 'retry', reason };
    const elsewhere = await cluster.tenant();
    expect(await inboxOf(stranger, 'parked')).toEqual([]);
    expect(await stranger.attempt('resolveIncident', { id: key, body })).toMatchObject(refusal(409, 'INCIDENT_GONE'));
    expect(await elsewhere.post(`/incidents/${key}/resolve`, body)).toMatchObject(refusal(404, 'INCIDENT_NOT_FOUND'));
    expect(await owner.attempt('resolveIncident', { id: key, body: { action: 'complete', reason } })).toMatchObject(
      refusal(409, 'ACTION_NOT_POSSIBLE'),
    );
    await owner.call('resolveIncident', { id: key, body });
    expect(await tenant.post(`/incidents/${key}/resolve`, body)).toMatchObject(refusal(409, 'INCIDENT_GONE'));
    expect((await tenant.sdk.searchAudit({ action: 'instance' })).items).toMatchObject([
      { by: { id: 'owner' }, reason },
    ]);
    await expect.poll(() => count('set_aside_instances'), PATIENTLY).toBe(0);
  });

  it('is found by a hand-out, which goes on to the jobs behind its own', async () => {
    const tenant = await cluster.tenant({ partitions: 1 });
    await tenant.deploy(inLine(job('work')));
    await startDamaged(tenant, 'damaged');
    await tenant.start('sound');

    expect(await tenant.job('work')).toMatchObject({ workflowId: 'sound' });
    await expect.poll(() => tenant.count(`incidentCode = 'SET_ASIDE'`), PATIENTLY).toBe(1);
    expect(await offered(tenant, 'work')).toEqual([]);
    await retrySetAside(tenant, 'damaged');
    expect(await tenant.job('work')).toMatchObject({ workflowId: 'damaged', attempt: 1 });
  });

  it.each([
    ['lacks a part', 'DELETE FROM instance_part WHERE instance_key = $1'],
    ['has a part that is rubbish', `UPDATE instance_part SET value = 'rubbish' WHERE instance_key = $1`],
    ['is ahead of its history', 'UPDATE instance SET version = version + 1 WHERE key = $1'],
    ['has no version', 'UPDATE instance SET state_version = 0, version = 0 WHERE key = $1'],
  ])('is set aside and rebuilt if it %s', async (_, damage) => {
    const tenant = await tenantWith(inLine(job('work')));
    const large = 'x'.repeat(20_000);
    await cluster.query(damage, [(await tenant.start('a', { large })).executionId]);

    await retrySetAside(tenant, 'a');

    expect((await tenant.job('work')).variables).toEqual({ large });
  });

  it('is set aside if it is an older state', async () => {
    const tenant = await tenantWith(inLine(job('work')));
    await startWithOlderState(tenant, 'a');
    const signal = () => tenant.post('/workflows/a/signal', { name: 'note' });

    expect(await signal()).toMatchObject(SET_ASIDE);
    await retrySetAside(tenant, 'a');
    await signal();
    expect(await tenant.events('a', 'MessageKept')).toHaveLength(2);
  });

  it('is not handed out from an older state, which would fork its history', async () => {
    const tenant = await tenantWith(inLine(effect('pay')));
    await startWithOlderState(tenant, 'older');
    await tenant.start('sound');

    expect(await offered(tenant, 'pay')).toMatchObject([{ workflowId: 'sound' }]);
    await retrySetAside(tenant, 'older');
    expect(await tenant.job('pay')).toMatchObject({ workflowId: 'older', attempt: 1 });
  });

  it('takes no neighbour with it when their results are read together', async () => {
    const tenant = await tenantWith(inLine());
    await Promise.all([startDamaged(tenant, 'damaged'), tenant.start('sound')]);
    const { body } = await tenant.post('/workflows:await', { workflowIds: ['damaged', 'sound'] });
    expect(body.results).toMatchObject(Array(2).fill({ workflow: { status: 'completed' } }));
    await retrySetAside(tenant, 'damaged');
  });

  it.each([
    ['all of its history', false, []],
    ['the end of its history', true, ['first']],
  ])('can only be terminated if %s is damaged too', async (_, keepsStart, active) => {
    const tenant = await tenantWith(inLine(job('first'), job('second')));
    const { executionId } = await tenant.start('a');
    const started = (await tenant.events('a')).length;
    const { key: jobKey, leaseToken } = await tenant.job('first');
    await tenant.sdk.completeJob(jobKey, { leaseToken });
    // What cannot be rebuilt would fail the check at the end of this file.
    onTestFinished(async () => {
      const [{ definition_key }] = await cluster.query('SELECT * FROM instance WHERE key = $1', [executionId]);
      await expect.poll(() => cluster.query('SELECT FROM tally_delta'), PATIENTLY).toEqual([]);
      await cluster.query('DELETE FROM tally WHERE definition_key = $1', [definition_key]);
      await cluster.query('DELETE FROM history WHERE instance_key = $1', [executionId]);
      await cluster.query('DELETE FROM instance WHERE key = $1', [executionId]);
    });
    await spoilHistory(cluster, executionId, keepsStart ? started : 0);
    await spoilState(cluster, executionId);

    const { key } = await setAsideIn(tenant, 'a');

    expect(await tenant.sdk.get('a')).toMatchObject({ status: 'running', active });
    expect(await tenant.post(`/incidents/${key}/resolve`, { action: 'retry', reason })).toMatchObject(
      refusal(409, 'INSTANCE_SET_ASIDE', 'cannot be rebuilt'),
    );
    await tenant.sdk.terminate('a', { reason });
    expect(await tenant.sdk.get('a')).toMatchObject({ status: 'terminated', parked: false });
    expect((await tenant.sdk.searchJobs()).items).toEqual([]);
  });
});

describe('what comes for an instance that is set aside', () => {
  it('is kept in order, is not tried again, and holds up no other receiver, sweep or clean-up', async () => {
    const listening = noting('note', on.message('note')) + noting('news', on.signal('news'));
    const tenant = await tenantWith(inLine(job('work')) + listening + noting('late', on.timer('PT1H')));
    await tenant.start('sound', { key: 'sound' });
    await startDamaged(tenant, 'a', { key: 'a' });
    for (const n of [1, 2, 3]) {
      await tenant.sdk.publish({ name: 'note', correlationKey: 'a', variables: { n } });
      await tenant.sdk.broadcast({ name: 'news', variables: { n } });
    }
    await tenant.post('/messages', { name: 'unwanted', ttl: '1h' }, { idempotencyKey: 'old' });
    const { now } = await tenant.advance('P2D');
    expect(await tenant.events('sound', 'SignalReceived')).toHaveLength(3);
    expect(await tenant.events('sound', 'TimerFired')).toHaveLength(1);

    const work = async () => [await count('commits_total'), await count('failed_follow_ups_total')];
    const before = await work();
    await tenant.advance('PT1H');
    expect(await work()).toEqual(before);

    const second = await nodeOn(cluster.databaseUrl, { testClock: true });
    await expect.poll(() => cluster.query(`SELECT FROM message WHERE name = 'unwanted'`), PATIENTLY).toEqual([]);
    await second.close();
    const expired = `SELECT FROM receipt WHERE created_at < $1::timestamptz - interval '25 hours'`;
    expect(await cluster.query(expired, [now])).toEqual([]);

    await retrySetAside(tenant, 'a');
    const inOrder = [1, 2, 3].map((n) => ({ variables: { n } }));
    await expect.poll(() => tenant.events('a', 'MessageReceived'), PATIENTLY).toMatchObject(inOrder);
    await expect.poll(() => tenant.events('a', 'SignalReceived'), PATIENTLY).toMatchObject(inOrder);
    await tenant.advance('PT0S');
    expect(await tenant.events('a', 'TimerFired')).toHaveLength(1);
  });

  it('includes the end of its child', async () => {
    const tenant = await tenantWith(inLine(call('call', 'child')), processOf('child', inLine(job('work'))));
    await startDamaged(tenant, 'parent');
    const { key, leaseToken } = await tenant.job('work');
    await tenant.sdk.completeJob(key, { leaseToken });
    await tenant.advance('PT0S');
    expect(await tenant.count(`incidentCode = 'SET_ASIDE'`)).toBe(1);

    await retrySetAside(tenant, 'parent');
    expect(await tenant.sdk.result('parent')).toMatchObject({ status: 'completed' });
  });

  it('goes to the next subscriber if it is terminated instead', async () => {
    const tenant = await tenantWith(inLine(catching('go', on.message('go'))));
    await startDamaged(tenant, 'a', { key: 'k' });
    await tenant.sdk.publish({ name: 'go', correlationKey: 'k', ttl: '1h' });
    await tenant.start('b', { key: 'k' });

    await tenant.sdk.terminate('a', { reason });
    expect(await tenant.sdk.result('b')).toMatchObject({ status: 'completed' });
  });
});

describe('an instance on which the engine throws', () => {
  it("keeps its worker's attempt, but not its slot, and goes on once the bug is mended", async () => {
    const tenant = await tenantWith(inLine(job('first'), effect('work'), buggy));
    await tenant.sdk.limitJobType({ type: 'work', concurrency: 1 });
    await times(2, (index) => tenant.start(`w${index}`));
    const firsts = await times(2, () => tenant.job('first'));
    for (const { key, leaseToken } of firsts) await tenant.sdk.completeJob(key, { leaseToken });
    const { key, leaseToken, workflowId, operationKey } = await tenant.job('work');
    const mend = breakEngineAt('buggy');

    expect(await tenant.post(`/jobs/${key}/complete`, { leaseToken })).toMatchObject(SET_ASIDE);
    expect((await setAsideIn(tenant, workflowId)).message).toMatch(/at the command CompleteJob.*"buggy"/);
    for (const repeat of firsts) await tenant.sdk.completeJob(repeat.key, { leaseToken: repeat.leaseToken });
    expect(await offered(tenant, 'work')).toEqual([]);
    await tenant.advance('PT1M');
    mend();
    const other = await tenant.job('work');
    expect(other.workflowId).not.toBe(workflowId);
    await tenant.sdk.completeJob(other.key, { leaseToken: other.leaseToken });

    await retrySetAside(tenant, workflowId);
    await tenant.advance('PT1M');
    expect(await tenant.job('work')).toMatchObject({ workflowId, operationKey, attempt: 2 });
  });

  it('is set aside again while the bug lasts, and can be steered round it', async () => {
    const tenant = await tenantWith(inLine(catching('wait', on.timer('PT1H')), buggy, job('work')));
    await tenant.start('a');
    breakEngineAt('buggy');
    const before = await count('set_aside_total');
    await tenant.advance('PT2H');
    await retrySetAside(tenant, 'a');
    await expect.poll(() => count('set_aside_total'), PATIENTLY).toBe(before + 2);

    const skipping = { terminate: ['wait'], activate: ['work'] };
    const act = (call: string, action: object, more = {}) => tenant.post(`/workflows/a/${call}`, { action, ...more });
    expect(await act('actions', { type: 'fireTimer', elementId: 'wait' }, { reason })).toMatchObject(SET_ASIDE);
    expect((await act('actions', { type: 'fireTimer', elementId: 'none' }, { reason })).status).toBe(409);
    expect((await act('actions:preview', { type: 'modify', ...skipping })).body).toMatchObject({ possible: true });
    await setAsideIn(tenant, 'a');
    await tenant.sdk.modify('a', { ...skipping, reason });
    expect(await tenant.job('work')).toMatchObject({ workflowId: 'a' });
    expect(await tenant.count('parked = true')).toBe(0);
  });

  it('can be migrated to a version without the fault, after a dry run that leaves it set aside', async () => {
    const waiting = catching('wait', on.timer('PT1H'));
    const tenant = await tenantWith(inLine(waiting, buggy));
    await tenant.start('a');
    await tenant.deploy(inLine(waiting));
    breakEngineAt('buggy');
    await tenant.advance('PT2H');

    expect(await tenant.sdk.migrate('a', { version: 2, dryRun: true, reason })).toMatchObject({ canMigrate: true });
    await setAsideIn(tenant, 'a');
    await tenant.sdk.migrate('a', { version: 2, reason });
    expect(await tenant.sdk.result('a')).toMatchObject({ status: 'completed', version: 2 });
  });

  it('is ended by force if terminating throws too, with its child, and its owner hears of its effects', async () => {
    const tenant = await tenantWith(
      inLine(effect('pay'), call('call', 'child')),
      processOf('child', inLine(job('work'))),
    );
    await tenant.start('a');
    const { key, leaseToken } = await tenant.job('pay');
    await tenant.sdk.completeJob(key, { leaseToken });
    const child = await tenant.job('work');
    breakEngineAt('call');

    await tenant.sdk.terminate('a', { reason });

    expect(await tenant.sdk.get('a')).toMatchObject({ status: 'terminated', parked: false, active: [] });
    expect(await tenant.sdk.result(child.workflowId)).toMatchObject({ status: 'terminated' });
    expect(await tenant.events('a', 'OwnerNotified')).toMatchObject([
      { message: expect.stringContaining('by force'), effects: [{ elementId: 'pay', state: 'applied' }] },
    ]);
  });

  it('takes the blame for a next run that cannot start, and nothing of either is stored', async () => {
    const again = end('again', '', { extensions: tag('millrace:continueAsNew') });
    const tenant = await tenantWith(sequence(start('start'), buggy, job('work'), again));
    await tenant.start('a');
    const { key, leaseToken } = await tenant.job('work');
    const mend = breakEngineAt('buggy');

    expect(await tenant.post(`/jobs/${key}/complete`, { leaseToken })).toMatchObject(SET_ASIDE);
    expect(await tenant.count()).toBe(1);
    mend();
    await retrySetAside(tenant, 'a');
    await tenant.sdk.completeJob(key, { leaseToken });
    expect(await tenant.count()).toBe(2);
  });
});

describe('a start that throws', () => {
  it('gives its caller an incident', async () => {
    const tenant = await tenantWith(inLine(call('call', 'child')), processOf('child', inLine(buggy)));
    const mend = breakEngineAt('buggy');
    expect(await tenant.post('/workflows', { workflowType: 'child' })).toMatchObject(refusal(500, 'INTERNAL_ERROR'));
    await tenant.start('parent');
    await tenant.advance('PT0S');
    const [{ key, ...incident }] = (await tenant.sdk.get('parent')).incidents;
    expect(incident).toMatchObject({ code: 'CHILD_FAILED', message: expect.stringContaining('Millrace failed') });

    mend();
    await tenant.sdk.resolveIncident(key, { action: 'retry', reason });
    expect(await tenant.sdk.result('parent')).toMatchObject({ status: 'completed' });
  });

  it('is kept if a message asked for it, and a node that starts tries it again', async () => {
    const tenant = await tenantWith(sequence(start('start', on.message('order')), buggy, end('end')));
    const mend = breakEngineAt('buggy');
    await tenant.sdk.publish({ name: 'order' });
    await tenant.advance('PT1H');
    expect(await tenant.count()).toBe(0);

    mend();
    const upgraded = await nodeOn(cluster.databaseUrl, { testClock: true });
    onTestFinished(() => upgraded.close());
    await expect.poll(() => tenant.count(`status = 'completed'`), PATIENTLY).toBe(1);
  });
});

it("sets aside an instance whose timer's rows the database refuses, but not for a caller's request", async () => {
  const tenant = await tenantWith(inLine(catching('wait', on.timer('PT1H')), job('refused')));
  await tenant.start('a');
  await cluster.query(`ALTER TABLE job ADD CONSTRAINT refusing CHECK (type <> 'refused')`);

  const firing = { action: { type: 'fireTimer', elementId: 'wait' }, reason };
  expect(await tenant.post('/workflows/a/actions', firing)).toMatchObject(refusal(500, 'INTERNAL_ERROR'));
  expect(await tenant.count('parked = true')).toBe(0);
  await tenant.advance('PT2H');
  expect((await setAsideIn(tenant, 'a')).message).toContain('refusing');

  await cluster.query('ALTER TABLE job DROP CONSTRAINT refusing');
  await retrySetAside(tenant, 'a');
  expect(await tenant.job('refused')).toMatchObject({ workflowId: 'a' });
});
