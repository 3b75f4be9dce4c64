import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { expect, expectAccessible, expectNoOverflow, PHONE, test, type Site } from '../support/index.ts';
import { inboxOn } from './office.ts';

const FILES = ['expense-approval.bpmn', 'expense-policy.dmn', 'expense-claim.form', 'expense-review.form'];
const PURPOSE = 'Train to the trade fair';

async function setUp(site: Site) {
  await site.client.deploy(
    FILES.map((name) => new URL(`../../../processes/expense-approval/${name}`, import.meta.url)),
  );
  return {
    employee: await site.person('employee', { name: 'Employee', roles: ['requester'], groups: ['staff'] }),
    manager: await site.person('manager', { name: 'Manager', groups: ['managers'] }),
  };
}

async function fillClaim(page: Page) {
  await page.getByRole('link', { name: 'Expense claim' }).click();
  await page.getByLabel('What was it for?').fill(PURPOSE);
  await page.getByLabel('Amount').fill('412.5');
  await page.getByLabel('Category').selectOption('Travel');
  await page.getByLabel('I have a receipt').check();
  await page.getByRole('button', { name: 'Send request' }).click();
  await expect(page.getByText('“Review the claim” waits for')).toBeVisible();
}

/** Does the payment that an approval leads to. */
async function pay(site: Site) {
  const { jobs } = await site.client.activateJobs({ types: ['pay-claim'], worker: 'bank', wait: '20s' });
  expect(jobs.map(({ variables }) => variables)).toMatchObject([
    { amount: 412.5, approved: true, employee: 'employee' },
  ]);
  for (const { key, leaseToken } of jobs)
    await site.client.completeJob(key, { leaseToken, variables: { paymentId: 'P-1' } });
}

async function tabTo(page: Page, target: ReturnType<Page['locator']>) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 40 && !(await target.evaluate((element) => element.matches(':focus'))); presses++) {
    await page.keyboard.press('Tab');
  }
  await expect(target).toBeFocused();
}

test('an expense goes from its start form to approval', async ({ site }) => {
  const { employee, manager } = await setUp(site);
  const inbox = inboxOn(await site.open(manager, '/inbox?view=groups'));
  await expect(inbox.page.getByText('Nothing is waiting for your groups')).toBeVisible();

  const request = await site.open(employee, '/requests');
  await fillClaim(request);
  const receipt = { name: 'ticket.txt', mimeType: 'text/plain', buffer: Buffer.from('Return ticket, 412.50') };
  await request.getByRole('region', { name: 'Attachments' }).locator('input[type=file]').setInputFiles(receipt);
  await expect(request.getByRole('link', { name: 'ticket.txt' })).toBeVisible();

  await expect(inbox.view('My groups')).toHaveText('My groups 1');
  await expect(inbox.row(PURPOSE)).toContainText('€412.50');
  await inbox.row(PURPOSE).getByRole('link').click();
  await expect(inbox.section('Summary')).toContainText('€412.50');
  await expect(inbox.section('Where it stands').getByText('Pay the claim')).toBeVisible();
  await expect(inbox.section('What has happened')).toContainText('Employee started it');
  await expect(inbox.item.getByText('Should this claim be paid?')).toBeInViewport();
  const download = inbox.page.waitForEvent('download');
  await inbox.item.getByRole('link', { name: 'ticket.txt' }).click();
  expect(await readFile(await (await download).path())).toEqual(receipt.buffer);
  await inbox.button('Approve').click();
  await expect(inbox.page.getByText('Nothing is waiting for your groups')).toBeVisible();

  await pay(site);
  await expect(request.getByText('Paid', { exact: true }).first()).toBeVisible();
  await inbox.view('Done').click();
  await inbox.row(PURPOSE).getByRole('link').click();
  await expect(inbox.item.getByRole('alert')).toHaveText('You completed this task, and chose “Approve”.');
});

