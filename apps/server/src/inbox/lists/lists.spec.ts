import { tag } from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import { inLine, refusal, useNodes } from '../../spec-support/nodes.ts';
import { deployOffice, inboxOf, LABEL, taskKey, userTask } from '../../spec-support/office.ts';

const cluster = useNodes(1, { testClock: true });

const URGENCY = tag('zeebe:priorityDefinition', { priority: '=priority' });
const CASES = [
  { title: 'Müller & Söhne', amount: 1200, priority: 50 },
  { title: '100% Paper', amount: 35, priority: 90 },
  { title: "O'Brien_Freight", amount: 1200, priority: 50 },
  { title: 'Acme', amount: 7, priority: 10 },
];

async function office() {
  // Ties go by key, which only within a partition is the order of coming.
  const tenant = await cluster.tenant({ partitions: 1 });
  await deployOffice(
    tenant,
    inLine(userTask('approve', { groups: 'finance', form: 'decision', extensions: URGENCY })),
    LABEL,
  );
  const person = await tenant.people.add('approver', { name: 'First approver', groups: ['finance'] });
  const keys = [];
  for (const [index, input] of CASES.entries()) {
    await tenant.start(`case-${index}`, input);
    keys.push(await taskKey(tenant, `case-${index}`));
  }
  /** The places in `CASES` of what is listed, read a row at a time. */
  const listed = async (selection = {}) => {
    const found = [];
    for (let cursor; cursor !== null;) {
      const page = await person.call('searchInbox', { body: { view: 'groups', ...selection, limit: 1, cursor } });
      found.push(...page.items.map(({ key }) => keys.indexOf(key)));
      cursor = page.next;
    }
    return found;
  };
  return { tenant, person, keys, listed };
}

describe('the list', () => {
  it('labels a case by its model, and follows its variables', async () => {
    const { tenant, person } = await office();
    await tenant.post('/workflows/case-1/modify', { variables: { amount: 53 }, reason: 'Digits were swapped' });

    expect((await inboxOf(person, 'groups'))[0]).toMatchObject({
      title: '100% Paper',
      processName: 'Invoice',
      columns: [{ name: 'Amount', value: 53 }],
      answers: [
        { label: 'Approve', variables: { approved: 'yes' } },
        { label: 'Reject', variables: { approved: 'no' } },
      ],
    });
  });

  it('pages through every sort, with ties and missing dates', async () => {
    const { person, keys, listed } = await office();
    await person.call('scheduleTask', { id: keys[3], body: { dueAt: '2001-01-01T00:00:00+02:00' } });
    await person.call('scheduleTask', {
      id: keys[2],
      body: { dueAt: '2999-01-01T00:00:00Z', followUpAt: '2998-01-01T00:00:00Z' },
    });

    expect(await listed()).toEqual([1, 0, 2, 3]);
    expect(await listed({ sort: 'oldest' })).toEqual([0, 1, 2, 3]);
    expect(await listed({ sort: 'newest' })).toEqual([3, 2, 1, 0]);
    expect(await listed({ sort: 'due' })).toEqual([3, 2, 0, 1]);
    expect(await listed({ sort: 'followUp' })).toEqual([2, 0, 1, 3]);
    expect(await listed({ dueWithinHours: 0 })).toEqual([3]);
    expect(await listed({ followUp: 'later' })).toEqual([2]);
    expect(await listed({ minPriority: 51 })).toEqual([1]);
    expect(await listed({ workflowType: 'other' })).toEqual([]);
  });

  it('finds words without case or accents, and takes no sign for a pattern', async () => {
    const { listed } = await office();

    expect(await listed({ text: 'sohne MULLER' })).toEqual([0]);
    expect(await listed({ text: '1200' })).toEqual([0, 2]);
    expect(await listed({ text: '€1,200' })).toEqual([0, 2]);
    expect(await listed({ text: '%' })).toEqual([1]);
    expect(await listed({ text: "'brien_" })).toEqual([2]);
    expect(await listed({ text: 'case-3' })).toEqual([3]);
  });

  it('moves a task from the group to its holder, and then to what is done', async () => {
    const { person, keys, listed } = await office();
    await person.call('claimTask', { id: keys[0] });

    expect(await inboxOf(person, 'mine')).toMatchObject([{ key: keys[0], assignee: { name: 'First approver' } }]);
    expect(await person.call('countInbox')).toMatchObject({ mine: 1, groups: 3, processes: [{ name: 'Invoice' }] });
    for (const id of keys.slice(0, 2))
      await person.call('completeTask', { id, body: { variables: { approved: 'no' } } });
    expect(await listed({ view: 'done' })).toEqual([1, 0]);
    expect(await inboxOf(person, 'done', { text: 'paper' })).toMatchObject([{ ending: { decision: 'Reject' } }]);
    expect(await person.call('countInbox')).toMatchObject({ mine: 0, groups: 2 });
  });

  it.each(['x', '0_', '999_1-1', 'Infinity_1-1'])('refuses the cursor %s', async (cursor) => {
    const person = await (await cluster.tenant()).people.add('approver');
    expect(await person.attempt('searchInbox', { body: { view: 'mine', cursor } })).toMatchObject(
      refusal(400, 'INVALID_CURSOR'),
    );
  });

  it("keeps each person's filters for them alone", async () => {
    const { people } = await cluster.tenant();
    const [one, other] = [await people.add('one'), await people.add('other')];
    await one.call('saveInboxFilter', { body: { name: 'Urgent', selection: { view: 'mine' } } });
    const saved = await one.call('saveInboxFilter', {
      body: { name: 'Urgent', selection: { view: 'groups', minPriority: 75 } },
    });
    await other.call('removeInboxFilter', { id: saved.id });

    expect((await other.call('listInboxFilters')).items).toEqual([]);
    expect((await one.call('listInboxFilters')).items).toEqual([saved]);
    await one.call('removeInboxFilter', { id: saved.id });
    expect((await one.call('listInboxFilters')).items).toEqual([]);
  });
});
