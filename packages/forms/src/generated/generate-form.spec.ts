import type { JsonObject } from '@millrace/feel';
import { expect, it } from 'vitest';
import { Evaluator } from '../expressions/evaluator.ts';
import { renderTemplate } from '../expressions/template.ts';
import { everyField, fieldsOf } from '../fields/field.ts';
import {
  answersOf,
  checkForm,
  checkSubmission,
  entriesIn,
  generateForm,
  labelFor,
  startingData,
  type Write,
} from '../index.ts';

const VARIABLES: JsonObject = JSON.parse(`{
  "supplier": {"name": "Mill", "vat_id": "DE1", "bank": {"IBAN": "DE02"}},
  "amount": 12.5, "isUrgent": false, "dueDate": "2030-01-31", "sentAt": "2030-01-01T10:07:30Z", "memo": null, "note": "a\\nb",
  "lines": [{"sku": "a", "taxed": true, "size": {"cm": 2}, "tags": ["x", "y"]}], "tags": ["x"], "none": [],
  "a.b}}\\"": "dotted", "constructor": "built", "__proto__": {"x": "proto"}, "7": "seven", "={{amount}}": "formula"
}`);

const componentsOf = (variables: JsonObject, readOnly: boolean, writes: Write[] = []) =>
  everyField(fieldsOf(generateForm({ variables, readOnly, writes }))).map(({ settings }) => settings);

it.each([
  ['invoiceId', 'Invoice ID'],
  ['cost_centre', 'Cost centre'],
  ['TOTAL_AMOUNT', 'Total amount'],
  ['SAPOrderNumber', 'SAP order number'],
  ['größeInCm', 'Größe in cm'],
  ['={{<b>a</b>}}', 'B a /b'],
])('labels %s', (name, label) => expect(labelFor(name)).toBe(label));

it('chooses each field by its value', () => {
  const types = componentsOf(VARIABLES, false).flatMap(({ key, type }) =>
    typeof key === 'string' ? [[key, type]] : [],
  );
  expect(Object.fromEntries(types)).toMatchObject({
    'supplier.bank.IBAN': 'textfield',
    amount: 'number',
    isUrgent: 'checkbox',
    dueDate: 'datetime',
    note: 'textarea',
  });
});

it('shows lists as tables or points, and values whose names no key could hold', () => {
  const [components, evaluator] = [componentsOf(VARIABLES, true), new Evaluator(0)];
  const texts = components.flatMap(({ text }) =>
    typeof text === 'string' ? renderTemplate(text, VARIABLES, evaluator, String) : [],
  );
  expect(texts).toEqual([
    '**7**\nseven',
    '**A b**\ndotted',
    '**Constructor**\nbuilt',
    '**Tags**\n- x\n',
    '**None**\nNone',
    '**X**\nproto',
  ]);
  const table = components.find(({ type }) => type === 'table');
  expect(table?.columns).toMatchObject([{ label: 'SKU' }, { label: 'Taxed' }, { label: 'Size cm' }, { label: 'Tags' }]);
  expect(evaluator.value(table?.dataSource, { _this_: VARIABLES })).toEqual([
    { c0: 'a', c1: 'Yes', c2: 2, c3: 'x, y' },
  ]);
});

it.each([true, false])('is valid, and changes nothing when it is submitted untouched (read-only: %s)', (readOnly) => {
  const schema = generateForm({ variables: VARIABLES, readOnly, writes: [] });
  const { variables, problems } = checkSubmission(
    schema,
    VARIABLES,
    entriesIn(schema, startingData(schema, VARIABLES)),
    { now: 0 },
  );
  expect([checkForm(schema), problems]).toEqual([[], []]);
  expect({ ...VARIABLES, ...variables }).toEqual(VARIABLES);
  expect(Object.keys(variables).length > 0).toBe(!readOnly);
});

it('asks for a decision, and for no variable twice', () => {
  const writes: Write[] = [
    { name: 'supplier.approved', type: 'boolean' },
    { name: 'supplier' },
    { name: 'memo.comment' },
  ];
  const schema = generateForm({ variables: VARIABLES, readOnly: true, writes });
  expect(checkForm(schema)).toEqual([]);
  expect(answersOf(schema)).toEqual([
    { label: 'Approve', variables: { supplier: { approved: true } } },
    { label: 'Reject', variables: { supplier: { approved: false } } },
  ]);
});

it('offers the values that the process tells apart', () => {
  const [route] = componentsOf({}, true, [{ name: 'route', type: 'string', options: ['pay_now', 'sendBack'] }]);
  expect(route).toMatchObject({
    type: 'radio',
    values: [{ label: 'Pay now', value: 'pay_now' }, { label: 'Send back' }],
  });
});

it('says when it leaves values out', () => {
  const many = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`v${index}`, index]));
  expect(componentsOf(many, true).slice(200)).toMatchObject([{ text: '_Only the first 200 values are shown._' }]);
});
