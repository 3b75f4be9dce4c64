import { readFile } from 'node:fs/promises';
import { JobFailure } from '@millrace/sdk';
import { createFakeServices, type Effect } from '../../../processes/order-fulfilment/fake-services.ts';
import { orderHandlers } from '../../../processes/order-fulfilment/workers.ts';
import { oneTask } from '../../sdk/diagrams.ts';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test, type Site } from '../support/index.ts';

const ORDERS = 200;
const DIAGRAM = new URL('../../../processes/order-fulfilment/order-fulfilment.bpmn', import.meta.url);
const PATIENTLY = { timeout: 30_000 };

/** The example's orders, with retries that run out at once, and a carrier that is down until `isDown` is unset. */
async function openShop({ client }: Site) {
  const content = (await readFile(DIAGRAM, 'utf8')).replaceAll('"20" initialInterval="1s"', '"2" initialInterval="0s"');
  await client.deploy([{ name: 'order-fulfilment.bpmn', content }]);
  const carrier = { isDown: true };
  const effects: Effect[] = [];
  const services = createFakeServices((effect) => effects.push(effect));
  const bookCourier: typeof services.bookCourier = (request, key) => {
    if (carrier.isDown) throw new JobFailure('503 from the carrier', { effect: 'absent' });
    return services.bookCourier(request, key);
  };
  const worker = client.work(orderHandlers({ ...services, bookCourier }), { concurrency: ORDERS });
  const orderIds = Array.from({ length: ORDERS }, (_, index) => `order-${index + 1}`);
  await Promise.all(
    orderIds.map((orderId) =>
      client.start({ workflowType: 'order-fulfilment', workflowId: orderId, input: { orderId, total: 40 } }),
    ),
  );
  return { carrier, effects, worker, orderIds: orderIds.sort() };
}

test('an outage parks 200 orders, and a second person approves their retry', async ({ site }) => {
  const { carrier, effects, worker, orderIds } = await openShop(site);
  const count = async (filter: string) => (await site.client.count({ filter })).count;
  try {
    const first = await site.person('operator-1', { roles: ['operator'], name: 'First operator' });
    const second = await site.person('operator-2', { roles: ['operator'], name: 'Second operator' });
    const inbox = await site.open(second, '/inbox?view=mine');
    await expect.poll(() => count('parked = true'), PATIENTLY).toBe(ORDERS);
    carrier.isDown = false;

    const page = await site.open(first, '/cockpit/incidents');
    await page.getByRole('button', { name: 'Retry all' }).click();
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText('200 of “Order fulfilment”, version 1');
    await expect(dialog).toContainText('It would work on all 20 instances that were tried.');
    await dialog.getByLabel('Instances a second, at most').fill('400');
    await dialog.getByLabel('Reason').fill(`The carrier is back ${MARKUP}`);
    await expectAccessible(page);
    await dialog.getByRole('button', { name: 'Ask for approval' }).click();

    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Resolve the incidents of 200 instances');
    await expect(page.getByText('You proposed this, so you cannot approve it.')).toBeVisible();
    await expect(page.getByRole('button', { name: 'Approve' })).toHaveCount(0);
    const id = page.url().split('/').at(-1);
    expect(await first.attempt('approveOperation', { id })).toMatchObject({
      status: 403,
      body: { code: 'SECOND_PERSON_NEEDED' },
    });
    expect(await count('parked = true')).toBe(ORDERS);

    // Someone ends one of them by hand while the proposal waits.
    await site.client.terminate('order-7', { reason: 'The customer has called it off' });

    await inbox.getByRole('link', { name: 'To approve 1' }).click();
    await inbox.getByRole('link', { name: 'Resolve the incidents of 200 instances' }).click();
    const item = inbox.getByRole('article');
    await expect(item).toContainText('Proposed by');
    await expect(item).toContainText(`The carrier is back ${MARKUP}`);
    await expect(item).toContainText('Try the failed step again.');
    await expect(item).toContainText('Book a courier book-courier');
    await expect(item).toContainText('That cause is at “Book a courier”: ');
    await expect(item.getByRole('region', { name: 'Dry run' })).toContainText('It would');
    await expectAccessible(inbox);
    await item.getByRole('button', { name: 'Approve' }).click();
    await expect(inbox.getByText('No bulk operation waits for you')).toBeVisible();

    await expect(page.getByText('199 of 200 done, 1 left alone')).toBeVisible(PATIENTLY);
    await expect(page.getByText('It completed')).toBeVisible();
    await expect(page.getByRole('progressbar')).toHaveCSS('--fill', /99\.5%/);
    await page.getByRole('link', { name: 'Skipped 1' }).click();
    await expect(page.getByRole('table').getByRole('row').nth(1)).toHaveText(/order-7.*no longer matches the filter/);
    await expectAccessible(page);
    await page.setViewportSize({ width: 390, height: 844 });
    await expectNoOverflow(page);

    await expect.poll(() => count("activeElement = 'await-dispatch'"), PATIENTLY).toBe(ORDERS - 1);
    await Promise.all(orderIds.map((id) => site.client.publish({ name: 'order-dispatched', correlationKey: id })));
    await expect.poll(() => count("status = 'completed' AND outcome = 'completed'"), PATIENTLY).toBe(ORDERS - 1);
    const ordersThatWere = (deed: Effect['what']) =>
      effects.flatMap(({ what, orderId }) => (what === deed ? orderId : [])).sort();
    expect(ordersThatWere('charged')).toEqual(orderIds);
    expect(ordersThatWere('booked')).toEqual(orderIds.filter((orderId) => orderId !== 'order-7'));
  } finally {
    await worker.stop();
  }
});

test('with approval off, an action chosen for a search starts at once, and is paused and stopped', async ({ site }) => {
  // At one a second, they outlast the test.
  const size = 150;
  await site.client.deploy([oneTask('review')]);
  await Promise.all(Array.from({ length: size }, () => site.client.start({ workflowType: 'review' })));
  const page = await site.open(await site.person('admin-1', { roles: ['admin'] }), '/cockpit/operations');
  const dialog = page.getByRole('dialog');
  const confirm = async (name: string): Promise<void> => {
    await dialog.getByLabel('Reason').fill('A drill');
    await dialog.getByRole('button', { name, exact: true }).click();
    await expect(dialog).toBeHidden();
  };
  const order = (name: string) =>
    page
      .getByRole('button', { name, exact: true })
      .click()
      .then(() => confirm(name));
  await order('Turn approval off');

  await page.goto(site.url(`/cockpit/instances?filter=${encodeURIComponent("status = 'running'")}`));
  await page.getByRole('button', { name: 'Act on all…' }).click();
  await expect(dialog).toContainText('It would not work on 20 of the 20 tried.');
  await dialog.getByLabel('Action').selectOption('Terminate');
  await expect(dialog).toContainText('this cannot be taken back');
  await expect(dialog).toContainText('It would work on all 20 instances that were tried.');
  await dialog.getByLabel('Instances a second, at most').fill('1');
  await confirm('Start now');

  await expect(page.getByText('It needed no approval')).toBeVisible();
  await expect(page.getByText(/^[1-9]\d* of 150 done$/)).toBeVisible();
  await order('Pause');
  await order('Stop');
  const { count } = await site.client.count({ filter: "status = 'running'" });
  await expect(page.getByRole('link', { name: `Not reached ${count}` })).toBeVisible();
  await expect(page.getByText(`${size - count} of 150 done`)).toBeVisible();
});
