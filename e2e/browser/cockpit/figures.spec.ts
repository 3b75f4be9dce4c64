import { readFile } from 'node:fs/promises';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test, type Site } from '../support/index.ts';

const DIAGRAM = new URL('../../../processes/order-fulfilment/order-fulfilment.bpmn', import.meta.url);

/** Answers so many jobs of a type, or fails them for good. */
async function work({ client }: Site, type: string, max: number, how: 'complete' | 'fail' | 'decline' = 'complete') {
  const { jobs } = await client.activateJobs({ types: [type], worker: 'test', max });
  expect(jobs).toHaveLength(max);
  for (const { key, leaseToken } of jobs) {
    if (how === 'complete') await client.completeJob(key, { leaseToken });
    else if (how === 'decline') await client.throwFromJob(key, { leaseToken, code: 'CardDeclined' });
    else await client.failJob(key, { leaseToken, message: 'No answer', retryable: false, effect: 'unknown' });
  }
}

test('a viewer follows the figures live, from the overview to a step and its instances', async ({ site }) => {
  const page = await site.open(await site.person('viewer', { roles: ['viewer'] }), '/cockpit');
  const link = (name: string) => page.getByRole('link', { name, exact: true });
  const tile = (name: string) => page.getByRole('region', { name: 'Figures' }).getByRole('link', { name, exact: true });
  await expect(page.getByText('No process is deployed yet')).toBeVisible();

  const name = `Orders ${MARKUP}`;
  const content = (await readFile(DIAGRAM, 'utf8')).replace('Order fulfilment', name.replaceAll('<', '&lt;'));
  await site.client.deploy([{ name: 'order.bpmn', content }]);
  for (const orderId of ['a', 'b', 'c', 'd', 'e', 'f'])
    await site.client.start({ workflowType: 'order-fulfilment', workflowId: `order-${orderId}`, input: { orderId } });
  await work(site, 'reserve-stock', 5);
  await work(site, 'charge-card', 2, 'fail');
  await work(site, 'charge-card', 1, 'decline');
  await work(site, 'release-stock', 1);
  await site.client.terminate('order-f', { reason: 'A test' });

  for (const figure of ['Within target: 50%', 'Running: 4', 'Parked: 2', 'Effects in doubt: 2', 'Compensated: 1'])
    await expect(tile(figure)).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel('Period').selectOption('Last 7 days');
  const chart = page.getByRole('figure', { name: 'Instances' });
  await expect(chart).toContainText('Last 7 days');
  await chart.getByRole('slider').press('Home');
  await expect(chart.getByRole('slider')).toHaveAttribute('aria-valuetext', /Started: 0, Completed: 0/);
  await expect(chart.getByRole('link', { name: 'Started: 0' })).toHaveAttribute('href', /startTime\+%3C/);
  await page.keyboard.press('Escape');
  await expect(chart.getByRole('link', { name: 'Started: 6' })).toBeVisible();

  await link(name).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
  await expect(link('4 at Charge the card')).toBeVisible();
  await work(site, 'charge-card', 1);
  await expect(link('1 at Book a courier')).toBeVisible();
  await expect(link('3 at Charge the card')).toBeVisible();
  await expectAccessible(page);

  const diagram = page.getByRole('figure', { name: 'Diagram' });
  const overlayOf = (id: string) => diagram.locator(`[data-container-id="${id}"]`);
  await page.getByText('Frequency', { exact: true }).click();
  await page.getByLabel('Selected element').selectOption({ label: 'Charge the card' });
  await page.reload();
  await expect(page.getByLabel('Period')).toHaveValue('7d');
  await expect(overlayOf('reserve-stock')).toHaveText('6');
  await expect(overlayOf('release-stock')).toHaveText('1');
  await expect(page.getByRole('region', { name: 'Selected step' })).toContainText(/There now 3.*Parked 2.*Reached 5/);
  await page.getByText('Duration', { exact: true }).click();
  await expect(overlayOf('reserve-stock')).toHaveText(/^[\d.]+ (ms|secs?)$/);

  await site.client.deploy([
    {
      name: 'order.bpmn',
      content: content.replaceAll('"book-courier"', '"book"').replaceAll('>book-courier<', '>book<'),
    },
  ]);
  await page.getByText('Now', { exact: true }).click();
  await expect(page.getByRole('row', { name: 'book-courier Only in another version' })).toBeVisible();
  await page.getByLabel('Version', { exact: true }).selectOption('Version 2');
  await expect(tile('Running: 0')).toBeVisible();
  await page.goBack();
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(tile('Running: 4')).toBeVisible();
  await expectNoOverflow(page);

  await link('2 parked at Charge the card').click();
  await expect(page.getByRole('link', { name: /order-[a-f]/ })).toHaveCount(2);

  await page.goto(site.url('/cockpit/processes/order-fulfilment?version=9'));
  await page.getByRole('button', { name: 'Show all versions' }).click();
  await expect(tile('Running: 4')).toBeVisible();
});
