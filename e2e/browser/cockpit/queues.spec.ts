import { oneJob, oneMessage } from '../../sdk/diagrams.ts';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test } from '../support/index.ts';

test('an operator pauses and limits a job type, and delivers a message that nearly matched', async ({ site }) => {
  const { client } = site;
  await client.deploy([oneJob('mail'), oneMessage('paid')]);
  for (const workflowId of ['a', 'b', 'c']) await client.start({ workflowType: 'mail', workflowId });
  await client.start({ workflowType: 'paid', workflowId: 'order-42', input: { key: '42' } });
  const poll = async () => (await client.activateJobs({ types: ['mail'], worker: MARKUP, max: 9, lease: '1h' })).jobs;

  const page = await site.open(await site.person('operator', { roles: ['operator'] }), '/cockpit/queues');
  const dialog = page.getByRole('dialog');
  const mail = page.getByRole('table', { name: 'Job types' }).getByRole('row', { name: /^mail/ });
  const choose = async (item: string) => {
    await mail.getByRole('button', { name: 'Actions for mail' }).click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  const confirm = async (action: string, reason = 'As planned') => {
    await dialog.getByLabel('Reason').fill(reason);
    await dialog.getByRole('button', { name: action, exact: true }).click();
    await expect(dialog).toBeHidden();
  };
  await expect(mail).toContainText('No worker');

  await choose('Pause…');
  await expect(dialog).toContainText('3 jobs are waiting, and none is under way.');
  await confirm('Pause', MARKUP);
  await expect(mail).toContainText(`Paused“${MARKUP}”`);
  expect(await poll()).toEqual([]);

  await choose('Set limits…');
  await dialog.getByLabel('Most jobs under way at once').fill('two');
  await expect(dialog).toContainText('Give a whole number');
  await dialog.getByLabel('Most jobs under way at once').fill('2');
  await confirm('Set limits');
  await expect(mail).toContainText('2 at once');
  await expect(page.getByRole('table', { name: 'Workers' })).toContainText(MARKUP);
  await choose('Resume…');
  await confirm('Resume');
  expect(await poll()).toHaveLength(2);
  await client.start({ workflowType: 'mail' });
  await expect(mail).toContainText('At its limit');
  await expectAccessible(page);
  const { items } = await client.searchAudit({ action: 'queue' });
  expect(items.map(({ action }) => action)).toEqual(['queue.resume', 'queue.limit', 'queue.pause']);

  await page.getByRole('link', { name: 'Unmatched messages' }).click();
  await expect(page.getByText('No message is unmatched')).toBeVisible();
  await client.publish({ name: 'paid', correlationKey: '042', variables: { total: 40 } });
  await client.publish({ name: MARKUP });
  await expect(page.getByRole('row', { name: /^“paid”/ })).toContainText('order-42 waits for the key “42”');
  await page.getByRole('button', { name: `Dismiss… “${MARKUP}”` }).click();
  await confirm('Dismiss');
  await expect(page.getByRole('row')).toHaveCount(2);

  await page.getByLabel('Correlation key').fill('042');
  await page.getByRole('button', { name: 'Find' }).click();
  await page.getByRole('link', { name: '“paid”' }).click();
  await page.reload();
  await expect(dialog).toContainText('Total40');
  await page.keyboard.press('Escape');
  await expect(page.getByLabel('Correlation key')).toHaveValue('042');

  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole('button', { name: 'Deliver…' }).click();
  await expect(dialog.getByRole('radio', { name: 'order-42' })).toBeChecked();
  await expectAccessible(page);
  await expectNoOverflow(page);
  await confirm('Deliver');
  await expect(page.getByText('No unmatched message has that name and key')).toBeVisible();
  expect(await client.get('order-42')).toMatchObject({ status: 'completed', variables: { total: 40 } });
});
