import { expect } from '../support/index.ts';
import { test } from './office.ts';

const titled = (...numbers: string[]) => numbers.map((number) => new RegExp(number));

test('search, sort and filters are in the address, and can be saved', async ({ office }) => {
  await office.begin('R-1', { priority: 75 });
  await office.begin('R-2', { priority: 95, supplier: 'Ink works' });
  await office.begin('R-3');
  await office.begin('R-4', { priority: 70 });
  const inbox = await office.open(office.first);
  const search = inbox.page.getByRole('searchbox');
  await expect(inbox.view('My groups')).toHaveAttribute('aria-current', 'page');
  await expect(inbox.rows).toHaveText(titled('R-2', 'R-1', 'R-4', 'R-3'));

  await search.fill('paper');
  await expect(inbox.rows).toHaveText(titled('R-1', 'R-4', 'R-3'));
  await inbox.choose('Filter', 'High or urgent');
  await inbox.choose('Sort', 'Newest first');
  await expect(inbox.rows).toHaveText(titled('R-4', 'R-1'));
  await inbox.page.reload();
  await expect(inbox.rows).toHaveText(titled('R-4', 'R-1'));

  await inbox.choose('Saved filters', 'Save this filter');
  await inbox.dialog.getByLabel('Name').fill('Pressing paper');
  await inbox.button('Save').click();
  await expect(inbox.dialog).toHaveCount(0);
  await inbox.page.goBack();
  await expect(inbox.rows).toHaveText(titled('R-1', 'R-4'));
  await search.fill('2026');
  await inbox.button('Clear the search and filters').click();
  await expect(search).toHaveValue('');
  await expect(inbox.rows).toHaveCount(4);

  await inbox.page.goto(office.site.url('/inbox?view=done&sort=nonsense&minPriority=-4'));
  await expect(inbox.page.getByText('You have completed nothing yet')).toBeVisible();
  await inbox.choose('Saved filters', 'Pressing paper');
  await expect(inbox.rows).toHaveText(titled('R-4', 'R-1'));
  await expect(search).toHaveValue('paper');
  await inbox.choose('Saved filters', 'Remove “Pressing paper”');
  await expect.poll(async () => (await office.first.call('listInboxFilters')).items).toEqual([]);
});

test('live changes do not move what is under the pointer', async ({ office }) => {
  for (const number of ['R-1', 'R-2']) await office.begin(number);
  const inbox = await office.open(office.first);
  await inbox.row('R-2').hover();
  const place = await inbox.row('R-2').boundingBox();

  await office.approve(office.second, 'R-1');
  for (const number of ['R-3', 'R-4']) await office.begin(number, { priority: 90 });
  await expect(inbox.view('My groups')).toHaveText('My groups 3');
  await expect(inbox.button('Show 2 new')).toBeVisible();
  await expect(inbox.row('R-1')).toContainText('no longer in this list');
  expect(await inbox.row('R-2').boundingBox()).toEqual(place);

  await inbox.page.mouse.move(1000, 100);
  await expect(inbox.rows).toHaveText(titled('R-3', 'R-4', 'R-2'));
});

test('a long list loads as it is scrolled, and draws only what is in view', async ({ office }) => {
  await Promise.all(Array.from({ length: 120 }, (_, index) => office.begin(`R-${index}`)));
  await office.begin('Last', { priority: 0 });
  const inbox = await office.open(office.first);
  await expect(inbox.view('My groups')).toHaveText('My groups 121');
  await inbox.rows.first().hover();

  await expect(async () => {
    await inbox.page.mouse.wheel(0, 4000);
    expect(await inbox.row('Last').count()).toBe(1);
  }).toPass();
  await expect(inbox.row('Last')).toHaveAttribute('aria-posinset', '121');
  expect(await inbox.rows.count()).toBeLessThan(30);
});
