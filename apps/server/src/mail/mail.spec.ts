import { definitions, element, flow, processOf, start, tag } from '@millrace/engine/diagrams';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { startSmtp } from '../../../../e2e/support/smtp.ts';
import { spoilState } from '../spec-support/damage.ts';
import { metric, PATIENTLY, times, useNodes } from '../spec-support/nodes.ts';
import { MANAGER, Company, PUBLIC_URL } from './company.fixture.ts';

const smtp = await startSmtp();
afterAll(() => smtp.stop());
const env = { ...smtp.settings(PUBLIC_URL), MILLRACE_TEST_CLOCK_START: '2030-01-01T00:00:00Z' };
const cluster = useNodes(2, { testClock: true, env });

const OWED = `
  SELECT id FROM mail_outbox UNION ALL SELECT id FROM bullmq.job WHERE state <> 'completed'
  UNION ALL SELECT username FROM mail_digest_item WHERE send_at <= $1`;
const AWAY = { from: '2029-01-01T00:00:00Z', until: '2040-01-01T00:00:00Z' };
const REVIEW = 'Review the claim';

let now = env.MILLRACE_TEST_CLOCK_START;
const open = () => Company.open(cluster.nodes[0], smtp);

/** All that is sent, once no more is owed. */
async function sent(company: Company): Promise<string[]> {
  await expect.poll(() => cluster.query(OWED, [now]), PATIENTLY).toEqual([]);
  return company.take();
}

async function advance(company: Company, duration: string): Promise<void> {
  ({ now } = await company.sdk.advanceClock({ duration }));
}

async function triesThat(outcome: string): Promise<number> {
  const counts = await Promise.all(cluster.nodes.map((node) => metric(node, `mail_tries_total{outcome="${outcome}"}`)));
  return counts.reduce((sum, count) => sum + (count || 0), 0);
}

