import { expect } from '../support/index.ts';
import { test } from './office.ts';

test('several approvals are decided together, on what the preview showed, with a result for each', async ({
  office,
}) => {
  for (const number of ['R-1', 'R-2', 'R-3', 'R-4', 'R-5']) await office.begin(number);
  await office.begin('D-1', {}, 'delivery');
  const inbox = await office.open(office.first);
  await expect(inbox.rows).toHaveCount(6);
  await expect(inbox.row('D-1').getByRole('checkbox')).toHaveCount(0);
  await inbox.row('R-1').getByRole('checkbox').check();
  await inbox.button('Select all').click();
  await inbox.row('R-5').getByRole('checkbox').uncheck();
  await inbox.button('Approve…').click();

  const tasks = inbox.dialog.getByRole('listitem');
  await expect(tasks).toHaveText([1, 2, 3, 4].map((number) => new RegExp(`R-${number}.*400.*DE02 1203 0000`)));
  await office.change('R-2', { amount: 4000 });
  await office.second.call('claimTask', { id: await office.taskOf('R-3') });
  await expect(inbox.page.getByText('4,000')).toBeAttached();
  await inbox.button('Approve (4)').click();

  await expect(inbox.dialog.getByRole('status')).toHaveText('2 decided, 2 not decided.');
  await expect(tasks).toHaveText([
    /Decided$/,
    /Not decided. It has changed/,
    /Not decided.*Second approver has this task/,
    /Decided$/,
  ]);
  for (const number of ['R-1', 'R-4']) expect(await office.resultOf(number)).toMatchObject({ decision: 'approve' });
  const { items } = await office.site.client.searchTasks();
  expect(items.map(({ workflowId }) => workflowId).toSorted()).toEqual(['D-1', 'R-2', 'R-3', 'R-5']);

  await tasks.nth(1).getByRole('link', { name: 'Open it' }).click();
  await expect(inbox.item.getByRole('table', { name: 'What changed' })).toContainText(/400\s*4,000/);
});
