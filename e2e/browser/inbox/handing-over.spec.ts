import { expect } from '../support/index.ts';
import { test } from './office.ts';

test('a delegate is told for whom they decide, and the record says so', async ({ office }) => {
  await office.begin('R-1');
  const deputy = await office.site.person('deputy', { name: 'Deputy' });
  const own = await office.openTask(office.first, 'R-1');
  await own.choose('More actions', 'Delegate');
  await own.dialog.getByLabel('Find a person').fill('dep');
  await expect(own.dialog.getByRole('radio')).toHaveCount(1);
  await own.dialog.getByRole('radio', { name: 'Deputy' }).check();
  await own.dialog.getByLabel('Note').fill('You know this supplier');
  await own.button('Delegate').click();
  await expect(own.page.getByText('Delegated to Deputy: Paper mill R-1')).toBeVisible();

  const inbox = await office.open(deputy);
  await inbox.row('for First approver').getByRole('link').click();
  await expect(inbox.item).toContainText('First approver has delegated this to you');
  await expect(inbox.section('What has happened')).toContainText('You know this supplier');
  await inbox.button('Approve').click();

  await own.view('Done').click();
  await own.row('R-1').getByRole('link').click();
  await expect(own.item.getByRole('alert')).toContainText('Deputy, for First approver, completed this task');
});

test('a substitute is told for whom they stand in', async ({ office }) => {
  await office.begin('R-1');
  const deputy = await office.site.person('deputy');
  const absence = { from: '2000-01-01T00:00:00Z', until: new Date(Date.now() + 86_400_000), substitute: 'deputy' };
  await office.first.call('setOwnAbsence', { body: absence });

  const inbox = await office.openTask(deputy, 'R-1');
  await expect(inbox.item).toContainText('You are standing in for First approver');
  await inbox.button('Approve').click();
  expect(await office.resultOf('R-1')).toMatchObject({ decision: 'approve' });
});

test('an operator schedules and reassigns what is not theirs to decide', async ({ office }) => {
  await office.begin('R-1');
  const inbox = await office.open(await office.site.person('operator', { roles: ['operator'] }), '/inbox?view=all');
  await inbox.row('R-1').getByRole('link').click();
  await expect(inbox.item.getByRole('alert')).toContainText('not yours to decide');

  await inbox.choose('More actions', 'Priority and dates');
  await inbox.dialog.getByLabel('Priority', { exact: true }).selectOption('90');
  await inbox.dialog.getByLabel('Due').fill('2020-07-01T09:30');
  await inbox.button('Save').click();
  await expect(inbox.row('R-1')).toContainText(/Urgent.*Was due/);

  await inbox.choose('More actions', 'Reassign');
  await inbox.dialog.getByRole('radio', { name: 'Second approver' }).check();
  await inbox.button('Reassign').click();
  await expect(inbox.row('R-1')).toContainText('with Second approver');
  const { items } = await office.second.call('searchInbox', { body: { view: 'mine' } });
  expect(items).toMatchObject([{ priority: 90, dueAt: '2020-07-01T08:30:00.000Z' }]);
});
