import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test, type Site } from '../support/index.ts';

const DIAGRAM = fileURLToPath(new URL('../../../processes/order-fulfilment/order-fulfilment.bpmn', import.meta.url));

async function take({ client }: Site, type: string) {
  const { jobs } = await client.activateJobs({ types: [type], worker: 'shop', wait: '20s' });
  expect(jobs).toHaveLength(1);
  return jobs[0];
}

/** Completes a job of each type, and gives their operation keys. */
async function work(site: Site, ...types: string[]): Promise<string[]> {
  const keys = [];
  for (const type of types) {
    const { key, leaseToken, operationKey } = await take(site, type);
    await site.client.completeJob(key, { leaseToken });
    keys.push(operationKey);
  }
  return keys;
}

async function startOrder({ client }: Site): Promise<string> {
  await client.deploy([DIAGRAM]);
  const input = { orderId: 'order-7', total: 40 };
  return (await client.start({ workflowType: 'order-fulfilment', workflowId: 'order-7', input })).executionId;
}

async function openAs(site: Site, role: 'operator' | 'viewer', executionId: string): Promise<Page> {
  return site.open(await site.person(role, { roles: [role] }), `/cockpit/instances/${executionId}`);
}

async function mend(page: Page, item: string) {
  await page.getByRole('button', { name: 'Mend' }).click();
  await page.getByRole('menuitem', { name: item }).click();
  const dialog = page.getByRole('dialog', { name: item });
  return { dialog, preview: dialog.getByRole('region', { name: 'What would happen' }) };
}

test('a reset shows what would run again and under which keys, and the new run uses those', async ({ site }) => {
  const executionId = await startOrder(site);
  const [reserve] = await work(site, 'reserve-stock', 'charge-card');
  const booking = await take(site, 'book-courier');
  await site.client.throwFromJob(booking.key, { leaseToken: booking.leaseToken, code: 'BookingRefused' });
  await work(site, 'refund-card', 'release-stock');

  const page = await openAs(site, 'operator', executionId);
  const { dialog, preview } = await mend(page, 'Reset to an earlier point');
  const step = dialog.getByRole('combobox', { name: 'Step' });
  await step.selectOption({ label: 'Order cancelled' });
  await expect(preview).toContainText('ran on to its end');
  await step.selectOption({ label: 'Book a courier' });
  await expect(preview).toContainText('"Charge the card" has been undone since');
  await step.selectOption({ label: 'Reserve stock' });
  const rows = preview.getByRole('table', { name: 'Would run again' }).getByRole('row');
  await expect(rows).toHaveText([
    /Step/,
    /Reserve stock.*Undone.*A new key/,
    /Charge the card.*Undone.*A new key/,
    new RegExp(`Book a courier.*The same key.*${booking.operationKey}`),
  ]);
  const shown = await rows.locator('code').allTextContents();
  expect(shown[0]).not.toBe(reserve);
  await expect(dialog.getByRole('button', { name: 'Reset', exact: true })).toBeDisabled();
  await dialog.getByLabel('Reason').fill(`The carrier takes it after all ${MARKUP}`);
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoOverflow(page);
  await dialog.getByRole('button', { name: 'Reset', exact: true }).click();

  await expect(page).not.toHaveURL(new RegExp(executionId));
  await expect(page).toHaveURL(new RegExp(`/instances/${(await site.client.get('order-7')).executionId}$`));
  await expect(page.getByText(`The carrier takes it after all ${MARKUP}`).first()).toBeVisible();
  expect(await work(site, 'reserve-stock', 'charge-card', 'book-courier')).toEqual(shown);
});

test('a token is moved on the diagram, and a move that would repeat an effect needs a second thought', async ({
  site,
}) => {
  const executionId = await startOrder(site);
  await work(site, 'reserve-stock', 'charge-card');
  const page = await openAs(site, 'operator', executionId);
  const { dialog, preview } = await mend(page, 'Move tokens');
  const click = (id: string) => dialog.locator(`[data-element-id="${id}"]`).click();
  const move = dialog.getByRole('button', { name: 'Move', exact: true });
  await dialog.getByLabel('Reason').fill('The courier was booked by phone');

  await click('book-courier');
  await expect(preview).toContainText('without a token');
  await click('charge-card');
  const guard = preview.getByRole('checkbox', { name: '"Charge the card" has taken effect' });
  await expect(guard).toBeVisible();
  await expect(move).toBeDisabled();
  await guard.check();
  await expect(move).toBeEnabled();
  await expectAccessible(page);

  await click('charge-card');
  await dialog.getByRole('combobox', { name: 'Give a token to' }).fill('dispatch');
  await page.getByRole('option', { name: 'Wait for dispatch' }).and(page.locator('div')).click();
  await expect(preview).toContainText('Stops “Book a courier”. It then waits at “Wait for dispatch”.');
  await dialog.getByLabel('Reason').click();
  await move.click();
  await expect(dialog).toBeHidden();
  await expect(page.getByText('The courier was booked by phone').first()).toBeVisible();
  expect((await site.client.get('order-7')).active).toEqual(['await-dispatch']);

  const variables = await mend(page, 'Edit variables');
  await variables.dialog.getByRole('textbox', { name: 'Total' }).fill('45');
  await variables.dialog.getByLabel('Reason').fill('With postage');
  await variables.dialog.getByRole('button', { name: 'Save' }).click();
  await expect(variables.dialog).toBeHidden();

  const timer = await mend(page, 'Fire a timer');
  await timer.dialog.getByRole('combobox', { name: 'Timer' }).selectOption({ index: 1 });
  await expect(timer.preview).toContainText('It then waits at “Chase the dispatch”.');
  await timer.dialog.getByLabel('Reason').fill('It is lost');
  await timer.dialog.getByRole('button', { name: 'Fire now' }).click();
  await expect(timer.dialog).toBeHidden();
  expect(await site.client.get('order-7')).toMatchObject({ active: ['chase-dispatch'], variables: { total: 45 } });

  const looking = await openAs(site, 'viewer', executionId);
  await expect(looking.getByText('It is lost').first()).toBeVisible();
  await expect(looking.getByRole('button', { name: 'Mend' })).toHaveCount(0);
});
