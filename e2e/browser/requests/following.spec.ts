import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { expect, expectAccessible, MARKUP, test } from '../support/index.ts';
import {
  addManager,
  addRequester,
  approve,
  deployPurchase,
  openTask,
  request,
  statusOf,
  takeOrderJob,
} from './purchase.ts';

const element = (page: Page, id: string) => page.locator(`.djs-element[data-element-id="${id}"]`);
const history = (page: Page) => page.getByRole('list', { name: 'What has happened' }).getByRole('listitem');
const file = (name: string, buffer: Buffer) => ({ name, mimeType: 'text/html', buffer });

test('a requester follows a request live, into a sub-process and through a failure, to its result', async ({
  site,
}) => {
  await deployPurchase(site);
  const [requester, manager] = [await addRequester(site), await addManager(site)];
  const page = await site.open(requester, `/requests/${await request(requester, 'A desk')}`, { colorScheme: 'dark' });
  const diagram = page.getByRole('figure', { name: 'Diagram' });
  await expect(element(page, 'approve')).toHaveClass(/mark-active/);
  await expect(diagram.getByRole('listitem')).toHaveText(['Asked for Done', 'Approve the purchase In progress']);
  await expect(diagram.getByRole('link', { name: 'Powered by bpmn.io' })).toBeVisible();
  // In the theme's colours, not the author's.
  const box = element(page, 'buy').locator('.djs-visual > rect').first();
  await expect(box).toHaveCSS('fill', 'rgb(23, 25, 28)');
  await expect(box).toHaveCSS('stroke', 'rgb(160, 166, 176)');
  await expectAccessible(page);

  await approve(manager);
  const job = await takeOrderJob(site);
  await site.client.failJob(job.key, { leaseToken: job.leaseToken, message: 'The shop is closed' });
  await expect(statusOf(page)).toContainText('Held up');
  await expect(element(page, 'order')).toHaveClass(/mark-parked/);
  await expect(element(page, 'order')).toBeVisible();
  await diagram.getByRole('link', { name: 'Purchase' }).click();
  await expect(element(page, 'buy')).toHaveClass(/mark-parked/);
  await expect(diagram.getByTitle('Parked').filter({ visible: true })).toHaveCount(1);

  const [incident] = (await site.people.admin.call('searchIncidents')).items;
  const body = { action: 'complete', variables: { orderNumber: 'PO-7' }, reason: 'Ordered by phone' };
  await site.people.admin.call('resolveIncident', { id: incident!.key, body });
  await expect(statusOf(page)).toContainText('Ordered as PO-7');
  await expect(history(page)).toContainText([
    'Requester started it',
    'Manager completed “Approve the purchase”',
    '“Place the order” failed, and the case was parked',
    'It finished',
  ]);
  await expect(page.getByRole('button', { name: 'Withdraw' })).toBeHidden();
});

test('the diagram moves and zooms by keyboard and by pointer', async ({ site }) => {
  await deployPurchase(site);
  const requester = await addRequester(site);
  const page = await site.open(requester, `/requests/${await request(requester, 'A desk')}`);
  await expect(element(page, 'approve')).toHaveClass(/mark-active/);
  const box = async () => (await element(page, 'approve').boundingBox())!;
  const first = await box();

  await page.getByRole('img', { name: /^The process/ }).press('ArrowRight');
  expect((await box()).x).toBeCloseTo(first.x - 60, 0);
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  await page.mouse.move(first.x + 100, first.y);
  await page.mouse.up();
  expect((await box()).x).toBeCloseTo(first.x + 40, 0);
  await page.getByRole('button', { name: 'Zoom in' }).click();
  expect((await box()).width).toBeGreaterThan(first.width);
  await page.getByRole('button', { name: 'Show all of it' }).click();
  expect((await box()).x).toBeCloseTo(first.x, 0);
});

test('a process without a drawing shows its steps as a list', async ({ site }) => {
  await deployPurchase(site, (xml) => xml.replace(/<bpmndi:BPMNDiagram.*<\/bpmndi:BPMNDiagram>/s, ''));
  const requester = await addRequester(site);
  const page = await site.open(requester, `/requests/${await request(requester, 'A desk')}`);

  const diagram = page.getByRole('figure', { name: 'Diagram' });
  await expect(diagram).toContainText('This process comes without a drawing');
  await expect(diagram.getByRole('listitem')).toHaveText(['Asked for Done', 'Approve the purchase In progress']);
});

