import type { Locator, Page } from '@playwright/test';
import { expect, expectAccessible, test } from '../support/index.ts';
import { Drawing } from './drawing.ts';
import { exampleFiles, openProject, saveNow } from './support.ts';

const FILES = exampleFiles('expense-approval');

const rowOf = (page: Page, name: string): Locator =>
  page.getByRole('list', { name: 'Variables' }).getByRole('button', { name: new RegExp(`^${name} `) });

test('an analyst writes a condition with help, and tries it on sample data', async ({ site }) => {
  const { page, saved } = await openProject(site, FILES, { search: '?element=is-approved-to-to-be-paid' });
  const condition = page.getByRole('textbox', { name: 'Take this path if' });
  const suggestions = page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option');
  await expect(condition).toHaveAccessibleDescription(/Gives false No sample for approved\./);

  await condition.fill('');
  await condition.pressSequentially('pol');
  await expect(suggestions).toHaveText([/^policy/]);
  // An Enter right behind a key takes the suggestion too.
  await page.keyboard.type('i\n.r');
  await expect(suggestions).toHaveText(['reason text', /^reviewers/, 'route text']);
  await expectAccessible(page);
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await page.keyboard.type(' == "pay"');
  await expect(condition).toHaveAccessibleDescription(/Write = instead\./);
  await expect(condition).toHaveAttribute('aria-invalid', 'true');
  await expect(condition.locator('.feel-fault')).toHaveText('=');

  await condition.fill('policy.route = "pay" and ');
  await condition.pressSequentially('starts w');
  await expect(suggestions).toHaveText(['starts with(string, match)']);
  await page.keyboard.press('Enter');
  await page.keyboard.type('millrace.startedBy, "ana"');
  await expect(condition).toHaveText('policy.route = "pay" and starts with(millrace.startedBy, "ana")');
  await expect(condition).toHaveAccessibleDescription(/No sample for policy\./);

  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  const sample = page.getByRole('dialog', { name: 'Sample data' });
  const start = sample.getByRole('region', { name: 'At the start' });
  await expect(sample.getByRole('region', { name: 'Later' }).getByRole('checkbox', { name: 'Approved' })).toBeChecked();
  await start.getByRole('textbox', { name: 'Amount' }).fill('20');
  await start.getByRole('textbox', { name: 'Category' }).fill('travel');
  await expectAccessible(page);
  await sample.getByRole('button', { name: 'Save' }).click();
  // The route comes from the project's own decision table.
  await expect(condition).toHaveAccessibleDescription('Gives true');

  await saveNow(page);
  expect(await saved('expense-approval.bpmn')).toContain('starts with(millrace.startedBy, "ana")');
});

test('an analyst follows a variable, renames it everywhere, and takes that back', async ({ site }) => {
  const files = {
    ...FILES,
    'expense-approval.bpmn': FILES['expense-approval.bpmn']?.replace('=approved', '=aproved') ?? '',
  };
  const { page, saved, analyst, projectId } = await openProject(site, files, { search: '?panel=variables' });
  await analyst.call('saveProjectSample', {
    id: projectId,
    body: { processId: 'expense-approval', variables: { amount: 400 } },
  });
  const drawing = await Drawing.on(page);

  await expect(rowOf(page, 'aproved')).toContainText('Never written');
  await rowOf(page, 'aproved').click();
  await expect(page.getByText('Did you mean approved?')).toBeVisible();

  await rowOf(page, 'amount').click();
  await expect(page.getByText('With the sample data: 400')).toBeVisible();
  await expect(drawing.element('claim-submitted')).toHaveClass(/tone-success/);
  await expect(drawing.element('apply-policy')).toHaveClass(/tone-accent/);
  await expect(drawing.element('is-approved-to-to-be-paid')).not.toHaveClass(/tone-/);
  await page
    .getByRole('list', { name: 'Read' })
    .getByRole('button', { name: /^Review the claim Priority/ })
    .click();
  expect(await drawing.selectedId()).toBe('review-claim');
  await expectAccessible(page);

  await page.getByRole('complementary').getByRole('button', { name: 'Rename', exact: true }).click();
  const dialog = page.getByRole('dialog', { name: 'Rename amount' });
  await expect(dialog.getByLabel('New name')).toBeFocused();
  await page.keyboard.type('purpose');
  await expect(dialog.getByRole('alert')).toHaveText(/There is already a variable “purpose”/);
  await expect(dialog.getByRole('button', { name: 'Rename' })).toBeDisabled();
  await dialog.getByLabel('New name').fill('total');
  await expect(dialog.getByRole('listitem').filter({ hasText: 'Priority' })).toContainText(
    '=if amount becomes total > 2000',
  );
  await expect(dialog.getByRole('heading', { level: 4 })).toContainText([
    /\.bpmn/,
    /\.form/,
    /\.dmn/,
    /\.yaml/,
    'Sample data',
  ]);
  await expect(dialog).toContainText(/The workers for .*“Pay the claim”.* may read or return “amount”\./);
  await expectAccessible(page);
  await page.keyboard.press('Enter');

  await expect(rowOf(page, 'total')).toHaveAttribute('aria-expanded', 'true');
  await expect(page.getByText('With the sample data: 400')).toBeVisible();
  await saveNow(page);
  expect(await saved('expense-approval.bpmn')).toContain('evidence="purpose, total, category, hasReceipt"');
  expect(await saved('expense-claim.form')).toContain('"key": "total"');
  expect(await saved('expense-policy.dmn')).toContain('assert(total, total instance of number)');
  expect(await saved('approved.yaml')).toBe(FILES['approved.yaml']?.replace('amount: 20', 'total: 20'));

  await page.getByRole('button', { name: 'Undo rename' }).click();
  await expect(rowOf(page, 'amount')).toHaveAttribute('aria-expanded', 'true');
  await expect(page.getByText('With the sample data: 400')).toBeVisible();
  await saveNow(page);
  for (const name of ['expense-claim.form', 'expense-policy.dmn', 'approved.yaml'])
    expect(await saved(name)).toBe(FILES[name]);

  // It is one step among the diagram's own.
  await page.getByRole('button', { name: 'Redo', exact: true }).click();
  await rowOf(page, 'total').click();
  await page.getByRole('button', { name: 'Edit “Priority” at “Review the claim”' }).click();
  await expect(page.getByRole('textbox', { name: 'Priority' })).toBeFocused();
  await expect(page.getByRole('textbox', { name: 'Priority' })).toHaveText('if total > 2000 then 75 else 50');
});
