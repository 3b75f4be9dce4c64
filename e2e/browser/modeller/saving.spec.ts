import type { Page } from '@playwright/test';
import { expect, expectAccessible, MARKUP, test } from '../support/index.ts';
import { Drawing } from './drawing.ts';
import { exampleFiles, openProject, saveState } from './support.ts';

const DIAGRAM = 'trip-booking.bpmn';
const FILES = { [DIAGRAM]: exampleFiles('trip-booking')[DIAGRAM] };
const SAVES = '**/files:save';

const dialog = (page: Page) => page.getByRole('dialog');

test('two people edit one diagram, and neither loses anything', async ({ site }) => {
  const { page, saved, pathOf } = await openProject(site, FILES);
  const colleague = await site.person('colleague', { roles: ['analyst'], name: MARKUP });
  const other = await site.open(colleague, pathOf(DIAGRAM));
  const [mine, theirs] = [await Drawing.on(page), await Drawing.on(other)];

  await test.step('their change and their comment appear while I have no change', async () => {
    await theirs.rename('book-flight', 'Reserve a seat');
    await theirs.showTab('Comments');
    await other.getByLabel('Comment on Reserve a seat').fill(MARKUP);
    await other.keyboard.press('ControlOrMeta+Enter');
    await expect(mine.element('book-flight')).toContainText('Reserve a seat');
    await page.getByRole('button', { name: '1 comment on Reserve a seat' }).click();
    const thread = page.getByRole('article', { name: 'Reserve a seat' });
    await expect(thread.getByRole('paragraph')).toHaveText(MARKUP);
    await expectAccessible(page);
    await thread.getByRole('button', { name: 'Resolve' }).click();
    await expect(other.getByText('1 resolved thread')).toBeVisible();
    await expect(other.getByRole('button', { name: /comment on/ })).toHaveCount(0);
  });

  await test.step('a name that I am still typing meets their change, and is kept beside it', async () => {
    await mine.select('book-hotel');
    await page.keyboard.press('e');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('Mine');
    await theirs.rename('book-hotel', 'Theirs');
    await expect(page.getByRole('alert').filter({ hasText: `${MARKUP} changed ${DIAGRAM}` })).toBeVisible();
    await expect(mine.element('book-hotel')).toContainText('Mine');
    expect(await saved(DIAGRAM)).toContain('name="Theirs"');
  });

  await test.step('I compare them and keep mine', async () => {
    await page.getByRole('button', { name: 'Compare and choose' }).click();
    await expect(dialog(page)).toContainText('name Theirs → Mine');
    await expectAccessible(page);
    await dialog(page).getByRole('button', { name: 'Keep mine' }).click();
    await expect(saveState(page)).toHaveText('Saved');
    await expect(theirs.element('book-hotel')).toContainText('Mine');
  });

  await test.step('theirs can be restored', async () => {
    await other.getByRole('button', { name: 'Versions' }).click();
    await other.getByRole('button', { name: `Actions for Given up in a conflict over ${DIAGRAM}` }).click();
    await other.getByRole('menuitem', { name: 'Restore…' }).click();
    await expect(dialog(other)).toContainText(`Replaces ${DIAGRAM}.`);
    await dialog(other).getByRole('button', { name: 'Restore' }).click();
    await expect(dialog(other).getByRole('listitem').first()).toContainText('Before restoring');
    await expect(mine.element('book-hotel')).toContainText('Theirs');
  });
});

test('typed work survives a reload, a failed request and the end of the session', async ({ site }) => {
  site.allowErrors(/ERR_FAILED/);
  const password = 'a long enough password';
  const analyst = await site.person('analyst', { roles: ['analyst'], password });
  const { page, saved, projectId } = await openProject(site, FILES, { analyst });
  const drawing = await Drawing.on(page);

  await test.step('a reload while a label is still being typed, and nothing reaches the server', async () => {
    await page.route(SAVES, (route) => route.abort());
    await drawing.select('book-flight');
    await page.keyboard.press('e');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('Half typ');
    await page.reload();
    await expect(drawing.element('book-flight')).toContainText('Half typ');
    await expect(page.getByRole('alert')).toContainText('Your changes are not saved yet');
    expect(await saved(DIAGRAM)).toBe(FILES[DIAGRAM]);
    await page.unroute(SAVES);
    await expect(saveState(page)).toHaveText('Saved');
    expect(await saved(DIAGRAM)).toContain('name="Half typ"');
  });

  await test.step('a session that ends', async () => {
    await page.route(SAVES, (route) => route.abort());
    await drawing.rename('book-hotel', 'Signed out');
    await page.context().clearCookies();
    await page.unroute(SAVES);
    await page.getByLabel('Password', { exact: true }).fill(password);
    await page.keyboard.press('Enter');
    await expect.poll(() => saved(DIAGRAM)).toContain('name="Signed out"');
    await expect(saveState(page)).toHaveText('Saved');
  });

  expect(await page.evaluate(() => Object.keys(localStorage).join())).not.toContain(`project:${projectId}`);
});