test('the whole flow works by keyboard', async ({ site }) => {
  const { employee, manager } = await setUp(site);
  const request = await site.open(employee, '/requests');
  await tabTo(request, request.getByRole('link', { name: 'Expense claim' }));
  await request.keyboard.press('Enter');
  await tabTo(request, request.getByLabel('What was it for?'));
  await request.keyboard.type(PURPOSE);
  await tabTo(request, request.getByLabel('Amount'));
  await request.keyboard.type('412.5');
  await tabTo(request, request.getByLabel('Category'));
  await request.keyboard.press('ArrowDown');
  await tabTo(request, request.getByLabel('I have a receipt'));
  await request.keyboard.press('Space');
  await tabTo(request, request.getByRole('button', { name: 'Send request' }));
  await request.keyboard.press('Enter');
  await expect(request.getByText('“Review the claim” waits for')).toBeVisible();
  const input = { purpose: 'Hotel in Leeds', amount: 380, category: 'travel', hasReceipt: true, employee: 'employee' };
  await site.client.start({ workflowType: 'expense-approval', workflowId: 'hotel', input });

  const inbox = inboxOn(await site.open(manager, '/inbox'));
  const { keyboard } = inbox.page;
  await expect(inbox.rows).toHaveCount(2);
  for (const [key, title] of [
    ['j', PURPOSE],
    ['j', input.purpose],
    ['k', PURPOSE],
  ] as const) {
    await keyboard.press(key);
    await expect(inbox.title).toHaveText(title);
    await expect(inbox.title).toBeFocused();
  }
  await keyboard.press('Escape');
  await expect(inbox.row(PURPOSE).getByRole('link')).toBeFocused();
  await keyboard.press('Enter');
  await expect(inbox.title).toBeFocused();
  await keyboard.press('c');
  await expect(inbox.button('Release')).toBeVisible();
  await expect(inbox.button('Approve')).toBeEnabled();
  await keyboard.type('d1');

  await expect(inbox.title).toHaveText(input.purpose);
  await tabTo(inbox.page, inbox.field('Reason'));
  await keyboard.type('Booked twice: d1 is just text here');
  await keyboard.press('Control+k');
  await expect(inbox.dialog.getByRole('textbox').or(inbox.dialog.getByRole('combobox'))).toBeFocused();
  await keyboard.type('Decline');
  await keyboard.press('Enter');
  await expect(inbox.page.getByText('Nothing is waiting for your groups')).toBeVisible();

  await pay(site);
  const { variables } = await site.client.get('hotel');
  expect(variables).toMatchObject({ approved: false, reason: 'Booked twice: d1 is just text here' });
});

test('the whole flow works at phone width', async ({ site }) => {
  const { employee, manager } = await setUp(site);
  const request = await site.open(employee, '/requests', PHONE);
  await fillClaim(request);
  await expectNoOverflow(request);

  const inbox = inboxOn(await site.open(manager, '/inbox', PHONE));
  await inbox.row(PURPOSE).getByRole('link').tap();
  await expect(inbox.field('Reason')).toBeVisible();
  await expect(inbox.rows).toHaveCount(0);
  await expect(inbox.button('Approve')).toBeInViewport({ ratio: 1 });
  await expectNoOverflow(inbox.page);
  await expectAccessible(inbox.page);

  await inbox.button('Back to the list').tap();
  await expect(inbox.row(PURPOSE)).toBeInViewport({ ratio: 1 });
  await inbox.page.goBack();
  const buttons = await inbox.button('Approve').boundingBox();
  await inbox.button('Approve').tap();
  const toast = await inbox.page.getByRole('alert').filter({ hasText: PURPOSE }).boundingBox();
  expect(toast!.y + toast!.height, 'the next task’s buttons stay free').toBeLessThan(buttons!.y);
  await expect(inbox.page.getByText('Nothing is waiting for your groups')).toBeVisible();
  await pay(site);
  await expect(request.getByText('Paid', { exact: true }).first()).toBeVisible();
});
