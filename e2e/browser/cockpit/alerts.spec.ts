import type { AlertMessage } from '@millrace/sdk';
import { oneJob } from '../../sdk/diagrams.ts';
import { startReceiver, type Receiver } from '../../support/receiver.ts';
import {
  test as base,
  expect,
  expectAccessible,
  expectNoOverflow,
  MARKUP,
  PHONE,
  type Site,
} from '../support/index.ts';

const test = base.extend<object, { receiver: Receiver }>({
  receiver: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const receiver = await startReceiver();
      await use(receiver);
      await receiver.stop();
    },
    { scope: 'worker' },
  ],
  serverOptions: [
    ({ receiver }, use) => use({ testClock: true, env: { MILLRACE_OUTBOUND_ALLOW: receiver.host } }),
    { scope: 'worker' },
  ],
});

/** Parks one instance with each message. */
async function park({ client }: Site, messages: string[]): Promise<void> {
  for (const message of messages) {
    await client.start({ workflowType: 'charge' });
    const [{ key, leaseToken }] = (await client.activateJobs({ types: ['charge'], worker: 'spec' })).jobs;
    await client.failJob(key, { leaseToken, message });
  }
}

test('an operator adds a rule, is told of two causes, and retries one of them', async ({ site, receiver }) => {
  await site.client.deploy([oneJob('charge', { attempts: 1 })]);
  await site.client.setOperationSettings({ requiresApproval: false, reason: 'One operator' });
  const operator = await site.person('operator-1', { roles: ['operator'] });
  const told = () => receiver.at('/hook').map(({ body }): AlertMessage => JSON.parse(body));
  site.allowErrors(/400/);

  const page = await site.open(operator, '/cockpit/incidents');
  await page.getByRole('link', { name: 'Set up alerts' }).click();
  await page.getByRole('button', { name: 'Add rule' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill(`Parked ${MARKUP}`);
  await dialog.getByLabel('Reason').fill('Go-live');
  await dialog.getByRole('radio', { name: 'Webhook' }).check();
  await dialog.getByLabel('Webhook URL').fill('https://hooks.test/hook');
  await dialog.getByRole('button', { name: 'Add rule' }).click();
  await expect(dialog).toContainText('add hooks.test to MILLRACE_OUTBOUND_ALLOW');
  await expectAccessible(page);
  await dialog.getByLabel('Webhook URL').fill(receiver.url('/hook'));
  await dialog.getByRole('button', { name: 'Add rule' }).click();
  await expect(page.getByRole('dialog', { name: 'The signing secret' })).toContainText('whsec_');
  await dialog.getByRole('button', { name: 'Done' }).click();

  const rules = page.getByRole('table', { name: 'Rules' });
  receiver.answers.set('/hook', (response) => response.writeHead(502).end());
  await rules.getByRole('button', { name: 'Send test' }).click();
  await expect(rules).toContainText('Not reached 502 Bad Gateway');
  receiver.answers.clear();

  await park(site, ['503 from the bank for P-1', '503 from the bank for P-2', `No such card ${MARKUP}`]);
  await site.client.advanceClock({ duration: '2m' });
  const firing = page.getByRole('table', { name: 'Firing now' });
  await expect(firing).toContainText('2 instances of charge are parked');
  await expect(firing).toContainText(`No such card ${MARKUP}`);
  await expect(rules).not.toContainText('Not reached');
  await expectAccessible(page);

  const viewer = await site.open(await site.person('viewer-1', { roles: ['viewer'] }), '/cockpit/alerts', PHONE);
  await expect(viewer.getByRole('table', { name: 'Deliveries' })).toContainText('Delivered');
  await expect(viewer.getByRole('button', { name: /Add rule|Send test/ })).toHaveCount(0);
  await expectNoOverflow(viewer);
  await viewer.getByRole('link', { name: 'Incidents' }).click();
  await expect(viewer.getByRole('link', { name: '2 instances', exact: true })).toBeVisible();
  await expect(viewer.getByRole('button', { name: 'Retry all' })).toHaveCount(0);
  await expectNoOverflow(viewer);

  await page.getByRole('link', { name: 'Incidents' }).click();
  const groups = page.getByRole('table', { name: 'Incidents by cause' }).locator('tbody tr');
  await expect(groups).toHaveText([/503 from the bank.*2 instances/, /No such card.*1 instance/]);
  await expectAccessible(page);
  await groups.first().getByRole('button', { name: 'Retry all' }).click();
  await dialog.getByLabel('Reason').fill('The bank is back');
  await dialog.locator('button[type=submit]').click();
  await expect(page.getByText('2 of 2 done')).toBeVisible();

  await expect(viewer.getByRole('table').locator('tbody tr')).toHaveText([/No such card/]);
  await site.client.advanceClock({ duration: '2m' });
  await expect
    .poll(() => told().at(-1))
    .toMatchObject({ type: 'alert.cleared', data: { alerts: [{ text: expect.stringContaining('503') }] } });
});
