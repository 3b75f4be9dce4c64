import type { Page, Route } from '@playwright/test';
import { expect, expectAccessible, expectNoOverflow, MARKUP, PHONE, test } from '../support/index.ts';
import { addRequester, deployPurchase, PASSWORD, requestsOf, statusOf } from './purchase.ts';

const item = (page: Page) => page.getByRole('textbox', { name: 'Item' });
const send = (page: Page) => page.getByRole('button', { name: 'Send request' }).click();

async function fillIn(page: Page, what: string) {
  await page.getByLabel('Price').fill('1249.5');
  await item(page).fill(what);
}

/** The request reaches the server, and its answer is lost. */
const loseOneAnswer = (page: Page) =>
  page.route(
    '**/v1/**/requests',
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );

test('on a phone, a requester fills in a form that survives a reload, and sends it with a file', async ({ site }) => {
  await deployPurchase(site);
  const page = await site.open(await addRequester(site), '/', PHONE);
  await page.getByRole('link', { name: /^Purchase Ask for something/ }).tap();
  await expect(item(page)).toBeVisible();

  await send(page);
  await expect(item(page)).toHaveAttribute('aria-invalid', 'true');
  await expectAccessible(page);
  await fillIn(page, MARKUP);
  await page.reload();
  await expect(item(page)).toHaveValue(MARKUP);
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'quote.txt', mimeType: 'text/plain', buffer: Buffer.from('1') });
  await send(page);

  await expect(page.getByRole('heading', { level: 1 })).toHaveText(MARKUP);
  await expect(statusOf(page)).toContainText('“Approve the purchase” waits for the group managers');
  await expect(page.getByRole('link', { name: 'quote.txt' })).toBeVisible();
  await expect(page.getByRole('group', { name: 'Quote' })).toContainText('quote.txt');
  await expect(page.getByRole('group', { name: 'Item' })).toContainText(MARKUP);
  await expectNoOverflow(page);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Back to your requests' }).tap();
  await expect(page.getByRole('list', { name: 'Your requests' })).toContainText(
    `${MARKUP}In progressPurchase · Price: 1,249.5`,
  );
  await expectNoOverflow(page);
  await page.getByRole('link', { name: /^Purchase Ask for something/ }).tap();
  await expect(item(page)).toHaveValue('');
});

test('a process is closed to someone outside its groups', async ({ site }) => {
  await deployPurchase(site);
  const page = await site.open(await site.person('outsider', { roles: ['requester'] }), '/requests');
  await expect(page.getByText('No process is open to you')).toBeVisible();

  await page.goto(site.url('/requests/new/purchase'));

  await expect(page.getByText('There is nothing here')).toBeVisible();
});

test('sending again after a lost answer starts no second request, even after a reload or an edit', async ({ site }) => {
  site.allowErrors(/ERR_FAILED/);
  await deployPurchase(site);
  const requester = await addRequester(site);
  const page = await site.open(requester, '/requests/new/purchase');
  await fillIn(page, 'A desk');
  await loseOneAnswer(page);
  await send(page);
  await expect(page.getByRole('alert')).toContainText('Sending it again is safe');

  await page.reload();
  await item(page).fill('A standing desk');
  await send(page);
  await expect(page.getByRole('alert')).toContainText('This request did arrive');
  await item(page).fill('A desk');
  await send(page);

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('A desk');
  expect(await requestsOf(requester)).toHaveLength(1);
});

test('what was typed outlasts the end of the session, and a new version of the process', async ({ site }) => {
  await deployPurchase(site);
  const requester = await addRequester(site, PASSWORD);
  const page = await site.open(requester, '/requests/new/purchase');
  await fillIn(page, 'A monitor');
  await deployPurchase(site, (xml) => xml.replace('Ask for something', 'Ask for anything'));
  const endSessionFirst = async (route: Route) => {
    await requester.call('signOut');
    await route.continue();
  };
  await page.route('**/v1/**/requests', endSessionFirst, { times: 1 });

  await send(page);
  const dialog = page.getByRole('dialog', { name: 'Your session has ended' });
  await dialog.getByLabel('Password').fill(PASSWORD);
  await expectAccessible(page);
  await page.keyboard.press('Enter');

  await expect(page.getByRole('alert')).toContainText('This form has just changed');
  await expect(page.getByText('Ask for anything')).toBeVisible();
  await send(page);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('A monitor');
});
