import { expect, expectAccessible, expectNoOverflow, test, type Site } from '../support/index.ts';
import { FIRST_LOAN, SECOND_LOAN } from './loans.ts';

/** Three wait for documents, one is being reviewed, and one is at the step that the second version drops. */
async function applyForLoans({ client }: Site): Promise<string> {
  await client.deploy([FIRST_LOAN]);
  for (const workflowId of ['waiting-1', 'waiting-2', 'waiting-3', 'in-review', 'on-the-phone'])
    await client.start({ workflowType: 'loan', workflowId, input: { key: workflowId, amount: 9000 } });
  const reviewOf = async (workflowId: string): Promise<string> => {
    await client.signal(workflowId, { name: 'documents' });
    return (await client.searchTasks({ workflowId })).items[0].key;
  };
  await client.completeTask(await reviewOf('on-the-phone'), { variables: { approved: true } });
  await client.deploy([SECOND_LOAN]);
  return reviewOf('in-review');
}

test('loans move to a new version by an edited mapping, but for one that cannot', async ({ site }) => {
  const approver = await site.person('approver-1');
  const first = await site.person('operator-1', { roles: ['operator'] });
  const second = await site.person('operator-2', { roles: ['operator'] });
  const taskKey = await applyForLoans(site);
  const onVersion = async (version: number) =>
    (await site.client.search({ filter: `version = ${version}` })).items.map(({ workflowId }) => workflowId).sort();
  const inbox = await site.open(approver, `/inbox/${taskKey}`);
  await expect(inbox.getByRole('article')).toContainText('Review the application');

  const page = await site.open(first, '/cockpit/migrate');
  await page.getByRole('link', { name: 'Loan' }).click();
  const dryRun = page.getByRole('region', { name: 'Dry run' });
  const verdict = dryRun.getByRole('status').first();
  const older = page.getByRole('figure', { name: 'From version 1' });
  const newer = page.getByRole('figure', { name: 'To version 2' });
  await expect(verdict).toHaveText('3 can move, and 2 cannot.');
  // The review stops two: one is at it, and one goes on under its approval.
  await expect(older.getByTitle('2 cannot move')).toBeVisible();

  await test.step('the mapping is edited on the diagrams, and kept in the address', async () => {
    await older.locator('[data-element-id="review"]').click();
    await newer.locator('[data-element-id="assess"]').click();
    await expect(verdict).toHaveText('4 can move, and 1 cannot.');
    await page.reload();
    await expect(page.getByLabel('“Review the application” goes to')).toHaveValue('assess');
    await expect(dryRun.getByRole('row').nth(1)).toHaveText(
      /on-the-phone.*Cannot move.*It is at "Phone the applicant", and version 2 has no counterpart to it/,
    );
    await expect(newer.getByText('mapped')).toBeVisible();
    await expectAccessible(page);
  });

  await test.step('a filter can only narrow the selection, and one instance moves at once', async () => {
    const filter = page.getByLabel('Only those that match');
    await filter.fill('parked = true OR parked = true) OR (parked = false');
    await filter.press('Enter');
    await expect(dryRun).toContainText('The filter has a mistake');
    await expect(dryRun.getByRole('button', { name: 'Migrate' })).toBeDisabled();
    await filter.fill("workflowId = 'waiting-3'");
    await filter.press('Enter');
    await expect(verdict).toHaveText('The instance can move.');
    await dryRun.getByRole('button', { name: 'Migrate' }).click();
    await page.getByRole('dialog').getByLabel('Reason').fill('One first');
    await page.getByRole('dialog').getByRole('button', { name: 'Migrate' }).click();
    await expect(page).toHaveURL(/\/cockpit\/instances\/\d+/);
    expect(await onVersion(2)).toEqual(['waiting-3']);
    await page.goBack();
    await filter.fill('');
    await filter.press('Enter');
    await expect(verdict).toHaveText('3 can move, and 1 cannot.');
  });

  await test.step('the others move once a second person approves', async () => {
    await page.setViewportSize({ width: 390, height: 844 });
    await expectNoOverflow(page);
    await dryRun.getByRole('button', { name: 'Migrate' }).click();
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText('review → assess');
    await expect(dialog).toContainText('It would not work on 1 of the 4 tried.');
    await dialog.getByLabel('Reason').fill('Every loan is checked for fraud');
    await dialog.getByRole('button', { name: 'Ask for approval' }).click();
    await expect(page).toHaveURL(/\/cockpit\/operations\//);
    await second.call('approveOperation', { id: page.url().split('/').at(-1) });
    await expect(page.getByText('3 of 4 done, 1 left alone')).toBeVisible();
    await expect(page.getByRole('row', { name: /on-the-phone/ })).toContainText('has no counterpart');
    expect(await onVersion(1)).toEqual(['on-the-phone']);
  });

  await test.step('the approver who had the review open is told', async () => {
    await expect(inbox.getByText('This has changed since you last saw it')).toBeVisible();
    await expect(inbox.getByText('The process was updated while “Assess the risk” was open')).toBeVisible();
    await expect(inbox.getByText('“Review the application” went to')).toBeVisible();
  });
});
