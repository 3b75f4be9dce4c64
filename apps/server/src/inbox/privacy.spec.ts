import { routes } from '@millrace/api';
import { call, definitions, end, flows, gateway, job, processOf, start, tag } from '@millrace/engine/diagrams';
import { describe, expect, it, vi } from 'vitest';
import { inLine, PATIENTLY, refusal, useNodes } from '../spec-support/nodes.ts';
import { deployOffice, inboxOf, keysIn, listen, taskKey, userTask } from '../spec-support/office.ts';

const cluster = useNodes(2);

const SECRET = 'GB33-SECRET-IBAN';
const FILE = Buffer.from('the invoice');

const SIDE_BY_SIDE =
  start('start') +
  gateway('parallel', 'fork') +
  userTask('approve', { groups: 'Finance', form: 'decision', approval: { evidence: 'amount' } }) +
  userTask('review', { groups: 'legal', form: 'decision' }) +
  flows('start fork approve', 'fork review');

/** One case, with a task for finance and one for legal. */
async function office() {
  const tenant = await cluster.tenant();
  await deployOffice(tenant, SIDE_BY_SIDE);
  const [finance, legal] = await Promise.all(
    ['finance', 'legal'].map((group) => tenant.people.add(`of-${group}`, { groups: [group] })),
  );
  await tenant.start('invoice', { amount: 120, iban: SECRET });
  const [key, legalKey] = [await taskKey(tenant, 'invoice', 'approve'), await taskKey(tenant, 'invoice', 'review')];
  const attachment = await finance.call('addAttachment', { id: key, query: { name: 'invoice.pdf' }, body: FILE });
  return { tenant, finance, legal, key, legalKey, attachment };
}

/** A valid request for each call that takes the key of a task. */
const callsOn = (attachmentId: string) => ({
  getTask: {},
  claimTask: {},
  releaseTask: {},
  reassignTask: { body: { to: 'of-legal' } },
  delegateTask: { body: { to: 'of-legal' } },
  scheduleTask: { body: { priority: 1 } },
  findTaskPeople: { query: { action: 'delegate' } },
  saveDraft: { body: { variables: {}, revision: 1 } },
  completeTask: { body: { variables: { approved: 'yes' }, revision: 1 } },
  getTimeline: {},
  getDiagram: {},
  listComments: {},
  addComment: { body: { text: 'Mine now' } },
  listAttachments: {},
  addAttachment: { query: { name: 'a.txt' }, body: FILE },
  downloadAttachment: { query: { id: attachmentId } },
  removeAttachment: { body: { id: attachmentId } },
});

async function answersTo(person, key: string, attachmentId: string) {
  const answers = {};
  for (const [name, parts] of Object.entries(callsOn(attachmentId))) {
    const { status, body } = await person.attempt(name, { id: key, ...parts });
    answers[name] = { status, body };
  }
  return answers;
}

describe("another group's task", () => {
  it('is tried here through every route that takes its key', () => {
    const taking = Object.entries(routes).filter(([, { path }]) => /^\/(?:tasks|inbox)\/\{key\}/.test(path));
    expect(Object.keys(callsOn('1')).toSorted()).toEqual(taking.map(([name]) => name).toSorted());
  });

  it('gets the same answers as a key that names nothing: open, claimed and done', async () => {
    const { tenant, finance, legal, key, attachment } = await office();
    const nothing = await answersTo(legal, String(BigInt(key) + 999n), attachment.id);
    expect(new Set(Object.values(nothing).map(({ status }) => status))).toEqual(new Set([404]));
    const before = await tenant.events('invoice');

    expect(await answersTo(legal, key, attachment.id)).toEqual(nothing);
    expect(await tenant.events('invoice')).toEqual(before);
    await finance.call('claimTask', { id: key });
    expect(await answersTo(legal, key, attachment.id)).toEqual(nothing);
    await finance.call('completeTask', { id: key, body: { variables: { approved: 'yes' }, revision: 1 } });
    expect(await answersTo(legal, key, attachment.id)).toEqual(nothing);
  });

  it('is no way to learn who has an account', async () => {
    const { legal, key } = await office();

    for (const route of ['reassignTask', 'delegateTask']) {
      expect(await legal.attempt(route, { id: key, body: { to: 'nobody' } })).toMatchObject({ status: 404 });
    }
  });

  it('is in no list, count or search, and cannot be decided among others', async () => {
    const { legal, key, legalKey } = await office();

    expect(await keysIn(legal, 'groups')).toEqual([legalKey]);
    expect(await keysIn(legal, 'mine')).toEqual([]);
    expect(await legal.call('countInbox')).toMatchObject({ mine: 0, groups: 1, parked: 0 });
    expect((await legal.call('searchTasks', { body: { workflowId: 'invoice' } })).items).toMatchObject([
      { key: legalKey },
    ]);
    expect(await legal.attempt('searchInbox', { body: { view: 'all' } })).toMatchObject(refusal(403, 'FORBIDDEN'));
    const tasks = [{ key, revision: 1, variables: { approved: 'yes' } }];
    expect(await legal.call('completeTasks', { body: { tasks } })).toMatchObject({
      results: [{ problem: { status: 404 } }],
    });
  });

  it('is not reached from a namespace with a group of the same name', async () => {
    const { key, attachment } = await office();
    const elsewhere = await cluster.tenant();
    await elsewhere.people.add('of-legal');
    const admin = await elsewhere.people.add('of-finance', { roles: ['admin'], groups: ['finance'] });

    const answers = await answersTo(admin, key, attachment.id);

    expect(new Set(Object.values(answers).map(({ status }) => status))).toEqual(new Set([404]));
    expect(await keysIn(admin, 'all')).toEqual([]);
  });

  it('is lost with the group, and is not had by a member who may only request', async () => {
    const { tenant, finance, key } = await office();
    const requester = await tenant.people.add('requester', { roles: ['requester'], groups: ['finance'] });
    await tenant.people.admin.call('updateUser', { id: 'of-finance', body: { groups: [] } });

    for (const person of [finance, requester]) {
      expect(await person.attempt('getTask', { id: key })).toMatchObject({ status: 404 });
      expect(await keysIn(person, 'groups')).toEqual([]);
    }
  });
});

