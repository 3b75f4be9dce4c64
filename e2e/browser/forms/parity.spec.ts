// The server's checks against form-js as it ships, which is what a form's author tried it in.
import type { Json, Variables } from '@millrace/api';
import { checkSubmission, shownValues } from '@millrace/forms';
import { expect, test } from '@playwright/test';
import { build } from 'rolldown';
import { fileURLToPath } from 'node:url';

const ROUNDS = 60;
const options = (...values: Json[]) => values.map((value) => ({ label: JSON.stringify(value), value }));

/** Each field with what it may hold: first something valid. */
const FIELDS: [Variables & { key: string }, Json[]][] = [
  [
    { type: 'textfield', key: 'code', validate: { required: true, pattern: '^[A-Z]\\d+$', maxLength: 4 } },
    ['A1', '', 'a1', 'A1234', 7],
  ],
  [
    { type: 'textfield', key: 'to.mail', validate: { validationType: 'email' } },
    ['a@b.c', '', 'a', 'a@b..c', "o'n@b-c"],
  ],
  [
    { type: 'textfield', key: 'to.phone', validate: { validationType: 'phone' } },
    ['+4930664040', '030 1', '004412345', '+1'],
  ],
  [
    { type: 'number', key: 'amount', decimalDigits: 2, validate: { min: 0, max: '=rules.limit' } },
    [10, 0, -1, 10.123, 101, '12', 'x', null],
  ],
  [
    { type: 'number', key: 'step', increment: '0.05', serializeToString: true, defaultValue: '0.1' },
    ['0.15', '0.17', 0.3, '-0.35'],
  ],
  [{ type: 'checkbox', key: 'urgent' }, [false, true, 'true']],
  [
    { type: 'textarea', key: 'why', conditional: { hide: '=not(urgent)' }, validate: { required: true, minLength: 3 } },
    ['a\nb', '', ' a  '],
  ],
  [
    { type: 'checkbox', key: 'sure', conditional: { hide: '=amount < 5' }, validate: { required: true } },
    [true, false],
  ],
  [
    { type: 'textfield', key: 'more', conditional: { hide: '=why != "a\\nb"' }, validate: { required: true } },
    ['a', ''],
  ],
  [
    { type: 'radio', key: 'verdict', values: options(true, false, 'later'), validate: { required: true } },
    [false, true, 'later', 'other', null],
  ],
  [{ type: 'select', key: 'unit', valuesKey: 'units' }, ['kg', 'g', 'lb']],
  [
    { type: 'checklist', key: 'days', values: options('mo', 'fr'), validate: { required: true } },
    [['mo'], [], ['su'], ['fr', 'su'], 'mo'],
  ],
  [{ type: 'taglist', key: 'sites', valuesExpression: '=sites_[open].name' }, [['mill'], [], ['mill', 'depot']]],
  [{ type: 'datetime', subtype: 'date', key: 'day', validate: { required: true } }, ['2030-01-31', '31.01.2030', null]],
];
const ROWS: Json[] = [
  [{ count: 2, note: 'a' }],
  [{ count: 1 }, { count: 3, note: 'a' }],
  [{ count: 9, note: 'a' }],
  [{ count: 2 }],
  [{}],
];

const SCHEMA: Variables = {
  type: 'default',
  components: [
    ...FIELDS.map(([field], index) => ({ ...field, id: `field${index}` })),
    {
      id: 'lines',
      type: 'dynamiclist',
      path: 'order.lines',
      components: [
        { id: 'count', type: 'number', key: 'count', validate: { required: true, max: '=parent.rules.most + i[1]' } },
        {
          id: 'note',
          type: 'textfield',
          key: 'note',
          conditional: { hide: '=this.count < 2' },
          validate: { required: true },
        },
      ],
    },
    { id: 'total', type: 'expression', key: 'total', expression: '=sum(order.lines.count)' },
    {
      type: 'text',
      text: '{{#loop sites_}}{{#if open}}{{name}} of {{parent.rules.owner}}{{/if}}{{/loop}} {{count(units)}}',
    },
    { type: 'table', dataSource: '=sites_[open]', columns: [{ key: 'size', label: 'Size' }] },
  ],
};
const GIVEN = {
  rules: { limit: 100, most: 2, owner: 'finance', margin: 'unseen' },
  units: ['kg', { label: 'Gram', value: 'g', cost: 'unseen' }],
  sites_: [
    { name: 'mill', open: true, size: 3, rent: 'unseen' },
    { name: 'depot', open: false },
  ],
};

