import { readFileSync } from 'node:fs';
import { expect, expectAccessible, expectNoOverflow, MARKUP, PHONE, test } from '../support/index.ts';
import { Desk, formOf } from './desk.ts';

const EVERY_FIELD = readFileSync(new URL('every-field.form', import.meta.url), 'utf8');
const ORDER = {
  supplier: { name: 'Paper mill', iban: 'unseen' },
  budget: 1200.5,
  centres: [
    { label: 'None', value: 0 },
    { label: 'Print shop', value: 40 },
  ],
  lines: [
    { id: 'unseen-1', item: 'Ink', price: 30 },
    { id: 'unseen-2', item: 'Paper', price: 0.1 },
  ],
  earlier: [{ number: 'PO-1041', total: 310, margin: 'unseen' }],
};

test('every kind of field is filled in, checked, kept over a reload and submitted', async ({ site }) => {
  const desk = await Desk.at(site);
  const { page, form, complete, result, key } = await desk.open(EVERY_FIELD, ORDER);
  const box = (name: string) => form.getByRole('textbox', { name });
  expect(JSON.stringify(await desk.clerk.call('getTask', { id: key }))).not.toContain('unseen');
  await expect(form.getByRole('group', { name: 'Budget' })).toContainText('1,200.50 EUR');
  await expect(form.getByRole('link', { name: 'Powered by bpmn.io' })).toBeVisible();

  await form.getByRole('checkbox', { name: 'Urgent' }).check();
  await form.getByRole('button', { name: 'Remove list item 1' }).click();
  await form.getByRole('button', { name: 'Add new' }).click();
  await box('Price').last().fill('5000');
  await form.getByLabel('Needed by').pressSequentially('31');
  await complete.click();
  await expect(box('Contact')).toBeFocused();
  await expect(box('Contact')).toHaveAccessibleDescription('Gets a copy of the order. This field is required.');
  await expect(box('Price').last()).toHaveAccessibleDescription('Enter 1200.5 or less.');
  await expect(form.getByLabel('Needed by')).toHaveAccessibleDescription(/every part/);
  await expectAccessible(page);

  await box('Contact').fill('orders@example.com');
  await expect(box('Contact')).toHaveAttribute('aria-invalid', 'false');
  await form.getByRole('combobox', { name: 'Cost centre' }).selectOption({ label: 'None' });
  await form.getByLabel('Needed by').fill('2030-01-31');
  await form.getByLabel('Call at').fill('2030-07-01T09:40');
  await box('Item').last().fill('Toner');
  await box('Price').last().fill('0.2');
  await box('Why is it urgent?').fill('We have run out.');
  await form.getByRole('radio', { name: 'At our risk' }).check();
  await form.getByRole('checkbox', { name: 'Friday' }).check();
  await box('Sites').fill('dep');
  await expect(form.locator('.fjs-dropdownlist-item')).toHaveText(['Depot']);
  await form.getByText('Depot').click();
  await expect
    .poll(async () => JSON.stringify((await desk.clerk.call('getTask', { id: key })).draft))
    .toContain('depot');

  await page.reload();
  await expect(form.getByText('Total: 0.3', { exact: true })).toBeVisible();
  await form.getByLabel('Quote').setInputFiles({ name: 'quote.txt', mimeType: 'text/plain', buffer: Buffer.from('1') });
  await complete.click();
  expect(await result()).toEqual({
    ...ORDER,
    supplier: { ...ORDER.supplier, contact: 'orders@example.com' },
    centre: 0,
    neededBy: '2030-01-31',
    callAt: '2030-07-01T09:30+01:00',
    lines: [ORDER.lines[1], { item: 'Toner', price: 0.2 }],
    total: 0.3,
    urgent: true,
    why: 'We have run out.',
    delivery: { insured: false, days: ['Friday'], sites: ['depot'] },
    quote: ['quote.txt'],
  });
});

test('a form works by keyboard alone, at phone width and in the dark', async ({ site }) => {
  const desk = await Desk.at(site);
  const { page, form, complete, result } = await desk.open(
    EVERY_FIELD,
    { ...ORDER, lines: [] },
    { ...PHONE, colorScheme: 'dark' },
  );
  await expectNoOverflow(page);
  await expectAccessible(page);
  const tabTo = async (target: typeof form) => {
    const isThere = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 60 && !(await isThere()); presses++) await page.keyboard.press('Tab');
    await expect(target).toBeFocused();
  };
  await tabTo(form.getByRole('textbox', { name: 'Contact' }));
  await page.keyboard.type('a@example.com');
  await page.keyboard.press('Tab');
  await page.keyboard.type('Pr');
  await tabTo(form.getByRole('radio', { name: 'Insured' }));
  await page.keyboard.press('Space');
  await tabTo(form.getByRole('textbox', { name: 'Sites' }));
  await expect(form.locator('.fjs-dropdownlist-item')).toHaveText(['Mill', 'Depot']);
  await page.keyboard.press('Enter');
  await tabTo(complete);
  await page.keyboard.press('Enter');
  expect(await result()).toMatchObject({ centre: 40, lines: [], delivery: { insured: true, sites: ['mill'] } });
});

