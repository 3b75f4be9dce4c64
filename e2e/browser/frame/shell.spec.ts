import { gzipSync } from 'node:zlib';
import type { Role } from '@millrace/api';
import { expect, expectAccessible, expectNoOverflow, MARKUP, PHONE, test } from '../support/index.ts';

const SCRIPT_BUDGET_BYTES = 300_000;

const ROLES: { role: Role; home: RegExp; places: RegExp[] }[] = [
  { role: 'approver', home: /\/inbox/, places: [/^Inbox/] },
  { role: 'requester', home: /\/requests$/, places: [/^Inbox/, /^Requests/] },
  { role: 'analyst', home: /\/modeller$/, places: [/^Inbox/, /^Modeller/, /^Cockpit/] },
  { role: 'viewer', home: /\/cockpit/, places: [/^Cockpit/] },
  { role: 'admin', home: /\/inbox/, places: [/^Inbox/, /^Modeller/, /^Cockpit/, /^Requests/, /^Admin/] },
];

test('each role lands on its own screen, and is offered only what it may use', async ({ site }) => {
  for (const { role, home, places } of ROLES) {
    const page = await site.open(await site.person(`the-${role}`, { roles: [role] }), '/');

    await expect(page).toHaveURL(home);
    await expect(page.getByRole('navigation', { name: 'Main' }).getByRole('link')).toHaveText(places);
  }
  const worker = await site.open(await site.person('worker', { roles: ['worker'] }), '/');
  await expect(worker.getByRole('main')).toContainText('ask an administrator for the role Approver or Requester');
});

test('a forbidden, unknown or failed page says what to do next', async ({ site }) => {
  site.allowErrors(/status of 404 .*\/nowhere|status of 500 .*requests:search/);
  const page = await site.open(await site.person('requester', { roles: ['requester'] }), '/admin');
  await expect(page.getByText('This is not open to you')).toBeVisible();
  await expectAccessible(page);

  for (const path of ['/nowhere', '/requests/123']) {
    await page.goto(site.url(path));
    await expect(page.getByText('There is nothing here')).toBeVisible();
  }
  await expectAccessible(page);

  await page.route('**/requests:search', (route) => route.fulfill({ status: 500, body: "A proxy's page" }));
  await page.getByRole('link', { name: 'Go to your start page' }).click();
  await expect(page.getByRole('alert')).toContainText('The server answered with status 500');
  await page.unrouteAll();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByText('You have made no request yet')).toBeVisible();
});

test('the palette, the shortcuts and their help work by keyboard, in light and dark', async ({ site }) => {
  const page = await site.open(await site.person('requester', { roles: ['requester'] }), '/requests');
  await expect(page.getByText('You have made no request yet')).toBeVisible();

  await page.keyboard.press('Tab');
  await expect(page.getByRole('link', { name: 'Skip to the content' })).toBeFocused();
  await page.keyboard.press('Control+k');
  await page.keyboard.type('dark the');
  await expect(page.getByRole('option')).toHaveText(['Use the dark theme']);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('link', { name: 'Skip to the content' })).toBeFocused();

  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', 'dark');
  await expect(page.getByText('You have made no request yet')).toBeVisible();
  await expectAccessible(page);

  await page.keyboard.press('?');
  const help = page.getByRole('dialog', { name: 'Keyboard shortcuts' });
  await expect(help).toContainText('Go to Profile');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(help).toBeHidden();
  await page.keyboard.type('gp');
  await expect(page).toHaveURL(site.url('/profile'));
});

test('on a phone the navigation and the account menu fit', async ({ site }) => {
  const admin = await site.person('administrator', { name: MARKUP.repeat(2), roles: ['admin'] });
  const page = await site.open(admin, '/requests', PHONE);

  await expect(page.getByRole('link', { name: 'Admin' })).toBeInViewport({ ratio: 1 });
  await page.getByRole('button', { name: /^Account: / }).tap();

  await expect(page.getByRole('menu')).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('menu')).toContainText(MARKUP);
  await expectNoOverflow(page);
  await expectAccessible(page);
});

test('the inbox ships under 300 kB of gzipped script', async ({ site }) => {
  const page = await site.open(await site.person('approver'), '/inbox');
  await expect(page.getByText('Nothing is waiting for you')).toBeVisible();

  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const scripts = [...new Set(loaded.filter((url) => url.endsWith('.js')))];
  const sizes = await Promise.all(scripts.map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length));
  const total = sizes.reduce((sum, size) => sum + size, 0);

  console.log(`The inbox loads ${total} bytes of gzipped script, in ${scripts.length} files.`);
  expect(scripts.length).toBeGreaterThan(1);
  expect(total).toBeLessThan(SCRIPT_BUDGET_BYTES);
});
