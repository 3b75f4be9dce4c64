import type { Page } from '@playwright/test';
import { Caller } from '../../support/people.ts';
import { expect, expectAccessible, expectNoOverflow, MARKUP, PHONE, test, type Site } from '../support/index.ts';

const PASSWORD = 'correct horse battery';

const administrator = (site: Site) => site.person('admin', { name: 'Administrator', roles: ['admin'] });
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const confirm = (page: Page, name: string) => page.getByRole('dialog').getByRole('button', { name }).click();
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const namesIn = (page: Page) => page.getByRole('table', { name: 'Users' }).getByRole('link');

test('a new colleague goes from a link to a password, and is shut out when disabled', async ({ site }) => {
  const page = await site.open(await administrator(site), '/admin');
  await button(page, 'Add user').click();
  await field(page, 'Username').fill('two words');
  await expect(field(page, 'Username')).toHaveAccessibleDescription(/Use letters from a to z/);
  await field(page, 'Username').fill('Admin');
  await field(page, 'Name').fill('Payables clerk');
  await page.getByRole('combobox', { name: 'Groups' }).fill('Finance');
  await page.keyboard.press('Enter');
  await page.getByRole('checkbox', { name: 'Approver' }).check();
  await page.reload();
  await button(page, 'Add user').click();
  await expect(page.getByRole('alert')).toContainText('The username "admin" is taken');
  await expectAccessible(page);
  await field(page, 'Username').fill('payables');
  await button(page, 'Add user').click();
  await button(page, 'Make a sign-in link').click();
  const link = await page.getByText('/sign-in#token=').innerText();

  const theirs = await site.open(undefined, link.slice(site.url('').length));
  await expect(theirs.getByRole('region', { name: 'Account' })).toContainText(/Approver and Requester.*finance/);
  await theirs.getByLabel('New password', { exact: true }).fill(PASSWORD);
  await theirs.getByLabel('New password again').fill(PASSWORD);
  await button(theirs, 'Save password').click();
  await expect(theirs.getByLabel('Current password')).toBeVisible();
  await site.people.stranger().call('signIn', { body: { username: 'payables', password: PASSWORD } });

  await page.reload();
  await expect(page.getByRole('list', { name: 'Sessions' }).getByRole('listitem')).toHaveCount(2);
  await button(page, 'Disable user').click();
  await expectAccessible(page);
  await confirm(page, 'Disable user');
  await expect(button(page, 'Enable user')).toBeVisible();
  await theirs.reload();
  await expect(button(theirs, 'Sign in')).toBeVisible();
});

test('an edit sends only what was touched, and the last administrator is told why not', async ({ site }) => {
  const page = await site.open(await administrator(site), '/admin/users/admin');
  await page.getByRole('checkbox', { name: 'Viewer' }).check();
  await page.getByRole('checkbox', { name: 'Administrator' }).uncheck();
  await button(page, 'Save changes').click();
  await expect(page.getByRole('alert')).toContainText('no administrator who can sign in');
  await button(page, 'Discard').click();

  await field(page, 'Name').fill('Owner');
  await site.people.admin.call('updateUser', { id: 'admin', body: { groups: ['audit'] } });
  await button(page, 'Save changes').click();

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Owner (admin)');
  expect(await site.people.admin.call('getUser', { id: 'admin' })).toMatchObject({
    roles: ['admin'],
    groups: ['audit'],
  });
});