describe('a task', () => {
  it('is told to the candidates who may work on it, with a link and no more than the list shows', async () => {
    const company = await open();
    await company.add('manager');
    await company.add('other-group', { groups: ['finance'] });
    await company.add('no-approver', { roles: ['requester'], groups: ['managers'] });
    await company.add('operator', { roles: ['operator'] });
    await company.add('no-address', { ...MANAGER, email: '' });
    await company.add('disabled');
    await company.people.admin.call('updateUser', { id: 'disabled', body: { disabled: true } });

    const key = await company.claim('Train to Lyon', { salary: 'hidden-91000' });

    expect(await sent(company)).toEqual([`manager: ${REVIEW} – Train to Lyon`]);
    const [mail] = company.mailsTo('manager');
    expect(mail.from).toEqual({ name: 'Approvals', address: 'millrace@example.com' });
    for (const part of [mail.text, mail.html]) expect(part).toContain(`${PUBLIC_URL}/n/${company.name}/inbox/${key}`);
    expect(mail.text).toMatch(/Amount: €400\.00\nEmployee: e-17\nDue: \d+ Jan 2030/);
    expect(JSON.stringify(mail)).not.toContain('hidden-91000');
  });

  it('is told again, with its new link, when a reset opens it again', async () => {
    const company = await open();
    await company.add('manager');
    await company.claim('Taxi');
    await sent(company);
    const { workflowId } = (await company.sdk.searchTasks({})).items[0];

    await company.sdk.reset(workflowId, { toEvent: 1, reason: 'A test' });

    expect(await sent(company)).toEqual([`manager: ${REVIEW} – Taxi`]);
    expect(company.mailsTo('manager').at(-1)?.text).toContain(`/inbox/${await company.taskOf(workflowId)}`);
  });

  it('is told to whoever it is handed to, and not to who handed it over', async () => {
    const company = await open();
    const [first, second] = [await company.add('first'), await company.add('second')];
    const outsider = await company.add('outsider', {});
    const id = await company.claim('Hotel');
    await sent(company);

    await first.call('claimTask', { id });
    expect(await sent(company)).toEqual([]);
    await first.call('reassignTask', { id, body: { to: 'second' } });
    expect(await sent(company)).toEqual([`second: ${REVIEW} – Hotel`]);
    await second.call('delegateTask', { id, body: { to: 'outsider' } });
    expect(await sent(company)).toEqual([`outsider: ${REVIEW} – Hotel`]);
    expect(company.mailsTo('outsider')[0].text).toContain(
      `second asks you to do the task “${REVIEW}” on their behalf.`,
    );
    await outsider.call('releaseTask', { id });
    expect(await sent(company)).toEqual([`second: ${REVIEW} – Hotel`]);
    await second.call('releaseTask', { id });
    expect(await sent(company)).toEqual([`first: ${REVIEW} – Hotel`]);
  });

  it('is told to a substitute, but four eyes hold for them and for whom they stand in', async () => {
    const company = await open();
    const away = await company.add('away', { ...MANAGER, name: 'Head of sales' });
    const substitute = await company.add('substitute', { roles: ['approver', 'requester'], groups: ['staff'] });
    await away.call('setOwnAbsence', { body: { ...AWAY, substitute: 'substitute' } });

    await company.claim('By a program');
    await company.claim('By the absent', { by: away });
    await company.claim('By the substitute', { by: substitute });

    expect(await sent(company)).toEqual([
      `away: ${REVIEW} – By a program`,
      `away: ${REVIEW} – By the substitute`,
      `substitute: ${REVIEW} – By a program`,
    ]);
    expect(company.mailsTo('substitute')[0].text).toContain('you stand in for Head of sales');
  });

  it.each([{ assignee: 'only' }, { candidateUsers: 'only' }])(
    'for %j is told to its owners once four eyes bar that person',
    async (assignment) => {
      const company = await open();
      const only = await company.add('only');
      await company.add('operator', { roles: ['operator'] });
      const assigned = tag('zeebe:assignmentDefinition', assignment);
      const steps = [
        start('start'),
        element('userTask', 'enter', { extensions: assigned }),
        element('userTask', 'check', { extensions: assigned + tag('millrace:approval', { distinctFrom: 'enter' }) }),
        flow('start', 'enter'),
        flow('start', 'check'),
      ];
      await company.sdk.deploy([{ name: 'main.bpmn', content: definitions(processOf('main', steps.join(''))) }]);
      await company.sdk.start({ workflowType: 'main', workflowId: 'case-1' });
      expect(await sent(company)).toEqual(['only: check – case-1', 'only: enter – case-1']);

      const { items } = await company.sdk.searchTasks({ elementId: 'enter' });
      await only.call('completeTask', { id: items[0].key });

      expect(await sent(company)).toEqual(['operator: check – case-1']);
    },
  );

  it('reminds its holder alone at its follow-up and due dates', async () => {
    const company = await open();
    const holder = await company.add('holder');
    await company.add('colleague');
    const id = await company.claim('Course');
    await holder.call('claimTask', { id });
    await holder.call('scheduleTask', {
      id,
      body: { followUpAt: new Date(Date.parse(now) + 3_600_000).toISOString() },
    });
    await sent(company);

    await advance(company, '1h');
    expect(await sent(company)).toEqual([`holder: Follow up: ${REVIEW} – Course`]);
    await advance(company, '71h');
    expect(await sent(company)).toEqual([`holder: Due: ${REVIEW} – Course`]);
  });

  it('is told once to each, with two nodes at work', async () => {
    const company = await open();
    await times(3, (index) => company.add(`manager-${index}`));
    await times(10, (index) => company.claim(`Claim ${index}`));

    const mails = await sent(company);
    expect([mails.length, new Set(mails).size]).toEqual([30, 30]);
  });

  it("keeps a user's text as text, in the headers and in the HTML", async () => {
    const company = await open();
    const name = '"Boss" <boss@example.com>, =?utf-8?q?x?=';
    await company.add('manager', { ...MANAGER, name });
    const markup = '<a href="https://example.com">=?utf-8?q?Pay?=</a>';

    await company.claim(`${markup}\r\nBcc: copy@example.com\r\n.\r\n`, { employee: '<img src=x>' });

    expect(await sent(company)).toEqual([`manager: ${REVIEW} – ${markup} Bcc: copy@example.com .`]);
    const [mail] = company.mailsTo('manager');
    expect(mail.bcc).toBeUndefined();
    expect(mail.to).toEqual([{ name, address: company.address('manager') }]);
    expect(mail.html).not.toMatch(/<img|href="https:\/\/example/);
    expect(mail.html).toContain('&#60;img src=x&#62;');
  });
});

describe('a parked instance', () => {
  it('is told to its owners without the error, and again at each reminder until it is resolved', async () => {
    const company = await open();
    await company.add('owner', { groups: ['operators'] });
    await company.add('manager');
    const accountant = await company.people.add('accountant', { groups: ['finance'] });
    const input = { orderId: 'order-1', amount: 40, complaint: 'Broken' };
    const { workflowId } = await company.sdk.start({ workflowType: 'customer-refund', input });
    const approval = { revision: 1, variables: { approved: true } };
    await accountant.call('completeTask', { id: await company.taskOf(workflowId), body: approval });
    const { jobs } = await company.sdk.activateJobs({ types: ['issue-credit-note'], worker: 'spec', wait: '30s' });
    const failure = { message: 'Refused the token hidden-123', retryable: false, effect: 'absent' } as const;
    await company.sdk.failJob(jobs[0].key, { leaseToken: jobs[0].leaseToken, ...failure });

    expect(await sent(company)).toEqual(['owner: Parked: Issue a credit note – Broken']);
    const [{ key }] = (await company.sdk.get(workflowId)).incidents;
    expect(company.mailsTo('owner')[0].text).toContain(`/inbox/${key}`);
    expect(JSON.stringify(company.mailsTo('owner'))).not.toContain('hidden-123');

    await advance(company, '4h');
    expect(await sent(company)).toEqual(['owner: Still parked: Issue a credit note – Broken']);
    await company.sdk.terminate(workflowId, { reason: 'Refunded by hand' });
    await advance(company, '4h');
    expect(await sent(company)).toEqual([]);
  });

  it('is told to its owners when it is set aside', async () => {
    const company = await open();
    await company.add('operator', { roles: ['operator'] });
    const input = { orderId: 'order-1', amount: 40, complaint: 'Broken' };
    const { workflowId, executionId } = await company.sdk.start({ workflowType: 'customer-refund', input });
    await sent(company);
    await spoilState(cluster, executionId);

    await expect.poll(async () => (await company.sdk.get(workflowId)).parked, PATIENTLY).toBe(true);

    expect(await sent(company)).toEqual([expect.stringMatching(/^operator: Parked: .* – Broken$/)]);
    await company.sdk.terminate(workflowId, { reason: 'Refunded by hand' });
  });

  it('is told to the operators only while its owning group is empty', async () => {
    const company = await open();
    await company.add('operator', { roles: ['operator'] });
    const park = (purpose: string) => company.sdk.start({ workflowType: 'expense-approval', input: { purpose } });

    await park('First');
    expect(await sent(company)).toEqual(['operator: Parked: Apply the policy – First']);
    await company.add('accountant', { groups: ['finance'] });
    await park('Second');
    expect(await sent(company)).toEqual(['accountant: Parked: Apply the policy – Second']);
  });
});

it("tells a request's result to its requester, and not to their substitute", async () => {
  const company = await open();
  const requester = await company.add('requester', { roles: ['requester'], groups: ['staff'] });
  const manager = await company.add('manager');
  await requester.call('setOwnAbsence', { body: { ...AWAY, substitute: 'manager' } });
  const id = await company.claim('Headphones', { by: requester });
  await sent(company);

  await manager.call('completeTask', { id, body: { revision: 1, variables: { approved: false, reason: 'Ask IT.' } } });
  const { jobs } = await company.sdk.activateJobs({ types: ['explain-refusal'], worker: 'spec', wait: '30s' });
  await company.sdk.completeJob(jobs[0].key, { leaseToken: jobs[0].leaseToken });

  expect(await sent(company)).toEqual(['requester: Not paid. Ask IT. – Headphones']);
  const { items } = await requester.call('searchRequests');
  expect(company.mailsTo('requester')[0].text).toContain(`/requests/${items[0].key}`);
});

describe('a preference', () => {
  const DIGEST = { mode: 'digest', digestHour: 8, timeZone: 'Asia/Tokyo' };

  it('for a digest gives one mail a day, of what is still open, and for none gives none', async () => {
    const company = await open();
    const [reader, silent] = [await company.add('reader'), await company.add('silent')];
    await reader.call('setMailPreference', { body: DIGEST });
    await silent.call('setMailPreference', { body: { ...DIGEST, mode: 'off' } });
    expect(await reader.call('getMailPreference')).toEqual({ ...DIGEST, serverSendsMail: true });
    const keys = [await company.claim('Taxi'), await company.claim('Hotel'), await company.claim('Taken')];
    expect(await sent(company)).toEqual([]);
    await silent.call('claimTask', { id: keys[2] });

    await advance(company, '24h');

    expect(await sent(company)).toEqual(['reader: Your Millrace digest: 2 things']);
    const { text = '' } = company.mailsTo('reader')[0];
    expect(keys.map((key) => text.includes(`/inbox/${key}`))).toEqual([true, true, false]);
    expect(text).toContain('GMT+9');
    await advance(company, '24h');
    expect(await sent(company)).toEqual([]);
  });

  it('that leaves the digest sends what has gathered', async () => {
    const company = await open();
    const reader = await company.add('reader');
    await reader.call('setMailPreference', { body: DIGEST });
    await company.claim('Taxi');
    await sent(company);

    await reader.call('setMailPreference', { body: { ...DIGEST, mode: 'each' } });

    expect(await sent(company)).toEqual(['reader: Your Millrace digest: 1 thing']);
  });

  it('is refused with an unknown time zone', async () => {
    const reader = await (await open()).add('reader');
    const answer = await reader.attempt('setMailPreference', { body: { ...DIGEST, timeZone: 'Paris' } });
    expect(answer).toMatchObject({ status: 400, body: { detail: expect.stringContaining('Europe/Paris') } });
  });
});

describe('the mail server', () => {
  it('may be down: work goes on, and afterwards people are told what is still theirs to see', async () => {
    const company = await open();
    const manager = await company.add('manager');
    await company.add('leaver');
    await smtp.stop();
    onTestFinished(() => smtp.stop().then(() => smtp.start()));
    const [done] = [await company.claim('Done meanwhile'), await company.claim('Still open')];
    await expect.poll(() => cluster.query('SELECT id FROM mail_outbox'), PATIENTLY).toEqual([]);
    await expect.poll(() => triesThat('outage'), PATIENTLY).toBeGreaterThanOrEqual(4);

    const dropped = await triesThat('dropped');
    await manager.call('completeTask', { id: done, body: { revision: 1, variables: { approved: true } } });
    await company.people.admin.call('updateUser', { id: 'leaver', body: { groups: [] } });
    await expect.poll(() => triesThat('dropped'), PATIENTLY).toBe(dropped + 3);
    await smtp.start();

    expect(await sent(company)).toEqual([`manager: ${REVIEW} – Still open`]);
  });

  it('may put a mail off, which comes again with the same id, or refuse one, which holds no other up', async () => {
    const company = await open();
    await company.add('manager');
    await company.add('unknown');
    smtp.refused.set(company.address('unknown'), '550 5.1.1 No such user');
    smtp.refusalsAfterData.push('451 4.3.0 Try again later');

    await company.claim('Taxi');

    expect(await sent(company)).toEqual([`manager: ${REVIEW} – Taxi`]);
    expect(smtp.turnedDown.map(({ messageId }) => messageId)).toEqual([company.mailsTo('manager')[0].messageId]);
    expect([await triesThat('deferred'), await triesThat('refused')]).toEqual([1, 1]);
  });
});
