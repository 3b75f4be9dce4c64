import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test } from '../support/index.ts';

const FILES = ['expense-approval.bpmn', 'expense-policy.dmn', 'expense-claim.form', 'expense-review.form'].map((name) =>
  fileURLToPath(new URL(`../../../processes/expense-approval/${name}`, import.meta.url)),
);

test('a viewer finds out why a claim was reviewed, and why it was refused', async ({ site }) => {
  const { client } = site;
  await client.deploy(FILES);
  const input = { employee: 'employee-1', purpose: `Dinner ${MARKUP}`, amount: 80, category: 'entertainment' };
  const { executionId } = await client.start({
    workflowType: 'expense-approval',
    workflowId: 'claim-1',
    input: { ...input, hasReceipt: true },
  });
  const manager = await site.person('manager', { roles: ['approver'], groups: ['managers'], name: 'Manager' });
  const page = await site.open(await site.person('viewer', { roles: ['viewer'] }), `/cockpit/instances/${executionId}`);
  const panel = (name: string) => page.getByRole('region', { name });
  const [why, timeline] = [panel('Why this path?'), panel('Timeline')];

  await expect(page.getByRole('heading', { level: 1 })).toHaveText(input.purpose);
  await expect(panel('Waiting for')).toContainText(/Review the claim.*Waits for managers/);
  await expect(page.getByRole('button', { name: /^(Mend|Fire now)$/ })).toHaveCount(0);
  await expect(page.locator('[data-element-id="which-route-to-review-claim"]')).toHaveClass(/mark-done/);
  await expect(page.locator('[data-element-id="which-route-to-to-be-paid"]')).not.toHaveClass(/mark-done/);

  // The amount is changed afterwards, which must not change the explanation.
  await client.modify('claim-1', { variables: { amount: 95 }, reason: `With the tip ${MARKUP}` });
  await expect(timeline).toContainText('amount was set to 95');
  await expect(timeline).toContainText(`With the tip ${MARKUP}`);

  await page.getByRole('button', { name: 'Why? The path at “Which route?”' }).click();
  const branch = (text: string) => why.getByRole('listitem').getByRole('listitem').filter({ hasText: text });
  await expect(branch('policy.route = "pay"')).toContainText(
    /Not taken.*to “Pay the claim”.*not true.*policy\.route was "review"/,
  );
  await expect(branch('to “Review the claim”')).toContainText(/^Taken.*The default flow: no condition was true/);
  await expectAccessible(page);

  await why.getByRole('link', { name: 'Decided in “Apply the policy”' }).first().click();
  await expect(why).toContainText(/Amount80.*Category"entertainment".*Rule 4 matched/);
  await expect(why).toContainText('amount was 80Given at the start');
  await why.getByRole('link', { name: 'amount', exact: true }).click();
  await expect(panel('Variables').getByRole('listitem')).toHaveText([/^80Given at the start/, /^95Set by an operator/]);
  await page.reload();
  await expect(panel('Variables').getByRole('heading')).toHaveText('History of amount');

  await page.getByRole('button', { name: 'Only “Apply the policy”' }).click();
  const [task] = (await client.searchTasks({ workflowId: 'claim-1' })).items;
  const decision = { revision: task?.revision, variables: { approved: false, reason: 'No guests are named' } };
  await manager.call('completeTask', { id: task?.key, body: decision });
  await page.getByRole('button', { name: 'Why? The path at “Approved?”' }).click();
  await expect(branch('approved = true')).toContainText('approved was falseEntered in “Review the claim” (Manager)');

  // As it was when it began, and one event later.
  await page.getByRole('button', { name: 'Only “Approved?”' }).click();
  await page.getByRole('link', { name: 'Variables', exact: true }).click();
  const variable = (name: string) =>
    panel('Variables')
      .getByRole('listitem')
      .filter({ has: page.getByRole('link', { name, exact: true }) });
  await expect(variable('amount')).toContainText('amount95');
  await page.getByRole('slider').press('Home');
  await expect(variable('amount')).toContainText('amount80');
  await expect(variable('approved')).toHaveCount(0);
  await expect(page.locator('.djs-element.mark-done')).toHaveCount(0);
  await page.getByRole('button', { name: 'Next event' }).click();
  await expect(page).toHaveURL(/event=2/);
  await timeline.getByRole('link', { name: 'Manager completed “Review the claim”' }).click();
  await expect(page.locator('[data-element-id="review-claim"]')).toHaveClass(/mark-active/);
  await page.getByRole('button', { name: 'Back to now' }).click();
  await expect(page.locator('[data-element-id="explain-refusal"]')).toHaveClass(/mark-active/);

  await timeline.getByRole('link', { name: 'Started on version 1' }).press('j');
  await expect(timeline.getByRole('link', { name: 'employee was set' })).toBeFocused();

  const { events } = await client.instance(executionId);
  await timeline.getByLabel('Show', { exact: true }).selectOption('Every event');
  await expect(timeline.getByRole('listitem')).toHaveCount(events);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export history' }).click(),
  ]);
  const [heading = ''] = (await readFile(await download.path(), 'utf8')).split('\n');
  expect(JSON.parse(heading)).toMatchObject({ workflowId: 'claim-1', lastEvent: events });

  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoOverflow(page);
  await expectAccessible(page);
});
