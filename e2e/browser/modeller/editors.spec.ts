import { expect, expectAccessible, expectNoOverflow, MARKUP, PHONE, test } from '../support/index.ts';
import { addField, cellAt, decisionEditor, fieldSetting, fillTable, formEditor, setCell, trial } from './editing.ts';
import { exampleFiles, openFile, openProject, saveNow, type Files } from './support.ts';

/** The libraries' own markup. */
const THEIRS = { exclude: ['.form-design > *', '.decision-canvas > *'] };

const decisions = (namespace: string, logic: string) =>
  `<definitions xmlns="${namespace}" id="d" name="d" namespace="urn:d"><decision id="fee" name="Fee">${logic}</decision></definitions>`;
const literal = (text: string) => `<literalExpression><text>${text}</text></literalExpression>`;

test('an analyst changes a form, previews it, and mends one that cannot be shown', async ({ site }) => {
  const files: Files = { ...exampleFiles('expense-approval'), 'broken.form': '{ "id": "broken", "type": "default", ' };
  const { page, saved } = await openProject(site, files, { file: 'expense-claim.form' });
  const editor = formEditor(page);
  const problems = page.getByRole('region', { name: 'Problems' });
  const keys = async () =>
    (JSON.parse((await saved('expense-claim.form')) ?? '') as { components: { key: string }[] }).components.map(
      ({ key }) => key,
    );

  await test.step('undoing everything leaves the very text that was opened', async () => {
    await editor.getByRole('button', { name: 'Separator', exact: true }).press('Enter');
    await expect(editor.locator('.fjs-element[data-field-type=separator]')).toHaveCount(1);
    await saveNow(page);
    await page.getByRole('button', { name: 'Undo' }).click();
    await saveNow(page);
    await expect.poll(() => saved('expense-claim.form')).toBe(files['expense-claim.form']);
    await expect(editor.locator('.fjs-powered-by')).toBeVisible();
  });

  await test.step('a field is added, and moved by keyboard', async () => {
    await editor.locator('.fjs-element[data-id=hasReceipt-field]').press('Enter');
    await addField(page, 'Number', { label: `Days ${MARKUP}`, key: 'days' });
    await editor.locator('.fjs-editor-selected').press('Alt+ArrowUp');
    await expect
      .poll(async () => (await keys()).slice(0, 5))
      .toEqual(['purpose', 'amount', 'category', 'days', 'hasReceipt']);
  });

  await test.step('a problem leads to its field', async () => {
    const pattern = async () => fieldSetting(page, 'Custom regular expression', 'Validation');
    await editor.locator('.fjs-element[data-id=purpose-field]').press('Enter');
    await (await pattern()).fill('(');
    await editor.locator('.fjs-element[data-id=amount-field]').press('Enter');
    await problems.getByRole('button', { name: /regular expression/ }).click();
    await expect(editor.locator('.fjs-editor-selected')).toContainText('What was it for?');
    await expectAccessible(page, THEIRS);
    await (await pattern()).fill('^Trip');
  });

  await test.step('the preview has what was typed a moment ago', async () => {
    await page.getByText('Preview', { exact: true }).click();
    const form = page.getByRole('form', { name: 'Preview' });
    await form.getByLabel('What was it for?').fill('Lunch');
    await form.getByLabel('Amount').fill('12');
    await form.getByLabel('Category').selectOption('Meals');
    await form.getByLabel(`Days ${MARKUP}`).fill('3');
    await page.getByRole('button', { name: 'Check the answers' }).click();
    await expect(form.getByLabel('What was it for?')).toHaveAttribute('aria-invalid', 'true');
    await form.getByLabel('What was it for?').fill('Trip to Leeds');
    await page.getByRole('button', { name: 'Check the answers' }).click();
    await expect(page.getByRole('status', { name: 'What the process gets' })).toContainText('Trip to Leeds');
    await expectAccessible(page, THEIRS);
    await page.getByRole('button', { name: 'Used by Claim submitted' }).click();
    await expect(page).toHaveURL(/element=claim-submitted/);
  });

  await test.step('a file that is no form is mended as text', async () => {
    await openFile(page, 'broken.form');
    await expect(page.getByRole('note')).toContainText('It is not valid JSON');
    await page.getByRole('textbox', { name: 'Text of broken.form' }).fill('{ "type": "default", "components": [] }');
    await page.getByRole('button', { name: 'Open in the editor' }).click();
    await addField(page, 'Checkbox', { label: 'Agreed', key: 'agreed' });
    await expect.poll(() => saved('broken.form')).toContain('"agreed"');
    expect(JSON.parse((await saved('broken.form')) ?? '')).not.toHaveProperty('id');
  });
});

