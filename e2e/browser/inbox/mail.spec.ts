import { DEMO_FILES } from '../../../processes/demo/index.ts';
import { startServer } from '../../support/server.ts';
import { startSmtp } from '../../support/smtp.ts';
import { expect, MARKUP, Site, test } from '../support/index.ts';

const PASSWORD = 'correct horse battery';
const ADDRESS = 'approver@example.com';
const TITLE = `Taxi ${MARKUP}`;

test('a mail arrives, and its link opens the task after signing in', async ({ browser }) => {
  const smtp = await startSmtp();
  const server = await startServer({ env: (url) => smtp.settings(url) });
  try {
    const site = await Site.create(server, browser);
    await site.client.deploy(DEMO_FILES);
    await site.person('approver', { groups: ['managers'], email: ADDRESS, password: PASSWORD });
    const input = { employee: 'e-17', purpose: TITLE, amount: 400, category: 'travel', hasReceipt: true };
    await site.client.start({ workflowType: 'expense-approval', input });

    await expect.poll(() => smtp.to(ADDRESS)).toHaveLength(1);
    const page = await site.open(undefined, '/sign-in');
    await page.goto('about:blank');
    await page.setContent(smtp.to(ADDRESS)[0].html ?? '');
    await expect(page.getByRole('heading')).toHaveText(TITLE);
    await page.getByRole('link', { name: 'Open the task' }).click();
    await page.getByLabel('Username').fill('approver');
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByRole('button', { name: 'Sign in' }).click();

    const task = page.getByRole('article');
    await expect(task.getByRole('heading', { name: TITLE })).toBeVisible();
    await expect(task.getByRole('button', { name: 'Approve' })).toBeEnabled();
    await site.close();
  } finally {
    await server.dispose();
    await smtp.stop();
  }
});
