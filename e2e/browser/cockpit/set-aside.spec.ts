import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { expect, expectAccessible, test } from '../support/index.ts';

const DIAGRAM = fileURLToPath(new URL('../../../processes/order-fulfilment/order-fulfilment.bpmn', import.meta.url));

test('a damaged instance is shown as set aside, and is retried in the cockpit and from the inbox', async ({
  site,
  server,
}) => {
  await site.client.deploy([DIAGRAM]);
  const input = { orderId: 'order-7', total: 40 };
  const { executionId } = await site.client.start({ workflowType: 'order-fulfilment', workflowId: 'order-7', input });
  async function damage(): Promise<void> {
    const database = new pg.Client(server.databaseUrl);
    await database.connect();
    await database.query(`UPDATE instance SET state = 'rubbish' WHERE key = $1`, [executionId]);
    await database.end();
    await expect.poll(async () => (await site.client.get('order-7')).parked).toBe(true);
  }

  await damage();
  const page = await site.open(
    await site.person('operator', { roles: ['operator'] }),
    `/cockpit/instances/${executionId}`,
  );
  const note = page.getByRole('note', { name: 'Set aside' });
  await expect(note).toContainText('Its stored state is damaged');
  await expectAccessible(page);
  await note.getByRole('button', { name: 'Retry' }).click();
  await page.getByRole('dialog').getByLabel('Reason').fill('The disk was replaced');
  await page.getByRole('button', { name: 'Rebuild and retry' }).click();
  await expect(note).toBeHidden();

  await damage();
  await page.goto(site.url('/inbox?view=parked'));
  await page.getByRole('link', { name: /order-7/ }).click();
  await expect(page.getByRole('article')).toContainText('This case is set aside');
  await page.getByRole('radio', { name: 'Retry' }).check();
  await page.getByLabel('Reason').fill('The disk was replaced again');
  await page.getByRole('button', { name: 'Retry' }).click();
  await expect(page.getByText('Nothing is parked')).toBeVisible();
  expect(await site.client.get('order-7')).toMatchObject({ parked: false });
});
