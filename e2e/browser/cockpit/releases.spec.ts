import { oneJob } from '../../sdk/diagrams.ts';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test } from '../support/index.ts';

test('an operator tries a version on a share of starts, suspends it, and rolls back', async ({ site }) => {
  const { client } = site;
  await client.deploy([oneJob('ship', { attempts: 1 })]);
  await client.start({ workflowType: 'ship', workflowId: 'old' });
  await client.deploy([oneJob('ship', { attempts: 2 })]);
  const { executionId } = await client.start({ workflowType: 'ship', workflowId: 'new' });
  const poll = async () => (await client.activateJobs({ types: ['ship'], worker: 'shipper', max: 9 })).jobs;

  const page = await site.open(await site.person('operator', { roles: ['operator'] }), '/cockpit/processes/ship');
  const dialog = page.getByRole('dialog');
  const panel = page.getByRole('region', { name: 'Versions' });
  const shareOf = (version: number) =>
    panel
      .getByRole('row', { name: `Version ${version}` })
      .getByRole('cell')
      .first();
  const choose = async (version: number, item: string) => {
    await panel.getByRole('button', { name: `Actions for version ${version}` }).click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  const confirm = async (action: string) => {
    await dialog.getByLabel('Reason').fill(MARKUP);
    await dialog.getByRole('button', { name: action, exact: true }).click();
    await expect(dialog).toBeHidden();
  };

  await panel.getByRole('button', { name: 'Release…' }).click();
  await dialog.getByLabel('New starts go to').selectOption('1');
  await dialog.getByLabel('Except for a share').selectOption('2');
  await dialog.getByLabel('Share, in percent').fill('25');
  await expect(dialog.getByRole('row', { name: 'Version 2' })).toHaveText('Version 2100%25%');
  await expectAccessible(page);
  await confirm('Release');
  await expect(shareOf(1)).toHaveText('75%');

  await choose(2, 'Suspend…');
  await expect(dialog).toContainText('1 running instance is held at once.');
  await confirm('Suspend');
  await expect(page.getByRole('note', { name: 'Version 2 is suspended' })).toContainText(MARKUP);
  await expect(shareOf(1)).toHaveText('100%');
  expect(await poll()).toMatchObject([{ workflowId: 'old' }]);

  const viewer = await site.person('viewer', { roles: ['viewer'] });
  const looking = await site.open(viewer, `/cockpit/instances/${executionId}`);
  const note = looking.getByRole('note', { name: 'This instance is suspended, with version 2' });
  await note.getByRole('link', { name: 'Open the process' }).click();
  await expect(looking.getByRole('link', { name: '1 running on version 2' })).toBeVisible();
  await expect(looking.getByRole('button', { name: /Resume|Release|Actions for version/ })).toHaveCount(0);

  await panel.getByRole('button', { name: 'Release…' }).click();
  await dialog.getByLabel('Except for a share').selectOption('');
  await confirm('Release');
  await panel.getByRole('button', { name: 'Stop new starts…' }).click();
  await confirm('Stop new starts');
  await expect(client.start({ workflowType: 'ship' })).rejects.toThrow('takes no new starts');
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoOverflow(page);

  await page.getByRole('note').getByRole('button', { name: 'Resume…' }).click();
  await confirm('Resume');
  await page.getByRole('note').getByRole('button', { name: 'Allow new starts…' }).click();
  await confirm('Allow new starts');
  await expect(looking.getByRole('note', { name: /suspended|stopped/ })).toHaveCount(0);
  await expect.poll(poll).toMatchObject([{ workflowId: 'new' }]);
  const { workflowId } = await client.start({ workflowType: 'ship' });
  expect(await client.get(workflowId)).toMatchObject({ version: 1 });
});
