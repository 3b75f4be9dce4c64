import { test } from '../inbox/office.ts';
import { expect, expectAccessible } from '../support/index.ts';

test('variables are corrected at any depth, and keep or change their kind as asked', async ({ office }) => {
  const key = await office.parkRefund('R-1');
  await office.change('R-1', {
    fee: '2.5',
    lines: [
      { sku: 'ink', count: 1 },
      { sku: 'paper', count: 2 },
    ],
  });
  const inbox = await office.open(office.first, `/inbox/${key}`);
  await inbox.item.getByRole('radio', { name: 'Correct and retry' }).check();
  await inbox.item.getByRole('radio', { name: 'No, I have checked' }).check();
  await inbox.field('Reason').fill('The lines were wrong');

  await inbox.choose('Options for Fee', 'Number');
  await inbox.choose('Options for Lines 1', 'Remove Lines 1');
  await inbox.button('Add to Lines').click();
  await inbox.field('SKU').last().fill('toner');
  await inbox.field('Count').last().fill('3');
  await inbox.button('Add a variable').click();
  await inbox.page.keyboard.type('channel\n');
  await inbox.field('Channel').fill('007');
  await inbox.field('Amount').fill('1,250');
  await inbox.button('Correct and retry').click();
  await expect(inbox.field('Amount')).toHaveAccessibleDescription(/without separators/);
  await expectAccessible(inbox.page);

  await inbox.field('Amount').fill('1250.50');
  await inbox.button('Correct and retry').click();
  expect((await office.takeJob('refund-payment')).variables).toMatchObject({
    amount: 1250.5,
    fee: 2.5,
    channel: '007',
    lines: [
      { sku: 'paper', count: 2 },
      { sku: 'toner', count: 3 },
    ],
  });
});
