import { expect } from '../support/index.ts';
import { test, type Inbox } from './office.ts';

const changesOn = ({ item }: Inbox) => item.getByRole('table', { name: 'What changed' }).locator('tbody tr');

test('a stale decision is refused, and the screen shows what changed', async ({ office }) => {
  await office.begin('R-1');
  const inbox = await office.openDeaf(office.first, 'R-1');
  await inbox.field('Remark').fill('Matches the order');
  await office.change('R-1', { amount: 4000, iban: 'FR76 3000' });

  const refusal = inbox.page.waitForResponse('**/complete');
  await inbox.button('Approve').click();
  expect((await refusal).status()).toBe(409);
  await expect(changesOn(inbox)).toHaveText([/Amount\s*400\s*4,000/, /DE02 1203 0000\s*FR76 3000/]);
  await expect(inbox.button('Approve')).toBeDisabled();

  await inbox.button('I have seen the changes').click();
  await expect(inbox.field('Remark')).toHaveValue('Matches the order');
  await inbox.button('Reject').click();
  expect(await office.resultOf('R-1')).toMatchObject({ decision: 'reject', remark: 'Matches the order', amount: 4000 });
});

test('a change that arrives live holds back every way to decide, also after a reload', async ({ office }) => {
  await office.begin('R-1');
  const inbox = await office.openTask(office.first, 'R-1');
  const revisionsSent: number[] = [];
  inbox.page.on('request', (request) => {
    if (request.url().endsWith('/complete')) revisionsSent.push(request.postDataJSON().revision);
  });
  await inbox.field('Remark').fill('Matches the order');
  await expect(inbox.item.getByText('Draft saved')).toBeVisible();

  await office.change('R-1', { amount: 900 });
  await expect(changesOn(inbox)).toHaveText([/Amount\s*400\s*900/]);
  await inbox.title.focus();
  await inbox.page.keyboard.type('d1');
  await office.change('R-1', { amount: 950 });
  await expect(changesOn(inbox)).toHaveText([/Amount\s*400\s*950/]);
  await inbox.page.reload();
  await expect(changesOn(inbox)).toHaveText([/Amount\s*400\s*950/]);
  await expect(inbox.button('Approve')).toBeDisabled();

  await inbox.button('I have seen the changes').click();
  await inbox.button('Approve').click();
  expect(await office.resultOf('R-1')).toMatchObject({ decision: 'approve', amount: 950 });
  expect(revisionsSent).toEqual([3]);
});

test('four eyes: whoever approved cannot countersign, not even as a substitute', async ({ office }) => {
  const { first, second } = office;
  const absence = {
    from: '2000-01-01T00:00:00Z',
    until: new Date(Date.now() + 86_400_000),
    substitute: first.username,
  };
  await second.call('setOwnAbsence', { body: absence });
  await office.begin('R-1', {}, 'large-invoice');
  const own = await office.openTask(first, 'R-1');
  await own.button('Approve').click();
  await expect(own.page.getByText('Approve: Paper mill R-1')).toBeVisible();

  await own.page.goto(office.site.url(`/inbox/${await office.taskOf('R-1')}?view=groups`));
  await expect(own.page.getByText('This is not in your inbox')).toBeVisible();
  await expect(own.page.getByText('Nothing is waiting for your groups')).toBeVisible();

  const other = await office.openTask(second, 'R-1');
  await expect(other.section('What has happened')).toContainText('First approver completed “Approve the invoice”');
  await other.choose('More actions', 'Delegate');
  await expect(other.dialog).toContainText('There is nobody to delegate to');
  await other.button('Cancel').click();
  await other.button('Approve').click();
  expect(await office.resultOf('R-1')).toMatchObject({ decision: 'approve' });
});

test('an approval that is asked for again says why', async ({ office }) => {
  await office.begin('R-1', {}, 'paid-invoice');
  await office.approve(office.first, 'R-1');
  await office.change('R-1', { amount: 4000 });

  const inbox = await office.openTask(office.first, 'R-1');
  await expect(inbox.item).toContainText('It was decided before, but what that decision rested on has changed since.');
  await expect(inbox.section('Summary')).toContainText('4,000');
});
