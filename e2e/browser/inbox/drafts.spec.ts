import { expect } from '../support/index.ts';
import { test } from './office.ts';

const REMARK = 'The order says 380, so I have asked the supplier';

test('a draft survives a reload, and is there in another browser', async ({ office }) => {
  await office.begin('R-1');
  const inbox = await office.openTask(office.first, 'R-1');
  await inbox.field('Remark').fill(REMARK);
  await inbox.page.reload();
  await expect(inbox.field('Remark')).toHaveValue(REMARK);
  await expect(inbox.item.getByText('Draft saved')).toBeVisible();

  await expect((await office.openTask(office.first, 'R-1')).field('Remark')).toHaveValue(REMARK);
  await expect((await office.openTask(office.second, 'R-1')).field('Remark')).toHaveValue('');
});

test('a draft survives failed requests', async ({ office }) => {
  office.site.allowErrors(/ERR_FAILED/);
  await office.begin('R-1');
  const inbox = await office.openTask(office.first, 'R-1');
  await inbox.page.route(/\/(draft|complete)$/, (route) => route.abort());
  await inbox.field('Remark').fill(REMARK);
  await expect(inbox.item.getByText('Draft kept in this browser only')).toBeVisible();
  await inbox.button('Reject').click();
  await expect(inbox.item.getByRole('alert')).toContainText('Millrace did not answer');
  await inbox.page.reload();
  await expect(inbox.field('Remark')).toHaveValue(REMARK);

  await inbox.page.unrouteAll();
  await expect(inbox.item.getByText('Draft saved')).toBeVisible();
  await inbox.button('Reject').click();
  expect(await office.resultOf('R-1')).toMatchObject({ decision: 'reject', remark: REMARK });
});

test('a draft survives the end of the session', async ({ office }) => {
  const password = 'a long enough pass phrase';
  const person = await office.site.person('approver-3', { groups: ['finance'], password });
  await office.begin('R-1');
  const inbox = await office.openDeaf(person, 'R-1');
  await office.site.people.admin.call('endUserSessions', { id: person.username });

  await inbox.field('Remark').fill(REMARK);
  await inbox.dialog.getByLabel('Password', { exact: true }).fill(password);
  await inbox.button('Sign in').click();
  await expect(inbox.item.getByText('Draft saved')).toBeVisible();
  await inbox.button('Approve').click();
  expect(await office.resultOf('R-1')).toMatchObject({ remark: REMARK });
});

test('a form says what is missing, attaches its file, and leads to a task without a form', async ({ office }) => {
  await office.begin('R-1', {}, 'delivery');
  const inbox = await office.openTask(office.first, 'R-1');
  await expect(inbox.field('Stored at')).toBeVisible();
  await inbox.button('Complete').click();
  await expect(inbox.field('Stored at')).toHaveAttribute('aria-invalid', 'true');

  await inbox.field('Stored at').fill('Shelf 4');
  const note = { name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from('12 boxes') };
  await inbox.section('Receive the goods').locator('input[type=file]').setInputFiles(note);
  await inbox.button('Complete').click();

  await inbox.row('Book the delivery').getByRole('link').click();
  await expect(inbox.section('Attachments')).toContainText('note.txt');
  await expect(inbox.field('Place')).toHaveValue('Shelf 4');
  await inbox.field('Cost centre').fill('Warehouse');
  await inbox.page.keyboard.press('Control+Enter');
  expect(await office.resultOf('R-1')).toMatchObject({ place: 'Shelf 4', costCentre: 'Warehouse', amount: 400 });
});