test('users are found by keyboard, page by page, and the address keeps the filter', async ({ site }) => {
  for (let number = 1000; number < 1101; number++) {
    await site.people.admin.call('createUser', { body: { username: `clerk-${number}`, roles: ['requester'] } });
  }
  const page = await site.open(await administrator(site), '/admin/users');
  await expect(namesIn(page)).toHaveCount(100);
  await button(page, 'Show more').click();
  await expect(namesIn(page)).toHaveCount(102);

  await page.keyboard.press('/');
  await page.keyboard.type('109');
  await expect(namesIn(page)).toHaveCount(10);
  await page.reload();
  await expect(page.getByRole('searchbox')).toHaveValue('109');
  await expect(namesIn(page)).toHaveCount(10);
  await expectAccessible(page);
  for (const key of ['j', 'j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('clerk-1091');

  await page.goBack();
  await page.getByRole('link', { name: 'Roles' }).click();
  await expect(page.getByRole('table', { name: 'Roles' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Who has it: Administrator' }).click();
  await expect(namesIn(page)).toHaveText(['Administrator']);
});

test('a group is made, given other members, and deleted after a preview', async ({ site }) => {
  const [first, second] = [await site.person('first'), await site.person('second', { name: MARKUP })];
  const groupsOfBoth = () => Promise.all([first, second].map(async (one) => (await one.call('getSession')).groups));
  const page = await site.open(await administrator(site), '/admin/groups');
  const addMember = async (text: string) => {
    await page.getByRole('combobox', { name: 'Members' }).fill(text);
    await page.getByRole('option', { name: text }).click();
    await field(page, 'Description').click();
  };

  await button(page, 'Add group').click();
  await field(page, 'Name').fill('Finance');
  await field(page, 'Description').fill(MARKUP);
  await addMember('first');
  await expectAccessible(page);
  await confirm(page, 'Save');
  await expect(page.getByRole('row', { name: 'finance' })).toContainText(`${MARKUP}1 member`);
  expect(await groupsOfBoth()).toEqual([['finance'], []]);

  await button(page, 'Edit finance').click();
  await page.getByRole('combobox', { name: 'Members' }).press('Backspace');
  await addMember('second');
  await confirm(page, 'Save');
  await expect.poll(groupsOfBoth).toEqual([[], ['finance']]);

  await button(page, 'Delete finance').click();
  await expect(page.getByRole('dialog', { name: 'Delete finance?' })).toContainText('Its member loses its tasks');
  await confirm(page, 'Delete group');
  await expect(page.getByRole('rowheader')).toHaveText(['operators']);
  expect(await groupsOfBoth()).toEqual([[], []]);
});

test('an API key is shown once, works, and is revoked', async ({ site }) => {
  const admin = await administrator(site);
  const page = await site.open(admin, '/admin/keys');
  await button(page, 'Make key').click();
  await field(page, 'Name').fill(MARKUP);
  await page.getByRole('combobox', { name: 'Role' }).selectOption('Viewer');
  await confirm(page, 'Make key');
  const program = new Caller(admin, { apiKey: await page.getByText(/^mr_/).innerText() });
  await expectAccessible(page);
  await confirm(page, 'Done');

  await expect(page.getByText(/^mr_/)).toHaveCount(0);
  expect(await program.call('countWorkflows')).toEqual({ count: 0 });
  await button(page, `Revoke ${MARKUP}`).click();
  await confirm(page, 'Revoke key');
  await expect(page.getByText('This namespace has no API keys yet')).toBeVisible();
  expect((await program.attempt('countWorkflows')).status).toBe(401);
});

test('the pages fit a phone in the dark, keep markup as text, and are closed to others', async ({ site }) => {
  const long = `${MARKUP}${'w'.repeat(60)}`;
  const clerk = await site.person('clerk@example.com', {
    name: long,
    groups: [`g${long}`],
    email: `${'e'.repeat(80)}@example.com`,
  });
  await site.client.createApiKey({ name: long, role: 'worker' });
  const page = await site.open(await administrator(site), '/admin', { ...PHONE, colorScheme: 'dark' });

  for (const path of ['users', 'users/clerk@example.com', 'groups', 'keys']) {
    await page.goto(site.url(`/admin/${path}`));
    await expect(page.getByRole('main')).toContainText(long);
    await expectNoOverflow(page);
    await expectAccessible(page);
  }

  const theirs = await site.open(clerk, '/admin/users');
  await expect(theirs.getByText('This is not open to you')).toBeVisible();
});