test('comments outlast a reload, and files can be attached, downloaded and removed', async ({ site }) => {
  await deployPurchase(site);
  const [requester, manager] = [await addRequester(site), await addManager(site)];
  const page = await site.open(requester, `/requests/${await request(requester, 'A desk')}`);
  const comment = page.getByRole('textbox', { name: 'Comment' });

  await comment.fill(MARKUP);
  await page.reload();
  await expect(comment).toHaveValue(MARKUP);
  await comment.press('Control+Enter');
  await expect(comment).toHaveValue('');
  await manager.call('addComment', { id: await openTask(manager), body: { text: 'Which colour?', shared: true } });
  await expect(page.getByRole('list', { name: 'Comments' }).getByRole('paragraph')).toHaveText([
    MARKUP,
    'Which colour?',
  ]);

  const name = '<img src=x onerror=alert(1)> reçu.html';
  const picker = page.getByRole('region', { name: 'Attachments' }).locator('input[type=file]');
  await picker.setInputFiles([file('huge.pdf', Buffer.alloc(11 * 1024 * 1024)), file(name, Buffer.from(MARKUP))]);
  await expect(page.getByRole('alert')).toContainText(/huge.pdf was not attached.*(MiB|bytes)/);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
  expect(await readFile(await download.path(), 'utf8')).toBe(MARKUP);
  await expectAccessible(page);

  await page.getByRole('button', { name: `Remove ${name}` }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('link', { name })).toBeHidden();

  await comment.fill('Not for the next person at this computer');
  await page.getByRole('button', { name: /^Account: / }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in to Millrace' })).toBeVisible();
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('next person');
});

test('withdrawing shows what will happen and asks why, all by keyboard', async ({ site }) => {
  await deployPurchase(site);
  const requester = await addRequester(site);
  for (const item of ['A desk', 'A chair']) await request(requester, item);
  const page = await site.open(requester, '/requests');
  const rows = page.getByRole('list', { name: 'Your requests' }).getByRole('link');
  await expect(rows).toHaveText([/^A chair/, /^A desk/]);
  await expectAccessible(page);

  await page.keyboard.type('jj');
  await page.keyboard.press('Enter');
  await expect(statusOf(page)).toContainText('In progress');
  await expect(page.getByRole('main')).toBeFocused();
  await page.keyboard.press('Control+k');
  await page.keyboard.type('withdraw\n');
  const dialog = page.getByRole('dialog', { name: 'Withdraw “A desk”?' });
  await expect(dialog).toContainText('“Approve the purchase” is taken out of the inbox of the group managers.');
  await expect(dialog.getByLabel('Reason')).toBeFocused();
  await page.keyboard.press('Control+Enter');
  await expect(dialog).toContainText('Say why you withdraw it.');
  await expectAccessible(page);
  await page.keyboard.type(MARKUP);
  await page.keyboard.press('Control+Enter');

  await expect(statusOf(page)).toContainText('Cancelled');
  await expect(history(page).filter({ hasText: 'Requester withdrew it' })).toContainText(MARKUP);
  await page.goto(site.url('/requests?show=open'));
  await expect(rows).toHaveText([/^A chair/]);
});

test('a lost connection is shown, and what was missed appears once it is back', async ({ site, server }) => {
  site.allowErrors(/net::ERR_/);
  await deployPurchase(site);
  const requester = await addRequester(site);
  await request(requester, 'A desk');
  const page = await site.open(requester, '/requests');
  const rows = page.getByRole('list', { name: 'Your requests' }).getByRole('link');
  const banner = page.getByText('The connection is lost');
  await expect(rows).toHaveCount(1);

  await page.route('**/inbox:events', (route) => route.abort());
  await server.restart();
  await expect(banner).toBeVisible();
  await request(requester, 'A chair');
  await expectAccessible(page);
  await expect(rows).toHaveCount(1);
  await page.unrouteAll();

  await expect(rows).toHaveText([/^A chair/, /^A desk/]);
  await expect(banner).toBeHidden();
});
