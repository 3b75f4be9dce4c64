import { expect, expectAccessible } from '../support/index.ts';
import { test } from './office.ts';

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing in the ${colorScheme} inbox`, async ({ office }) => {
    await office.begin('R-1', { priority: 95 });
    await office.begin('R-2', { priority: 70 });
    const dates = { dueAt: '2020-01-01T00:00:00Z', followUpAt: '2020-01-01T00:00:00Z' };
    await office.first.call('scheduleTask', { id: await office.taskOf('R-1'), body: dates });
    await office.parkRefund('R-3');
    const inbox = await office.openTask(office.first, 'R-1', { colorScheme });
    await expect(inbox.field('Remark')).toBeVisible();
    await expect(inbox.section('Where it stands').getByText('Settled')).toBeVisible();
    await office.change('R-1', { amount: 900 });
    await expect(inbox.button('I have seen the changes')).toBeVisible();
    await inbox.row('R-2').getByRole('checkbox').check();
    await inbox.button('Filter').click();
    await expectAccessible(inbox.page);

    await inbox.button('Approve…').click();
    await inbox.button('Approve (1)').click();
    await expect(inbox.dialog).toContainText('1 decided');
    await expectAccessible(inbox.page);
    await inbox.page.keyboard.press('Escape');

    await inbox.choose('More actions', 'Delegate');
    await expect(inbox.dialog.getByRole('radio')).toBeVisible();
    await expectAccessible(inbox.page);
    await inbox.button('Cancel').click();

    await inbox.view('Parked').click();
    await inbox.row('R-3').getByRole('link').click();
    await inbox.item.getByRole('radio', { name: 'Correct and retry' }).check();
    await inbox.button('Correct and retry').click();
    await inbox.field('Supplier').fill('Ink works');
    await expectAccessible(inbox.page);
  });
}