describe("another group's attachments and comments", () => {
  it('are not reached through a task of the same case, unless they are shared', async () => {
    const { finance, legal, key, legalKey, attachment } = await office();
    await finance.call('addComment', { id: key, body: { text: 'Between us' } });
    await finance.call('addComment', { id: key, body: { text: 'For all', shared: true } });
    const shared = await finance.call('addAttachment', {
      id: key,
      query: { name: 'terms.pdf', shared: 'true' },
      body: FILE,
    });

    expect((await legal.call('listComments', { id: legalKey })).items).toMatchObject([{ text: 'For all' }]);
    expect((await legal.call('listAttachments', { id: legalKey })).items).toMatchObject([{ name: 'terms.pdf' }]);
    expect(await legal.attempt('downloadAttachment', { id: legalKey, query: { id: attachment.id } })).toMatchObject({
      status: 404,
    });
    expect(await legal.attempt('removeAttachment', { id: legalKey, body: { id: attachment.id } })).toMatchObject({
      status: 404,
    });
    expect(await legal.attempt('removeAttachment', { id: legalKey, body: { id: shared.id } })).toMatchObject({
      status: 403,
    });
    expect(await legal.call('downloadAttachment', { id: legalKey, query: { id: shared.id } })).toBe('the invoice');
  });

  it('are shared with what the case calls, and with no other case or later run', async () => {
    const tenant = await cluster.tenant();
    const child = {
      name: 'child.bpmn',
      content: definitions(processOf('child', inLine(userTask('inner', { groups: 'finance' })))),
    };
    await deployOffice(tenant, inLine(userTask('outer', { groups: 'finance' }), call('call', 'child')), '', child);
    const finance = await tenant.people.add('of-finance', { groups: ['finance'] });
    await Promise.all([tenant.start('one'), tenant.start('other')]);
    const key = await taskKey(tenant, 'one');
    const { id } = await finance.call('addAttachment', {
      id: key,
      query: { name: 'a.txt', shared: 'true' },
      body: FILE,
    });
    const statusThrough = async (task: string) =>
      (await finance.attempt('downloadAttachment', { id: task, query: { id } })).status;

    await finance.call('completeTask', { id: key });

    expect(await statusThrough(await taskKey(tenant, undefined, 'inner'))).toBe(200);
    expect(await statusThrough(await taskKey(tenant, 'other'))).toBe(404);
    await tenant.sdk.start({ workflowType: 'main', workflowId: 'one', idPolicy: 'terminateRunning' });
    expect(await statusThrough(await taskKey(tenant, 'one'))).toBe(404);
  });
});

describe('live events', () => {
  it.each([0, 1])("say nothing of another group's task, through node %i", async (index) => {
    const { finance, legal, key, legalKey } = await office();
    const [theirs, ours] = await Promise.all(
      [finance, legal].map((person) => listen(person.via(cluster.nodes[index]))),
    );

    await finance.call('claimTask', { id: key });
    await finance.call('addComment', { id: key, body: { text: 'Between us' } });
    await finance.call('completeTask', { id: key, body: { variables: { approved: 'yes' }, revision: 1 } });
    await theirs.hears(key);
    await legal.call('claimTask', { id: legalKey });
    await ours.hears(legalKey);

    expect(ours.text).not.toContain(key);
    expect(ours.text.match(/"keys":\[\]/g)).toHaveLength(1);
  });

  it('end with the session', async () => {
    const { tenant, finance } = await office();
    const stream = await listen(finance);

    await tenant.people.admin.call('updateUser', { id: 'of-finance', body: { disabled: true } });
    await tenant.start('later', { amount: 1 });

    await vi.waitFor(() => expect(stream.hasEnded).toBe(true), PATIENTLY);
    expect(stream.text).not.toContain(await taskKey(tenant, 'later', 'approve'));
  });
});

