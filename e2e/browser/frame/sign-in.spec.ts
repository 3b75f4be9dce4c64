import type { Page } from '@playwright/test';
import { startServer } from '../../support/server.ts';
import { expect, expectAccessible, MARKUP, Site, test } from '../support/index.ts';

const PASSWORD = 'a long enough password';

const account = (page: Page) => page.getByRole('button', { name: /^Account: / });

async function signIn(page: Page, username: string, password: string) {
  await page.getByLabel('Username').fill(username);
  await page.getByLabel('Password').fill(password);
  await page.keyboard.press('Enter');
}

test('a password leads to the page that was asked for, and signing out ends it in every tab', async ({ site }) => {
  await site.person('requester', { name: MARKUP, roles: ['requester'], password: PASSWORD });
  const page = await site.open(undefined, '/requests?show=open');
  await expect(page.getByRole('heading', { name: 'Sign in to Millrace' })).toBeVisible();

  await signIn(page, 'requester', 'not the password');
  await expect(page.getByRole('alert')).toContainText(/password/i);
  await expectAccessible(page);
  await signIn(page, 'requester', PASSWORD);

  await expect(account(page)).toHaveAccessibleName(`Account: ${MARKUP}`);
  await expect(page).toHaveURL(site.url('/requests?show=open'));

  const otherTab = await page.context().newPage();
  await otherTab.goto(site.url('/requests'));
  await account(otherTab).click();
  await otherTab.getByRole('menuitem', { name: 'Sign out' }).click();

  await expect(otherTab.getByRole('heading', { name: 'Sign in to Millrace' })).toBeVisible();
  await expect(page.getByRole('dialog', { name: 'Your session has ended' })).toBeVisible();
});

test('a link signs in once, leads to setting a password, and leaves no token in the address', async ({ site }) => {
  await site.person('approver');
  const { token } = await site.people.admin.call('createSignInLink', { id: 'approver' });

  const page = await site.open(undefined, `/sign-in#token=${token}`);
  await expect(page).toHaveURL(site.url('/profile'));

  const again = await site.open(undefined, `/sign-in#token=${token}`);
  await expect(again.getByRole('alert')).toContainText(/link/i);
  await expect(again).toHaveURL(site.url('/sign-in'));
});

test("the demo's link lets one go on as each of its people", async ({ browser }) => {
  const server = await startServer({ demo: true });
  try {
    const site = await Site.create(server, browser, 'default');
    const page = await site.open(undefined, /\/sign-in#token=[\w-]+/.exec(server.output)![0]);
    const places = page.getByRole('navigation', { name: 'Main' });
    await expect(places.getByRole('link', { name: 'Admin' })).toBeVisible();

    await account(page).click();
    await page.getByRole('menuitem', { name: 'Operator' }).click();

    await expect(account(page)).toHaveAccessibleName('Account: Operator');
    await expect(page).toHaveURL(/\/inbox/);
    await expect(places.getByRole('link', { name: 'Admin' })).toBeHidden();
    await site.close();
  } finally {
    await server.dispose();
  }
});
