import { readFile } from 'node:fs/promises';
import { oneJob } from '../../sdk/diagrams.ts';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test } from '../support/index.ts';

test('a reason survives a reload, and is then found in the audit log and its export', async ({ site }) => {
  const { client } = site;
  await client.deploy([oneJob('ship')]);
  const { executionId } = await client.start({ workflowType: 'ship', workflowId: 'parcel' });
  const reason = `=Entered twice ${MARKUP}`;

  const operator = await site.person('operator', { roles: ['operator'] });
  const page = await site.open(operator, `/cockpit/instances/${executionId}`);
  const dialog = page.getByRole('dialog');
  const openDialog = async () => {
    await page.getByRole('button', { name: 'Mend' }).click();
    await page.getByRole('menuitem', { name: 'Terminate' }).click();
  };
  await openDialog();
  await dialog.getByLabel('Reason').fill(reason);
  await page.reload();
  await openDialog();
  await expect(dialog.getByLabel('Reason')).toHaveValue(reason);
  await dialog.getByRole('button', { name: 'Terminate' }).click();
  await expect(dialog).toBeHidden();

  await page.getByRole('link', { name: 'Audit log' }).click();
  const rows = page.getByRole('table', { name: 'Audit log' }).locator('tbody tr');
  await expect(rows.filter({ hasText: 'Deployed a process' })).toContainText('Version: 1');
  await page.getByRole('searchbox').fill('twice');
  await expect(rows).toHaveCount(1);
  await expect(rows).toContainText(`Terminated an instance parcel${reason}`);
  await expectAccessible(page);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export CSV' }).click();
  const lines = (await readFile(await (await download).path(), 'utf8')).trim().split('\n');
  expect(lines).toHaveLength(2);
  expect(lines[1]).toContain(`"'=Entered twice`);

  await page.setViewportSize({ width: 390, height: 800 });
  await expectNoOverflow(page);
});
