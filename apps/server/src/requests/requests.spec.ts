import { end, job, sequence, start, tag } from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import { refusal, useNodes } from '../spec-support/nodes.ts';
import {
  deployOffice,
  formNamed,
  formOf,
  keysIn,
  LABEL,
  listen,
  REQUIRED,
  taskKey,
  userTask,
} from '../spec-support/office.ts';

const cluster = useNodes(1);

const CLAIM_FORM = formOf(
  'claim',
  { id: 'title', type: 'textfield', key: 'title', label: 'What for', ...REQUIRED },
  { id: 'amount', type: 'number', key: 'amount', label: 'Amount', validate: { required: true, min: 1 } },
);
const EXPENSE = sequence(
  start('start', '', { extensions: formNamed('claim') }),
  userTask('approve', { groups: 'finance', form: 'decision', approval: { distinctFrom: 'start' } }),
  end('end'),
);
const RESULT = '=approved + " for " + millrace.startedBy + " by " + millrace.completedBy.approve';
const openTo = (groups: string) => LABEL + tag('millrace:request', { groups, result: RESULT });
const TAXI = { workflowType: 'main', version: 1, variables: { title: 'Taxi', amount: 40 } };

async function office() {
  const tenant = await cluster.tenant();
  await deployOffice(tenant, EXPENSE, openTo('Staff'), CLAIM_FORM);
  const requester = await tenant.people.add('requester', { roles: ['requester'], groups: ['staff'] });
  const approver = await tenant.people.add('approver', {
    name: 'The approver',
    roles: ['approver', 'requester'],
    groups: ['staff', 'finance'],
  });
  return { tenant, requester, approver };
}

describe('a request', () => {
  it('is made from its form, followed, and ends with a result', async () => {
    const { tenant, requester, approver } = await office();
    expect((await requester.call('listRequestTypes')).items).toMatchObject([{ workflowType: 'main', name: 'Invoice' }]);
    const { key, workflowId } = await requester.call('makeRequest', { body: TAXI });
    const id = await taskKey(tenant, workflowId);
    await requester.call('addComment', { id: key, body: { text: 'The trains were out' } });

    expect(await requester.call('getRequest', { id: key })).toMatchObject({
      title: 'Taxi',
      result: null,
      waitingFor: [{ groups: ['finance'] }],
    });
    expect((await approver.call('listComments', { id })).items).toMatchObject([{ text: 'The trains were out' }]);
    await approver.call('claimTask', { id });
    expect(await requester.call('getRequest', { id: key })).toMatchObject({
      waitingFor: [{ people: ['The approver'] }],
    });

    const stream = await listen(requester);
    await approver.call('completeTask', {
      id,
      body: { revision: 1, variables: { approved: 'yes', remark: 'Watch this one' } },
    });
    await stream.hears(key);

    const done = await requester.call('getRequest', { id: key });
    expect(done).toMatchObject({ status: 'completed', result: 'yes for requester by approver', canWithdraw: false });
    expect(done.variables).toEqual(TAXI.variables);
    expect((await requester.call('searchRequests', { body: { open: false } })).items).toMatchObject([{ key }]);
    expect((await requester.call('searchRequests', { body: { open: true } })).items).toEqual([]);
  });

  it('is only for the groups that the latest version names', async () => {
    const { tenant, requester } = await office();
    await deployOffice(tenant, EXPENSE, openTo('managers'), CLAIM_FORM);

    expect((await requester.call('listRequestTypes')).items).toEqual([]);
    expect(await requester.attempt('getRequestType', { id: 'main' })).toMatchObject(
      refusal(404, 'REQUEST_TYPE_NOT_FOUND'),
    );
    expect(await requester.attempt('makeRequest', { body: TAXI })).toMatchObject(
      refusal(404, 'REQUEST_TYPE_NOT_FOUND'),
    );
    expect(await requester.attempt('startWorkflow', { body: { workflowType: 'main' } })).toMatchObject({ status: 403 });
  });

  it('takes only what its form does', async () => {
    const { tenant, requester } = await office();

    const { body } = await requester.attempt('makeRequest', {
      body: { ...TAXI, variables: { amount: 0, approved: 'yes' } },
    });

    expect(body.fields.map(({ path }) => path).toSorted()).toEqual(['amount', 'approved', 'title']);
    expect(await tenant.count()).toBe(0);
  });

  it('is made once by a repeat, also after a new version has come', async () => {
    const { tenant, requester, approver } = await office();
    const request = { body: TAXI, headers: { 'idempotency-key': '1' } };
    const [first, second] = await Promise.all([
      requester.call('makeRequest', request),
      requester.call('makeRequest', request),
    ]);
    expect(await approver.call('makeRequest', request)).not.toEqual(first);
    await deployOffice(tenant, EXPENSE, openTo('staff, managers'), CLAIM_FORM);

    expect([second, await requester.call('makeRequest', request)]).toEqual([first, first]);
    expect(await requester.attempt('makeRequest', { body: TAXI })).toMatchObject(refusal(409, 'STALE_VERSION'));
    expect(await tenant.count()).toBe(2);
  });

  it('is not approved by whoever made it, nor seen or withdrawn by anyone else', async () => {
    const { requester, approver } = await office();
    const { key: id } = await approver.call('makeRequest', { body: TAXI });

    expect(await keysIn(approver, 'groups')).toEqual([]);
    expect((await requester.call('searchRequests')).items).toEqual([]);
    for (const route of ['getRequest', 'getTimeline', 'getDiagram', 'listComments', 'listAttachments']) {
      expect(await requester.attempt(route, { id })).toMatchObject({ status: 404 });
    }
    expect(await requester.attempt('withdrawRequest', { id, body: { reason: 'No' } })).toMatchObject({ status: 404 });
  });

  it('cannot be withdrawn once a worker has its point of no return', async () => {
    const { tenant, requester } = await office();
    const pay = job('pay', { extensions: tag('millrace:effect', { role: 'pivot' }) });
    const steps = sequence(start('start', '', { extensions: formNamed('claim') }), pay, job('book'), end('end'));
    await deployOffice(tenant, steps, openTo('staff'), CLAIM_FORM);
    const { key: id } = await requester.call('makeRequest', { body: { ...TAXI, version: 2 } });
    const withdraw = () => requester.attempt('withdrawRequest', { id, body: { reason: 'Never mind' } });

    const { key, leaseToken } = await tenant.job('pay');
    expect(await withdraw()).toMatchObject(refusal(409, 'TOO_LATE_TO_WITHDRAW'));
    await tenant.post(`/jobs/${key}/complete`, { leaseToken });
    expect(await withdraw()).toMatchObject(refusal(409, 'TOO_LATE_TO_WITHDRAW'));
    expect(await requester.call('getRequest', { id })).toMatchObject({ status: 'running', isWithdrawing: false });
  });

  it('is withdrawn with its task', async () => {
    const { tenant, requester, approver } = await office();
    const { key, workflowId } = await requester.call('makeRequest', { body: TAXI });
    const id = await taskKey(tenant, workflowId);

    await requester.call('withdrawRequest', { id: key, body: { reason: 'The client paid' } });

    expect(await requester.call('getRequest', { id: key })).toMatchObject({ status: 'canceled' });
    expect(await approver.call('getTask', { id })).toMatchObject({ ending: { outcome: 'canceled' } });
    expect((await approver.call('getTimeline', { id })).entries.slice(-2)).toMatchObject([
      { kind: 'withdrawn', by: { id: 'requester' }, note: 'The client paid' },
      { kind: 'ended', note: 'canceled' },
    ]);
  });
});