test('an analyst fills in a table and tries it, and no version of DMN is damaged', async ({ site }) => {
  const box = (name: string, text: string) => `<${name}>${literal(text)}</${name}>`;
  const files = {
    'old.dmn': decisions('http://www.omg.org/spec/DMN/20151101/dmn.xsd', literal('total * 2')),
    'boxed.dmn': decisions(
      'https://www.omg.org/spec/DMN/20211108/MODEL/',
      `<conditional>${box('if', 'total > 5')}${box('then', '"high"')}${box('else', '"low"')}</conditional>`,
    ).replace('"fee"', '"level"'),
  };
  const { page, saved } = await openProject(site, files, { file: 'old.dmn' });
  const result = trial(page).getByRole('status', { name: 'Result' });

  await test.step('DMN 1.1 with no layout opens, and is written only when it is edited', async () => {
    await expect(page.getByRole('note')).toContainText('DMN 1.1');
    await trial(page).getByLabel('total').fill('21');
    await expect(result).toHaveText('42');
    await page.getByText('Requirements diagram').click();
    await expect(decisionEditor(page).locator('.djs-shape[data-element-id=fee]')).toBeVisible();
    await expect(decisionEditor(page).locator('.bjs-powered-by')).toBeVisible();
    await saveNow(page);
    expect(await saved('old.dmn')).toBe(files['old.dmn']);
    await decisionEditor(page).locator('.djs-shape[data-element-id=fee]').dblclick();
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('Fees');
    await saveNow(page);
    await expect.poll(() => saved('old.dmn')).toContain('name="Fees"');
    await page.getByRole('radiogroup', { name: 'View' }).getByText('Fees').click();
    await decisionEditor(page).locator('.cm-content').fill('total * 3');
    await expect(result).toHaveText('63');
    await expect.poll(() => saved('old.dmn')).toContain('DMN/20191111/MODEL');
  });

  await test.step('what the editor would drop makes a file read-only, and it can still be tried', async () => {
    await openFile(page, 'boxed.dmn');
    await expect(page.getByRole('note')).toContainText('read-only');
    await trial(page).getByLabel('total').fill('6');
    await expect(result).toHaveText('high');
    await expect(decisionEditor(page).locator('.djs-palette')).toHaveCount(0);
  });

  await test.step('a new decision opens on its table', async () => {
    await page.getByRole('button', { name: 'New file' }).click();
    await page.getByRole('menuitem', { name: 'New decision' }).click();
    await page.getByRole('textbox', { name: 'Name' }).fill('Discount');
    await page.getByRole('button', { name: 'Create', exact: true }).click();
    await expect(decisionEditor(page)).toContainText('Hit policy');
    await fillTable(page, {
      inputs: [
        { expression: 'total', type: 'number' },
        { expression: 'isMember', type: 'boolean' },
      ],
      outputs: [{ name: 'offer', type: 'string' }],
      rules: [
        ['> 100 +', 'true', `"${MARKUP}"`],
        ['0', '-', '"nothing"'],
        ['-', '-', '"none"'],
      ],
    });
    await cellAt(page, 2, 1).click({ button: 'right' });
    await decisionEditor(page).getByText('Remove rule').click();
    await page
      .getByRole('region', { name: 'Problems' })
      .getByRole('button', { name: /Rule 1, total/ })
      .click();
    await expect(cellAt(page, 1, 1).locator('.cm-content')).toBeFocused();
    await setCell(page, 1, 1, '> 100');
  });

  await test.step('the matched rule is named, and marked on the table', async () => {
    const marks = () =>
      decisionEditor(page)
        .locator('td.rule-index')
        .evaluateAll((cells) => cells.map((cell) => getComputedStyle(cell, '::before').content.includes('✓')));
    await trial(page).getByLabel('total').fill('150');
    await trial(page).getByLabel('isMember').selectOption('Yes');
    await expect(result).toHaveText(`Rule 1 matches.${MARKUP}`);
    expect(await marks()).toEqual([true, false]);
    await trial(page).getByLabel('total').fill('50');
    await expect(result).toHaveText('Rule 2 matches.none');
    expect(await marks()).toEqual([false, true]);
    await expect(decisionEditor(page).locator('.bjs-powered-by')).toBeVisible();
    await expectAccessible(page, THEIRS);
    await page.setViewportSize(PHONE.viewport);
    await expectNoOverflow(page);
  });

  expect(await saved('boxed.dmn')).toBe(files['boxed.dmn']);
});