describe('the variables of a case', () => {
  it('reach a person only as far as the task shows them, through every route that answers', async () => {
    const { tenant, finance, key, attachment } = await office();
    await tenant.post('/workflows/invoice/modify', {
      variables: { amount: 130, iban: `${SECRET}-2` },
      reason: 'Corrected',
    });
    const readAll = async () => {
      const views = ['mine', 'groups', 'parked', 'done'].map((view) => inboxOf(finance, view));
      const reads = Object.entries(routes).filter(([, route]) => route.method === 'GET' && !('stream' in route));
      const byKey = reads.flatMap(([name]) => [key, 'invoice'].map((id) => finance.attempt(name, { id })));
      const searches = Object.keys(routes).filter((name) => /^search|^query/.test(name));
      const found = searches.map((name) => finance.attempt(name, { id: 'invoice' }));
      return JSON.stringify(await Promise.all([...views, ...byKey, ...found]));
    };

    expect((await finance.call('getTask', { id: key })).variables).toEqual({ amount: 130 });
    expect(await readAll()).not.toContain(SECRET);
    expect(JSON.stringify(await answersTo(finance, key, attachment.id))).not.toContain(SECRET);
    await tenant.post(`/tasks/${key}/complete`, { variables: { approved: 'no' } });
    expect(await readAll()).not.toContain(SECRET);
  });

  it('are shown on a done task as they were then', async () => {
    const { tenant, finance, key } = await office();
    await finance.call('completeTask', { id: key, body: { variables: { approved: 'yes' }, revision: 1 } });
    await tenant.post('/workflows/invoice/modify', { variables: { amount: 999, approved: 'no' }, reason: 'Later' });

    expect(await finance.call('getTask', { id: key })).toMatchObject({
      variables: { amount: 120, approved: 'yes' },
      approval: { evidence: [{ name: 'amount', value: 120 }] },
      ending: { outcome: 'completed', by: { id: 'of-finance' }, decision: 'Approve' },
    });
  });

  it("do not come with another step's decision, or with the diagram's expressions", async () => {
    const { finance, legal, key, legalKey } = await office();
    await finance.call('completeTask', { id: key, body: { variables: { approved: 'no' }, revision: 1 } });
    const decisionFor = async (person, id: string) =>
      (await person.call('getTimeline', { id })).entries.find(({ kind }) => kind === 'decided');

    expect(await decisionFor(finance, key)).toMatchObject({ by: { id: 'of-finance' }, note: 'Reject', revision: 1 });
    expect(await decisionFor(legal, legalKey)).toMatchObject({ by: { id: 'of-finance' }, note: null });
    const diagram = await legal.call('getDiagram', { id: legalKey });
    expect(diagram).toMatchObject({
      focus: 'review',
      active: ['review'],
      done: expect.arrayContaining(['start-fork', 'approve']),
    });
    expect(diagram.xml).toContain('<bpmn:userTask id="approve">');
    expect(diagram.xml).not.toMatch(/Finance|amount/);
  });
});

describe('a parked instance', () => {
  it("is for its owner and for operators, and no one else's to see or mend", async () => {
    const tenant = await cluster.tenant();
    const owned = tag('millrace:owner', { group: 'Finance' });
    await deployOffice(
      tenant,
      start('start') + job('refund', { extensions: owned }) + end('end') + flows('start refund end'),
    );
    const finance = await tenant.people.add('of-finance', { groups: ['finance'] });
    const legal = await tenant.people.add('of-legal', { groups: ['legal'] });
    const operator = await tenant.people.add('operator', { roles: ['operator'] });
    await tenant.start('order', { iban: SECRET });
    const { key: jobKey, leaseToken } = await tenant.job('refund');
    await tenant.post(`/jobs/${jobKey}/fail`, { leaseToken, message: 'The account is closed', retryable: false });
    const [key] = await keysIn(finance, 'parked');
    const retry = { id: key, body: { action: 'retry', reason: 'It is open again' } };

    expect(await keysIn(operator, 'parked')).toEqual([key]);
    expect(await keysIn(legal, 'parked')).toEqual([]);
    expect(await legal.attempt('getParked', { id: key })).toMatchObject(
      refusal(409, 'INCIDENT_GONE', 'Nothing of yours'),
    );
    expect(await legal.attempt('resolveIncident', retry)).toMatchObject(
      refusal(409, 'INCIDENT_GONE', 'Nothing of yours'),
    );
    expect(await legal.attempt('getTimeline', { id: key })).toMatchObject({ status: 404 });
    expect(await finance.call('getParked', { id: key })).toMatchObject({
      attemptCount: 1,
      attempts: [{ attempt: 1, message: 'The account is closed' }],
      choices: [{ action: 'retry' }, { action: 'complete' }],
    });

    await finance.call('resolveIncident', retry);
    expect(await tenant.events('order', 'IncidentResolved')).toMatchObject([{ by: { id: 'of-finance' } }]);
    expect(await keysIn(finance, 'parked')).toEqual([]);
  });
});