interface Stock {
  submit(): { data: Variables; errors: Record<string, unknown[]> };
  destroy(): void;
  get(name: string): { getAll(): { id: string; valuePath: unknown[]; indexes?: Record<string, number> }[] };
}
declare const FormJs: { createForm(options: object): Promise<Stock> };

/** Runs in the page. */
async function submitInStock([schema, data]: Variables[]) {
  const container = document.body.appendChild(document.createElement('div'));
  const form = await FormJs.createForm({ container, schema, data, debounce: false });
  // Its fields settle in effects, each after a paint.
  for (let before = '', still = 0; still < 3;) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const now = JSON.stringify(form.submit().data) + container.innerText;
    [still, before] = [now === before ? still + 1 : 0, now];
  }
  const { data: submitted, errors } = form.submit();
  const wrong = form
    .get('formFieldInstanceRegistry')
    .getAll()
    .filter(({ id, indexes }) => (indexes?.lines === undefined ? errors[id] : errors[id]?.[indexes.lines]));
  const outcome = {
    submitted,
    wrong: wrong.map(({ valuePath }) => valuePath.join('.')).toSorted(),
    text: container.innerText,
  };
  form.destroy();
  return outcome;
}

test('the server accepts what form-js accepts, and form-js needs no more than is shown', async ({ page }) => {
  const input = fileURLToPath(import.meta.resolve('@bpmn-io/form-js-viewer'));
  const { output } = await build({
    input,
    platform: 'browser',
    write: false,
    output: { format: 'iife', name: 'FormJs' },
  });
  await page.addScriptTag({ content: output[0].code });
  let seed = 1;
  const below = (count: number) => (seed = (seed * 48_271) % 2_147_483_647) % count;
  const draw = (values: Json[]) => values[below(3) === 0 ? below(values.length + 1) : 0];

  let accepted = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const drawn = new Map(FIELDS.map(([{ key }, values]) => [key, draw(values)]));
    const to = { mail: drawn.get('to.mail'), phone: drawn.get('to.phone') };
    const entries = Object.fromEntries([...drawn].filter(([key]) => !key.includes('.')));
    const variables: Variables = JSON.parse(JSON.stringify({ ...GIVEN, ...entries, to, order: { lines: draw(ROWS) } }));
    const shown = shownValues(SCHEMA, variables);
    const [stock, withShown] = await Promise.all(
      [variables, shown].map((data) => page.evaluate(submitInStock, [SCHEMA, data])),
    );
    const about = JSON.stringify(variables);
    expect(withShown, about).toEqual(stock);
    expect(JSON.stringify(shown)).not.toContain('unseen');

    // Once with every value already stored, and once with each of them typed.
    const submitted: Variables = JSON.parse(JSON.stringify(stock?.submitted));
    const hidden = Object.fromEntries(Object.entries(variables).filter(([name]) => !(name in submitted)));
    for (const stored of [variables, hidden]) {
      const result = checkSubmission(SCHEMA, shownValues(SCHEMA, stored), submitted, { now: 0, stored });
      expect([...new Set(result.problems.map(({ path }) => path))].toSorted(), about).toEqual(stock?.wrong);
      if (result.problems.length === 0) expect(result.variables, about).toMatchObject(submitted);
    }
    if (stock?.wrong.length === 0) accepted++;
  }
  expect(accepted).toBeGreaterThan(ROUNDS / 20);
  expect(accepted).toBeLessThan(ROUNDS / 2);
});
