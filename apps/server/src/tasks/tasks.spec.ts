import { element, end, flow, job, sequence, start } from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import { inLine, PATIENTLY, refusal, times, useNodes } from '../spec-support/nodes.ts';
import { deployOffice, formOf, inboxOf, keysIn, taskKey, userTask } from '../spec-support/office.ts';

const cluster = useNodes(2);

const APPROVE = userTask('approve', { groups: 'finance', form: 'decision', approval: { evidence: 'amount' } });
const COUNTERSIGN = userTask('countersign', {
  groups: 'finance',
  form: 'decision',
  approval: { distinctFrom: 'approve' },
});
const YES = { variables: { approved: 'yes' }, revision: 1 };

async function office(content = inLine(APPROVE, COUNTERSIGN)) {
  const tenant = await cluster.tenant();
  await deployOffice(tenant, content);
  const one = await tenant.people.add('approver-1', { name: 'First approver', groups: ['finance'] });
  const two = await tenant.people.add('approver-2', { name: 'Second approver', groups: ['finance'] });
  const outsider = await tenant.people.add('outsider');
  await tenant.start('invoice', { amount: 120, iban: 'GB33' });
  const variables = async () => (await tenant.get('/workflows/invoice')).body.variables;
  return { tenant, one, two, outsider, variables, key: await taskKey(tenant, 'invoice') };
}

const away = (substitute: string) => ({
  body: { from: '2001-01-01T00:00:00Z', until: '2999-01-01T00:00:00Z', substitute },
});

describe.each([0, 1])('two people at once, the second through node %i', (node) => {
  it.each([
    ['claimTask', {}, 'TASK_CLAIMED'],
    ['completeTask', YES, 'TASK_GONE'],
  ])('%s has one winner, whom the other is told of', async (route, body, code) => {
    const { tenant, one, two } = await office();

    await times(10, async (index) => {
      await tenant.start(`race-${index}`, { amount: 1 });
      const id = await taskKey(tenant, `race-${index}`);
      const answers = await Promise.all(
        [one, two.via(cluster.nodes[node])].map((person) => person.attempt(route, { id, body })),
      );
      const winner = answers.findIndex(({ status }) => status === 200);
      expect(answers[1 - winner]).toMatchObject(
        refusal(409, code, winner === 0 ? 'First approver' : 'Second approver'),
      );
    });
  });
});

