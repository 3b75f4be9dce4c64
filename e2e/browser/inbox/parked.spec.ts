import { expect } from '../support/index.ts';
import { test } from './office.ts';

test('a failed refund is corrected and retried from the inbox', async ({ office }) => {
  const inbox = await office.open(office.first, '/inbox?view=parked');
  await office.parkRefund('R-1');
  await inbox.row('R-1').getByRole('link').click();
  await expect(inbox.item).toContainText('“Refund payment” failed 3 times');
  await expect(inbox.section('What was tried')).toContainText(/The bank did not answer in time\s*Attempts 1 to 3/);
  await expect(inbox.section('What has taken effect')).toContainText('Refund payment: in doubt');

  await inbox.item.getByRole('radio', { name: 'Correct and retry' }).check();
  await inbox.button('Correct and retry').click();
  for (const missing of ['Change a value', 'Say what you have found out', 'Say why']) {
    await expect(inbox.item.getByText(missing)).toBeVisible();
  }
  await inbox.field('IBAN').fill('DE89 3704 0044');
  await inbox.item.getByRole('radio', { name: 'No, I have checked' }).check();
  await inbox.field('Reason').fill('The customer has a new account');
  await inbox.page.reload();
  await expect(inbox.item.getByRole('table', { name: 'What changed' })).toContainText(
    /DE02 1203 0000\s*DE89 3704 0044/,
  );
  await inbox.button('Correct and retry').click();
  await expect(inbox.page.getByText('Nothing is parked')).toBeVisible();

  const { key, leaseToken, variables } = await office.takeJob('refund-payment');
  expect(variables).toMatchObject({ iban: 'DE89 3704 0044', amount: 400 });
  await office.site.client.completeJob(key, { leaseToken });
  await office.resultOf('R-1');
  expect(JSON.stringify(await office.site.client.history('R-1'))).toContain('The customer has a new account');
});

test('a failed refund is marked as done, or sent down its error path', async ({ office }) => {
  const key = await office.parkRefund('R-1');
  await office.parkRefund('R-2');
  const effectOf = async (workflowId: string) =>
    (await office.site.client.searchEffects({ workflowId })).items[0]?.state;
  const [inbox, other] = [
    await office.open(office.first, `/inbox/${key}`),
    await office.open(office.second, `/inbox/${key}`),
  ];
  await expect(other.title).toHaveText('Paper mill R-1');

  await inbox.item.getByRole('radio', { name: 'Mark as done' }).check();
  await inbox.field('Reason').fill('It is on the bank statement');
  await inbox.button('Mark as done').click();
  await office.resultOf('R-1');
  expect(await effectOf('R-1')).toBe('applied');
  await expect(other.item.getByRole('alert')).toContainText('Someone has dealt with it');

  await expect(inbox.title).toHaveText('Paper mill R-2');
  await expect(inbox.item).toContainText('Next comes “Send a voucher”.');
  await inbox.item.getByRole('radio', { name: 'Take the path “Account closed”' }).check();
  await inbox.item.getByRole('radio', { name: 'I do not know' }).check();
  await inbox.field('Reason').fill('The bank cannot tell yet');
  await inbox.button('Take the path “Account closed”').click();
  await inbox.button('Go on with “My groups”').click();
  await expect(inbox.rows).toHaveText([/Send a voucher/]);
  expect(await effectOf('R-2')).toBe('unknown');
});
