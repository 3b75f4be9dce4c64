/**
 * The form editor and the decision editor, by mouse and keyboard.
 *
 *     await addField(page, 'Checkbox', { label: 'Approved', key: 'approved' });
 *     await fillTable(page, {
 *       inputs: [{ expression: 'total', type: 'number' }],
 *       outputs: [{ name: 'needsReview', type: 'boolean' }],
 *       rules: [['> 100', 'true'], ['-', 'false']],
 *     });
 */
import type { Locator, Page } from '@playwright/test';
import { expect } from '../support/index.ts';

export const formEditor = (page: Page): Locator => page.getByRole('region', { name: 'Form editor' });
export const decisionEditor = (page: Page): Locator => page.getByRole('region', { name: 'Decision editor' });
export const trial = (page: Page): Locator => page.getByRole('region', { name: 'Try the decision' });

/** Replaces the text of a field, which may be a FEEL editor. */
async function retype(field: Locator, text: string): Promise<void> {
  const { keyboard } = field.page();
  await field.click();
  await keyboard.press('ControlOrMeta+a');
  await keyboard.insertText(text);
}

/** A setting of the selected field, in a group that is opened if need be. */
export async function fieldSetting(page: Page, label: string, group = 'General'): Promise<Locator> {
  const header = formEditor(page).locator('.bio-properties-panel-group-header', { hasText: group });
  if (!(await header.getAttribute('class'))?.includes('open')) await header.click();
  return formEditor(page)
    .locator('.bio-properties-panel')
    .getByLabel(new RegExp(`^${label}`))
    .first();
}

/** `type` is as the palette has it: `Text field`, `Number`, `Checkbox`. The field goes below the selected one. */
export async function addField(page: Page, type: string, field: { label: string; key: string }): Promise<void> {
  const editor = formEditor(page);
  await expect(editor).toHaveAttribute('aria-busy', 'false');
  await editor.getByRole('button', { name: type, exact: true }).click();
  await expect(editor.locator('.fjs-editor-selected')).toBeFocused();
  await retype(await fieldSetting(page, 'Field label'), field.label);
  await retype(await fieldSetting(page, 'Key'), field.key);
  await page.keyboard.press('Tab');
  await expect(editor.locator('.fjs-editor-selected')).toContainText(field.label);
}

/** Rule and column count from 1. Outputs come after inputs. */
export const cellAt = (page: Page, rule: number, column: number): Locator =>
  decisionEditor(page).locator(`td[data-coords="${rule - 1}:${column - 1}"]`);

export async function setCell(page: Page, rule: number, column: number, text: string): Promise<void> {
  const cell = cellAt(page, rule, column);
  await cell.click();
  await expect(cell.locator('.cm-content')).toBeFocused();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
  await expect(cell.locator('.cm-content')).toHaveText(text);
}

async function setColumn(
  page: Page,
  side: 'input' | 'output',
  index: number,
  text: string,
  type: string,
): Promise<void> {
  const editor = decisionEditor(page);
  const head = editor.locator(`th.${side}-cell`).nth(index);
  if (index > 0) await editor.getByTitle(`Add ${side}`).click();
  await head.dblclick();
  const menu = editor.locator('.context-menu');
  await retype(menu.getByLabel(side === 'input' ? 'Input expression' : 'Output name'), text);
  await menu.locator('.dms-input-select').first().click();
  await editor.locator(`.dms-select-options [data-value="${type}"]`).click();
  await page.keyboard.press('Escape');
  await expect(menu).toBeHidden();
  await expect(head).toContainText(text);
  await expect(head).toContainText(type);
}

interface Table {
  inputs: { expression: string; type: string }[];
  outputs: { name: string; type: string }[];
  /** The cells of each, inputs first. */
  rules: string[][];
}

/** Fills in the table of a new decision. */
export async function fillTable(page: Page, { inputs, outputs, rules }: Table): Promise<void> {
  await expect(decisionEditor(page)).toHaveAttribute('aria-busy', 'false');
  for (const [index, { expression, type }] of inputs.entries()) await setColumn(page, 'input', index, expression, type);
  for (const [index, { name, type }] of outputs.entries()) await setColumn(page, 'output', index, name, type);
  for (const [row, cells] of rules.entries()) {
    await decisionEditor(page).getByTitle('Add rule').click();
    for (const [column, text] of cells.entries()) if (text !== '-') await setCell(page, row + 1, column + 1, text);
  }
}