describe('completing', () => {
  it("takes only the form's own fields, and names each that it refuses", async () => {
    const { tenant, one, key, variables } = await office();
    const fieldsRefused = async (caller, submitted) => {
      const { status, body } = await caller.attempt('completeTask', {
        id: key,
        body: { revision: 1, variables: submitted },
      });
      return [status, ...(body.fields ?? []).map(({ path }) => path)];
    };

    for (const caller of [one, tenant.people.admin]) {
      expect(await fieldsRefused(caller, {})).toEqual([400, 'approved']);
      expect(await fieldsRefused(caller, { approved: 'perhaps' })).toEqual([400, 'approved']);
      expect(await fieldsRefused(caller, { approved: 'yes', iban: 'MINE' })).toEqual([400, 'iban']);
    }
    await one.call('completeTask', { id: key, body: { revision: 1, variables: { amount: 120, approved: 'yes' } } });
    expect(await variables()).toMatchObject({ amount: 120, iban: 'GB33', approved: 'yes' });
  });

  it('keeps the version of the form that the task began with', async () => {
    const { tenant, one, key } = await office();
    await tenant.sdk.deploy([formOf('decision', { id: 'code', type: 'textfield', key: 'code', label: 'Code' })]);

    expect(JSON.stringify((await one.call('getTask', { id: key })).form)).toContain('Remark');
    await one.call('completeTask', { id: key, body: YES });
  });

  it('gives a task with no form one from its variables, which binds people but not programs', async () => {
    const { tenant, one, key, variables } = await office(
      inLine(userTask('first', { groups: 'finance' }), userTask('second')),
    );

    expect(await one.call('getTask', { id: key })).toMatchObject({ isFormGenerated: true, variables: { amount: 120 } });
    expect(await one.attempt('completeTask', { id: key, body: { variables: { other: 1 } } })).toMatchObject(
      refusal(400, 'INVALID_FORM'),
    );
    await one.call('completeTask', { id: key, body: { variables: { amount: 125 } } });
    await tenant.people.admin.call('completeTask', {
      id: await taskKey(tenant, 'invoice'),
      body: { variables: { other: 1 } },
    });
    expect(await variables()).toEqual({ amount: 125, iban: 'GB33', other: 1 });
  });

  it.each(['approved', 'review.approved'])("does not offer an earlier answer as one's own, in %s", async (name) => {
    const second = userTask('second', { groups: 'finance' });
    const ways = flow('second', 'yes', name) + flow('second', 'no', `not(${name})`);
    const { tenant, one } = await office(sequence(start('start'), second) + end('yes') + end('no') + ways);
    await tenant.start('answered', { approved: true, review: { approved: true, round: 1 } });
    const id = await taskKey(tenant, 'answered');

    expect(await one.attempt('completeTask', { id })).toMatchObject({ body: { fields: [{ path: name }] } });
    await one.call('completeTask', {
      id,
      body: { variables: name === 'approved' ? { approved: false } : { review: { approved: false } } },
    });
    expect((await tenant.get('/workflows/answered')).body.variables.review.round).toBe(1);
  });

  it('refuses a stale decision, says what changed, and records what was decided on', async () => {
    const { tenant, one, key } = await office();
    await tenant.post('/workflows/invoice/modify', { variables: { amount: 1200 }, reason: 'Corrected' });

    expect(await one.attempt('completeTask', { id: key, body: YES })).toMatchObject(refusal(409, 'STALE_REVISION'));
    expect(await one.call('getTask', { id: key })).toMatchObject({
      revision: 2,
      approval: { changes: [{ revision: 2, name: 'amount', before: 120, after: 1200 }] },
    });
    await one.call('completeTask', { id: key, body: { ...YES, revision: 2 } });
    expect(await tenant.events('invoice', 'TaskCompleted')).toMatchObject([
      { by: { id: 'approver-1' }, revision: 2, evidence: { amount: 1200 } },
    ]);
  });

  it('says what has changed since the last decision, when it asks again', async () => {
    const { tenant, one, key } = await office(inLine(APPROVE, job('pay')));
    await one.call('completeTask', { id: key, body: YES });
    await tenant.post('/workflows/invoice/modify', { variables: { amount: 1200 }, reason: 'Corrected' });

    expect((await one.call('getTask', { id: await taskKey(tenant, 'invoice') })).approval).toMatchObject({
      askedAgain: 'evidenceChanged',
      changes: [{ revision: 1, name: 'amount', before: 120, after: 1200 }],
    });
  });

  it('decides several with a result for each, and answers a repeat the same', async () => {
    const { tenant, one, two, key } = await office();
    await times(2, (index) => tenant.start(`other-${index}`, { amount: 1 }));
    const [claimed, stale] = await times(2, (index) => taskKey(tenant, `other-${index}`));
    await two.call('claimTask', { id: claimed });
    await tenant.post('/workflows/other-1/modify', { variables: { amount: 2 }, reason: 'Corrected' });
    const request = {
      body: { tasks: [key, claimed, stale, '1'].map((each) => ({ key: each, ...YES })) },
      headers: { 'idempotency-key': 'morning' },
    };

    const { results } = await one.call('completeTasks', request);

    expect(results.map(({ problem }) => problem?.code)).toEqual([
      undefined,
      'TASK_CLAIMED',
      'STALE_REVISION',
      'TASK_NOT_FOUND',
    ]);
    expect(await one.call('completeTasks', request)).toEqual({ results });
    expect(await one.attempt('completeTasks', { ...request, body: { tasks: [{ key: stale }] } })).toMatchObject({
      status: 422,
    });
  });
});

it('tells everyone on the case when a step went on despite a lapsed approval', async () => {
  const review = element(
    'subProcess',
    'review',
    {},
    sequence(start('begin'), userTask('check', { groups: 'finance' }), APPROVE),
  );
  const { tenant, one, key } = await office(inLine(review, job('pay')));
  await one.call('completeTask', { id: key, body: {} });
  await one.call('completeTask', { id: await taskKey(tenant, 'invoice', 'approve'), body: YES });
  await tenant.sdk.modify('invoice', { variables: { amount: 900 }, reason: 'Corrected' });
  const incidents = async () => (await tenant.sdk.searchIncidents({ workflowId: 'invoice' })).items;
  await expect.poll(incidents, PATIENTLY).toMatchObject([{ code: 'APPROVAL_LAPSED' }]);
  const [incident] = await incidents();

  await tenant.sdk.resolveIncident(incident.key, { action: 'retry', reason: 'Agreed by phone' });

  expect((await one.call('getTimeline', { id: key })).entries).toContainEqual(
    expect.objectContaining({ kind: 'wentOnLapsed', step: 'pay', note: 'evidenceChanged' }),
  );
});