test('a value never becomes markup or a template, wherever the form puts it', async ({ site }) => {
  const value = `${MARKUP} **strong** [link](/x) https://example.com {{secret}} \`code\` &amp; "quoted"`;
  const schema = formOf(
    { type: 'textfield', key: 'typed', label: 'Typed' },
    { type: 'text', text: '_Own_ {{value}}\n\n{{typed}}\n\n`{{value}}`\n\n| A |\n|-|\n| {{value}} |' },
    { type: 'text', text: '=value' },
    { type: 'text', text: '[Open]({{address}}) [Run]({{script}})' },
    { type: 'html', content: '<p title={{value}}>{{value}}</p><p>{{typed}}</p><{{tag}}>' },
    { type: 'radio', key: 'choice', label: '{{value}}', description: '{{value}}', valuesKey: 'options' },
    { type: 'textfield', key: 'value', label: 'Fixed', readonly: true },
    { type: 'table', dataSource: '=[{a: value}]', columns: [{ key: 'a', label: 'A' }] },
  );
  const input = { value, options: [value, '=1+1'], address: '/inbox?a=1&b=2', script: 'javascript:alert(1)', tag: 'b' };
  const { form } = await (await Desk.at(site)).open(schema, input);
  await form.getByRole('textbox', { name: 'Typed' }).fill(value);

  await expect.poll(async () => (await form.innerText()).split(value).length - 1).toBe(12);
  await expect(form.locator('img, b, strong')).toHaveCount(0);
  await expect(form.locator('em')).toHaveText('Own');
  await expect(form.getByRole('link')).toHaveText(['Open', '']);
  await expect(form.getByRole('link', { name: 'Open' })).toHaveAttribute('href', input.address);
  await expect(form.getByTitle(value)).toHaveText(value);
  await expect(form.getByRole('radio', { name: '=1+1' })).toBeVisible();
});

test('the server’s refusal is shown at its field until that is changed', async ({ site }) => {
  const desk = await Desk.at(site);
  const schema = formOf({
    type: 'datetime',
    subtype: 'date',
    key: 'payOn',
    dateLabel: 'Pay on',
    disallowPassedDates: true,
  });
  const { page, form, complete, result } = await desk.open(schema, {});
  // A browser whose clock is wrong lets the date pass.
  await page.clock.setFixedTime('2020-01-01');
  const date = form.getByLabel('Pay on');
  await date.fill('2020-06-01');
  await complete.click();
  await expect(date).toHaveAccessibleDescription('Choose today or a later day.');
  await expect(date).toBeFocused();
  await date.fill('2999-06-01');
  await expect(date).toHaveAttribute('aria-invalid', 'false');
  await complete.click();
  expect(await result()).toEqual({ payOn: '2999-06-01' });
});

test('a task without a form gets one that keeps each variable’s type', async ({ site }) => {
  const input = {
    ...ORDER,
    orderId: 104_100,
    sentAt: '2030-07-01T08:07:30Z',
    paid: false,
    memo: null,
    tags: ['paper', MARKUP],
  };
  const { page, form, complete, result } = await (await Desk.at(site)).open(undefined, input);
  await expect(form.getByRole('group', { name: 'Sent at' })).toContainText('1 Jul 2030, 09:07');
  await expect(form.getByRole('cell', { name: 'Ink' })).toBeVisible();
  await expect(form.getByRole('listitem')).toHaveText(input.tags);
  await expectAccessible(page);
  await form.getByRole('textbox', { name: 'Budget' }).fill('900');
  await form.getByRole('checkbox', { name: 'Paid' }).check();
  await complete.click();
  expect(await result()).toEqual({ ...input, budget: 900, paid: true });
});

test('what is stored is submitted unchanged, and content from other sites is not loaded', async ({ site }) => {
  const schema = formOf(
    { type: 'filepicker', key: 'files', validate: { required: true } },
    { type: 'datetime', subtype: 'datetime', key: 'at', timeInterval: 15 },
    { type: 'group', readonly: true, components: [{ type: 'number', key: 'amount', validate: { min: 9 } }] },
    { type: 'image', source: site.url('/logo.png'), alt: 'A logo' },
    { type: 'html', content: `<img src="${site.url('/seal.png')}" alt="A seal">` },
    { type: 'iframe', url: 'https://example.com/terms', label: 'Terms' },
  );
  const input = { files: ['quote.pdf'], at: '2030-07-01T08:07:30Z', amount: 1 };
  const { form, complete, result } = await (await Desk.at(site)).open(schema, input);
  await expect(form).toContainText(/Picked earlier: quote\.pdf.*A logo.*A seal/);
  await expect(form.getByRole('link', { name: 'Terms' })).toBeVisible();
  await expect(form.locator('img, iframe')).toHaveCount(0);
  await expect(form.getByRole('textbox', { name: 'Amount' })).toHaveCount(0);
  await form.getByLabel('At', { exact: true }).focus();
  await complete.click();
  expect(await result()).toEqual(input);
});
