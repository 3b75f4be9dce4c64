import { expect, expectAccessible, expectNoOverflow, PHONE, test } from '../support/index.ts';

// A real pause would hold every other test on this server, so the page is given its answer.
test('everyone is warned while the server is paused after a restore, and an administrator is told how to go on', async ({
  site,
}) => {
  const restoration = { paused: true, exportedAt: '2030-01-31T09:00:00Z' };
  const open = async (role: 'admin' | 'approver', options = {}) => {
    const page = await site.open(await site.person(`the-${role}`, { roles: [role] }), '/inbox', options);
    await page.route('**/restoration', (route) => route.fulfill({ json: restoration }));
    await page.reload();
    await expect(page.getByText(/restored from a backup of .*2030.*paused/)).toBeVisible();
    return page;
  };

  const approver = await open('approver');
  await expect(approver.getByText('millrace db resume')).toBeHidden();
  const admin = await open('admin', PHONE);
  await expect(admin.getByText('millrace db resume')).toBeVisible();
  await expectAccessible(admin);
  await expectNoOverflow(admin);

  await approver.unroute('**/restoration');
  await expect(approver.getByText(/restored from a backup/)).toBeHidden({ timeout: 15_000 });
});
