const CASE = 'Three nights in Hamburg';

export const inbox = {
  name: 'inbox',
  persona: 'approver-1',
  viewport: { width: 1440, height: 1100 },
  prepare: () => '/inbox?view=mine',

  async pose(page) {
    await page.getByRole('list', { name: 'Items' }).getByRole('link', { name: CASE }).click();
    const task = page.getByRole('article').filter({ hasText: CASE });
    await task.getByRole('button', { name: 'Approve' }).waitFor();
    await task.getByLabel('Reason').waitFor();
    await task.getByText('The usual hotel').waitFor();
    await task.locator('[data-element-id="review-claim"]').waitFor();
  },
};
