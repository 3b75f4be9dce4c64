import { expect, PHONE } from '../support/index.ts';
import { test } from './office.ts';

test('a double click decides one task, not the next one too', async ({ office }) => {
  for (const number of ['R-1', 'R-2']) await office.begin(number);
  const inbox = await office.openTask(office.first, 'R-1');
  await expect(inbox.rows).toHaveCount(2);
  await inbox.button('Approve').click();
  await expect(inbox.title).toHaveText('Paper mill R-2');
  await expect(inbox.button('Approve')).toBeEnabled();
  await inbox.page.mouse.down({ clickCount: 2 });
  await inbox.page.mouse.up({ clickCount: 2 });

  await inbox.button('Reject').click();
  expect(await office.resultOf('R-2')).toMatchObject({ decision: 'reject' });
});

test('on a phone, word of one decision does not cover the buttons for the next', async ({ office }) => {
  for (const number of ['R-1', 'R-2']) await office.begin(number);
  const inbox = await office.open(office.first, '/inbox', PHONE);
  await inbox.row('R-1').getByRole('link').tap();
  const buttons = await inbox.button('Approve').boundingBox();
  await inbox.button('Approve').tap();

  const word = await inbox.page.getByRole('alert').filter({ hasText: 'Approve: Paper mill R-1' }).boundingBox();
  expect((word?.y ?? NaN) + (word?.height ?? NaN)).toBeLessThan(buttons?.y ?? NaN);
  await expect(inbox.title).toHaveText('Paper mill R-2');
});
