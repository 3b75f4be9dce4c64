import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatReport, runScenarioFiles } from '@millrace/testing/node';
import type { Locator } from '@playwright/test';
import { unzipSync } from 'fflate';
import { expect, test } from '../support/index.ts';
import { Drawing } from './drawing.ts';
import { addField, fillTable } from './editing.ts';

test('an analyst gets from an empty canvas to a finished task in the inbox', async ({ site }, testInfo) => {
  const analyst = await site.person('analyst', { roles: ['analyst', 'approver'], groups: ['finance'] });
  const page = await site.open(analyst, '/modeller');
  const dialog = page.getByRole('dialog');
  const properties = page.getByRole('tabpanel', { name: 'Properties' });
  const run = page.getByRole('region', { name: 'Try it' });
  const story = page.getByRole('log', { name: 'What happened' });
  const press = (within: Locator, name: string | RegExp): Promise<void> =>
    within.getByRole('button', { name, exact: true }).click();
  const field = (name: string): Locator =>
    properties.getByLabel(name, { exact: true }).and(properties.locator(':not([role=listbox])'));
  const main = page.getByRole('main');

  await press(main, 'New project');
  await dialog.getByRole('textbox', { name: 'Name' }).fill('Purchase');
  await page.keyboard.press('Enter');
  const drawing = await Drawing.on(page);

  await test.step('draws a decision, a task with a timer, and a compensation', async () => {
    const route = await drawing.append('StartEvent_1', 'Business rule task', 'Route');
    const reserve = await drawing.append(route, 'Service task', 'Reserve');
    await field('Job type').fill('reserve-budget');
    await drawing.append(await drawing.append(reserve, 'Compensation boundary event'), 'Service task', 'Release');
    const review = await drawing.append(reserve, 'User task', 'Review');
    await press(properties, 'Use a formula for Groups');
    await page.keyboard.type('route');
    await drawing.append(review, 'End event', 'Reviewed');

    const late = await drawing.append(review, 'Timer boundary event', 'Too late');
    await field('Wait for').fill('2');
    await field('Wait for: unit').selectOption('day');
    await drawing.append(late, 'Compensation end event', 'Lapsed');
  });

  await test.step('makes the decision table and the form from their tasks', async () => {
    await drawing.select('route');
    await press(properties, 'New decision table');
    await fillTable(page, {
      inputs: [{ expression: 'amount', type: 'number' }],
      outputs: [{ name: 'group', type: 'string' }],
      rules: [
        ['> 1000', '"finance"'],
        ['-', '"managers"'],
      ],
    });
    await press(main, /^Used by/);
    await Drawing.on(page);

    await drawing.select('review');
    await press(properties, 'New form');
    await addField(page, 'Text field', { label: 'Order number', key: 'orderNumber' });
    await press(main, /^Used by/);
    await Drawing.on(page);
  });

  await test.step('mends the problem that is reported', async () => {
    await drawing.showTab('Problems');
    await expect(drawing.problems()).toHaveText([/Release.*has no job type/]);
    await drawing.problems().click();
    await expect(field('Job type')).toBeFocused();
    await page.keyboard.type('release-budget');
    await drawing.showTab('Problems');
    await expect(page.getByText('No problems', { exact: true })).toBeVisible();
  });

  await test.step('tries it: the review lapses, and the reservation is undone', async () => {
    await press(main, 'Try it');
    await run.getByRole('textbox', { name: 'Amount' }).fill('2500');
    await press(run, 'Keep as sample data');
    await press(run, 'Start');
    await expect(story).toContainText('“Route” decided: financeRule 1 matched');
    await press(run, 'Complete job');
    await expect(run).toContainText('Task for finance');
    await expect(run).toContainText('Timer in 2 days');
    await press(run, 'Skip to it: Too late');
    await expect(run).toContainText('Undoes “Reserve”');
    await press(run, 'Complete job');
    await expect(page.getByRole('img', { name: 'Reserve was undone' })).toBeVisible();
  });

  const save = async (name: string): Promise<void> => {
    await expect(run).toContainText('The run has ended');
    await press(run, 'Save as scenario');
    await dialog.getByRole('textbox', { name: 'Name' }).fill(name);
    await page.keyboard.press('Enter');
    await expect(dialog).toBeHidden();
  };

  await test.step('saves that run, steps back, and saves the other path', async () => {
    await save('lapses');
    await press(story, 'Go back to step 2');
    await run.getByLabel('Order number').fill('PO-1');
    await press(run, 'Complete task');
    await save('is reviewed');
    await press(main, 'Run scenarios');
    await expect(page.getByRole('heading', { name: 'All 2 scenarios pass' })).toBeVisible();
    await expect(page.getByText('Reached 9 of 9 elements and 5 of 5 flows.')).toBeVisible();
  });

  await test.step('the exported project passes `millrace test`', async () => {
    await press(main, 'More actions');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'Export the project as a zip' }).click(),
    ]);
    const folder = testInfo.outputPath('project');
    await mkdir(folder, { recursive: true });
    const files = unzipSync(await readFile(await download.path()));
    for (const [name, bytes] of Object.entries(files)) await writeFile(join(folder, name), bytes);
    const report = await runScenarioFiles([folder]);
    expect(report, formatReport(report)).toMatchObject({ passed: 2, failed: 0 });
  });

  await test.step('deploys it, and starts it', async () => {
    await press(main, 'Deploy');
    await expect(dialog.getByRole('list', { name: 'Files to deploy' }).getByRole('listitem')).toHaveCount(3);
    await press(dialog, 'Deploy');
    await press(dialog, 'Start an instance');
    await expect(dialog.getByRole('textbox', { name: 'Amount' })).toHaveValue('2500');
    await press(dialog, 'Start');
  });

  // The one part that is no person's: a worker reserves the budget.
  const { jobs } = await site.client.activateJobs({ types: ['reserve-budget'], worker: 'ledger', wait: '20s' });
  expect(jobs).toMatchObject([{ variables: { amount: 2500, route: 'finance' } }]);
  const [{ key, leaseToken, workflowId }] = jobs;
  await site.client.completeJob(key, { leaseToken });

  await test.step('finishes its task in the inbox', async () => {
    await page.getByRole('link', { name: 'Open the task in the inbox' }).click();
    await page.getByLabel('Order number').fill('PO-2');
    await press(main, /^Complete/);
    await expect
      .poll(() => site.client.get(workflowId))
      .toMatchObject({ status: 'completed', variables: { orderNumber: 'PO-2' } });
  });
});
