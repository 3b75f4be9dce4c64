import { expect, expectAccessible, test } from '../support/index.ts';
import { Drawing } from './drawing.ts';
import { saveState } from './support.ts';

test('an analyst deploys an example with an edit typed just before, and follows an instance to its task', async ({
  site,
}) => {
  const analyst = await site.person('analyst', { roles: ['analyst'] });
  const page = await site.open(analyst, '/');
  const dialog = page.getByRole('dialog');
  const deploy = page.getByRole('main').getByRole('button', { name: 'Deploy' });
  const deployedDiagram = async (): Promise<string> => {
    const definitions = [{ kind: 'process', id: 'expense-approval' }];
    return (await analyst.call('readDeployedFiles', { body: { definitions } })).files[0].content;
  };

  await expect(page.getByText('No projects yet')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Expense claim/ }).click();
  const drawing = await Drawing.on(page);

  await test.step('the diagram takes its forms and its decision along', async () => {
    await deploy.click();
    const files = dialog.getByRole('list', { name: 'Files to deploy' }).getByRole('listitem');
    await expect(files).toHaveText([/approval\.bpmnNew/, /claim\.formNew/, /policy\.dmnNew/, /review\.formNew/]);
    await dialog.getByRole('button', { name: 'Deploy', exact: true }).click();
    await expect(dialog).toContainText('expense-policy version 1');
    await page.keyboard.press('Escape');
  });

  await test.step('a label that is still being typed is previewed and deployed', async () => {
    await drawing.select('review-claim');
    await page.keyboard.press('e');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('Check the receipt');
    await deploy.click();
    await expect(dialog).toContainText('name Review the claim → Check the receipt');
    await expect(dialog).toContainText('expense-approval.bpmnChanges version 1');
    await expectAccessible(page);
  });

  await test.step('a deployment made meanwhile is not replaced unseen', async () => {
    const content = (await deployedDiagram()).replace('name="Expense claim"', 'name="Meanwhile"');
    await site.client.deploy([{ name: 'other.bpmn', content }]);
    await dialog.getByRole('button', { name: 'Deploy', exact: true }).click();
    await expect(dialog.getByRole('alert')).toContainText(
      'Version 2 of the process "expense-approval" was deployed meanwhile',
    );
    await expect(dialog).toContainText('name Meanwhile → Expense claim');
    await dialog.getByRole('button', { name: 'Deploy', exact: true }).click();
    await expect(dialog).toContainText('expense-approval version 3');
    expect(await deployedDiagram()).toContain('name="Check the receipt"');
    await expect(saveState(page)).toHaveText('Saved');
  });

  await test.step('an instance starts from the start form, and leads to its task', async () => {
    await dialog.getByRole('button', { name: 'Start an instance' }).click();
    await dialog.getByLabel('What was it for?').fill('Dinner with a customer');
    await dialog.getByLabel('Amount').fill('180');
    await dialog.getByLabel('Category').selectOption({ label: 'Entertainment' });
    await dialog.getByLabel('receipt').check();
    await dialog.getByRole('button', { name: 'Start', exact: true }).click();
    const instance = page.getByRole('region', { name: 'Instance' });
    await expect(instance).toContainText('It waits for managers. The four-eyes rule bars you from it');
    await expect(page.locator('.djs-element[data-element-id="review-claim"]')).toHaveClass(/tone-accent/);
    await expectAccessible(page);

    const manager = await site.person('manager', { roles: ['analyst', 'approver'], groups: ['managers'] });
    const theirs = await site.open(manager, page.url().slice(site.url('').length));
    await theirs.getByRole('link', { name: 'Open the task in the inbox' }).click();
    await theirs.getByRole('button', { name: 'Approve' }).click();
    await expect(instance).toContainText(/Now.*Pay the claim.*Done.*Check the receipt/);
  });
});
