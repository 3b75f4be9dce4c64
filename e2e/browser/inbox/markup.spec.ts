import { expect, MARKUP } from '../support/index.ts';
import { test, type Inbox } from './office.ts';

const expectNoElements = ({ page }: Inbox) => expect(page.locator('img[src=x], b')).toHaveCount(0);

test('markup stays text in a task, and in every field around it', async ({ office }) => {
  const [author, reader] = [
    await office.site.person('author', { name: MARKUP, groups: ['finance'] }),
    await office.site.person('reader', { name: MARKUP }),
  ];
  await office.begin('R-1', { supplier: MARKUP, costCentre: MARKUP });
  const inbox = await office.openTask(author, 'R-1');
  await expect(inbox.title).toHaveText(`${MARKUP} R-1`);
  await office.change('R-1', { iban: MARKUP });
  await expect(inbox.item.getByRole('table', { name: 'What changed' })).toContainText(MARKUP);

  await inbox.page.getByRole('searchbox').fill(MARKUP);
  await inbox.choose('Saved filters', 'Save this filter');
  await inbox.dialog.getByLabel('Name').fill(MARKUP);
  await inbox.button('Save').click();
  await inbox.choose('Saved filters', `${MARKUP} (in use)`);
  await inbox.rows.getByRole('checkbox').check();
  await inbox.button('Approve…').click();
  await expect(inbox.dialog.getByRole('listitem')).toContainText(MARKUP);
  await expectNoElements(inbox);
  await inbox.button('Cancel').click();

  await inbox.field('Comment').fill(MARKUP);
  await inbox.button('Post comment').click();
  const file = { name: `${MARKUP.replace('/', '')}.html`, mimeType: 'text/html', buffer: Buffer.from(MARKUP) };
  await inbox.section('Attachments').locator('input[type=file]').setInputFiles(file);
  await expect(inbox.section('Attachments').getByRole('link')).toContainText('<img src=x');
  await inbox.choose('More actions', 'Delegate');
  await inbox.dialog.getByLabel('Find a person').fill(MARKUP);
  await inbox.dialog.getByRole('radio', { name: `${MARKUP} (reader)` }).check();
  await inbox.dialog.getByLabel('Note').fill(`Note ${MARKUP}`);
  await inbox.button('Delegate').click();
  await expect(inbox.page.getByText(`Delegated to ${MARKUP}`)).toBeVisible();
  await expectNoElements(inbox);

  const key = await office.taskOf('R-1');
  const other = await office.openTask(reader, 'R-1');
  await expect(other.item).toContainText(`${MARKUP} has delegated this to you`);
  await other.field('Remark').fill(MARKUP);
  await other.button('Approve').click();
  expect(await office.resultOf('R-1')).toMatchObject({ remark: MARKUP });
  await other.page.goto(office.site.url(`/inbox/${key}?view=done`));
  await expect(other.section('Approve the invoice')).toContainText(MARKUP);
  await expect(other.section('Comments').getByRole('paragraph')).toHaveText(MARKUP);
  await expect(other.section('What has happened')).toContainText(`Note ${MARKUP}`);
  await expectNoElements(other);
});

test('markup stays text in a parked instance, and in a generated form', async ({ office }) => {
  const inbox = await office.open(office.first, `/inbox/${await office.parkRefund('R-1', MARKUP)}`);
  await expect(inbox.section('What was tried')).toContainText(MARKUP);
  await inbox.item.getByRole('radio', { name: 'Correct and retry' }).check();
  await inbox.field('Supplier').fill(MARKUP);
  await inbox.item.getByRole('radio', { name: 'No, I have checked' }).check();
  await inbox.field('Reason').fill(`Reason ${MARKUP}`);
  await expectNoElements(inbox);
  await inbox.button('Correct and retry').click();

  const { key, leaseToken } = await office.takeJob('refund-payment');
  await office.site.client.throwFromJob(key, { leaseToken, code: 'AccountClosed' });
  await inbox.page.goto(office.site.url(`/inbox/${await office.taskOf('R-1')}`));
  await expect(inbox.field('Supplier')).toHaveValue(MARKUP);
  await expect(inbox.section('What has happened')).toContainText(`Reason ${MARKUP}`);
  await expectNoElements(inbox);
});