describe('handing a task on', () => {
  it('reassigns among candidates, and delegates to anyone with an inbox', async () => {
    const { tenant, one, two, outsider, key } = await office();
    const offered = async (person, action) =>
      (await person.call('findTaskPeople', { id: key, query: { action } })).items.map(({ username }) => username);
    await tenant.people.add('robot', { roles: ['worker'] });
    await one.call('claimTask', { id: key });

    expect(await offered(one, 'reassign')).toEqual(['approver-2']);
    expect((await offered(one, 'delegate')).toSorted()).toEqual(['approver-2', 'outsider']);
    expect(await one.attempt('delegateTask', { id: key, body: { to: 'robot' } })).toMatchObject(
      refusal(400, 'UNKNOWN_PERSON'),
    );
    await one.call('reassignTask', { id: key, body: { to: 'Approver-2' } });
    await two.call('delegateTask', { id: key, body: { to: 'outsider', note: 'You know them' } });
    expect(await outsider.call('getTask', { id: key })).toMatchObject({
      onBehalfOf: { username: 'approver-2' },
      can: { complete: true },
    });
    await outsider.call('completeTask', { id: key, body: YES });

    expect(await inboxOf(two, 'done')).toMatchObject([
      { ending: { by: { id: 'outsider', for: { id: 'approver-2' } } } },
    ]);
    expect((await outsider.call('getTimeline', { id: key })).entries.slice(2, 5)).toMatchObject([
      { kind: 'claimed', by: { name: 'First approver' } },
      { kind: 'reassigned', to: { name: 'Second approver' } },
      { kind: 'delegated', note: 'You know them' },
    ]);
  });

  it("gives a substitute the absent person's work, for as long as they are away", async () => {
    const { one, outsider, key } = await office();
    await one.call('setOwnAbsence', away('outsider'));

    expect(await keysIn(outsider, 'groups')).toEqual([key]);
    await one.call('claimTask', { id: key });
    expect(await keysIn(outsider, 'mine')).toEqual([key]);
    await one.call('setOwnAbsence', { body: { ...away('outsider').body, from: '2998-01-01T00:00:00Z' } });
    expect(await keysIn(outsider, 'mine')).toEqual([]);
    expect(await outsider.attempt('completeTask', { id: key, body: YES })).toMatchObject({ status: 404 });
  });

  it('keeps the first approver from the second decision, also as a substitute or delegate', async () => {
    const { tenant, one, two, key } = await office();
    await one.call('completeTask', { id: key, body: YES });
    const id = await taskKey(tenant, 'invoice', 'countersign');
    await two.call('setOwnAbsence', away('approver-1'));

    expect(await keysIn(one, 'groups')).toEqual([]);
    expect(await one.attempt('completeTask', { id, body: YES })).toMatchObject(refusal(403, 'FOUR_EYES'));
    expect(await two.attempt('delegateTask', { id, body: { to: 'approver-1' } })).toMatchObject({
      body: { code: 'FOUR_EYES' },
    });
    await two.call('completeTask', { id, body: YES });
  });
});

describe('a draft', () => {
  it("is its author's alone, and goes with the task", async () => {
    const { one, two, key } = await office();
    const draft = { id: key, body: { variables: { remark: 'Half a th' }, revision: 1 } };
    await one.call('saveDraft', draft);

    expect((await one.via(cluster.nodes[1]).call('getTask', { id: key })).draft).toMatchObject(draft.body);
    expect((await two.call('getTask', { id: key })).draft).toBeNull();
    await two.call('completeTask', { id: key, body: YES });
    expect(await one.attempt('saveDraft', draft)).toMatchObject(refusal(409, 'TASK_GONE', 'Second approver'));
    expect(await cluster.query('SELECT FROM task_draft WHERE key = $1', [key])).toEqual([]);
  });
});

describe('an attachment', () => {
  it('comes back byte for byte, as a download, whatever it is called', async () => {
    const { one, key } = await office();
    const body = Buffer.from(Array.from({ length: 70_000 }, (_, index) => index % 256));
    const { id, name } = await one.call('addAttachment', {
      id: key,
      query: { name: 'C:\\scans\\"Bü"\r\nX: 1\u202E.html' },
      body,
    });

    const response = await one.fetch('downloadAttachment', { id: key, query: { id } });

    expect(name).toBe('"Bü"X: 1.html');
    expect(Buffer.from(await response.arrayBuffer())).toEqual(body);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="_B__X_ 1.html"; filename*=UTF-8''%22B%C3%BC%22X%3A%201.html`,
      'x-content-type-options': 'nosniff',
    });
  });

  it('can be taken back until someone else has opened it', async () => {
    const { one, two, key } = await office();
    const [seen, unseen] = await times(2, (index) =>
      one.call('addAttachment', { id: key, query: { name: `${index}.txt` }, body: Buffer.from('x') }),
    );
    await one.call('downloadAttachment', { id: key, query: { id: unseen.id } });
    await two.call('downloadAttachment', { id: key, query: { id: seen.id } });

    await one.call('removeAttachment', { id: key, body: { id: unseen.id } });
    expect(await one.attempt('removeAttachment', { id: key, body: { id: seen.id } })).toMatchObject(
      refusal(409, 'ATTACHMENT_IN_USE'),
    );
    expect((await one.call('listAttachments', { id: key })).items).toMatchObject([{ id: seen.id, canRemove: false }]);
  });
});
