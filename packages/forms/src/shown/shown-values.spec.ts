import type { JsonObject } from '@millrace/feel';
import { expect, it } from 'vitest';
import { choices, field, formOf, hiddenIf, list, text } from '../forms.fixture.ts';
import { shownValues } from './shown-values.ts';

const VARIABLES = {
  salary: 9,
  price: 7,
  limit: 1,
  person: { name: 'a', iban: 'x', boss: { name: 'b', iban: 'y' } },
  lines: [
    { sku: 'p', price: 1, cost: 8 },
    { sku: 'q', price: 2, cost: 9 },
  ],
  units: ['kg', { label: 'Gram', value: 'g', margin: 3 }],
};
const PRICES = [{ price: 1 }, { price: 2 }];
const SKUS = [{ sku: 'p' }, { sku: 'q' }];
const BOTH = [
  { sku: 'p', price: 1 },
  { sku: 'q', price: 2 },
];

it.each<[string, JsonObject, JsonObject]>([
  ['a nested key', field('textfield', 'person.boss.name'), { person: { boss: { name: 'b' } } }],
  ['a group', { type: 'group', path: 'person', components: [field('textfield', 'name')] }, { person: { name: 'a' } }],
  ['a field that cannot show its value', field('textfield', 'person'), {}],
  ['a choice that is not on offer', field('select', 'person', choices('a')), {}],
  ['choices that are not on offer', field('taglist', 'lines', choices('a')), { lines: [null, null] }],
  ['a key that runs through a list', field('number', 'lines.cost'), {}],
  ['a computed field', field('expression', 'salary', { expression: '=limit' }), { limit: 1 }],
  [
    'a dynamic list',
    list('lines', [field('textfield', 'sku', { label: '{{i}} of {{limit}}' })]),
    { limit: 1, lines: [{ sku: 'p' }, { sku: 'q' }] },
  ],
  [
    'a row’s expression',
    list('lines', [field('textfield', 'sku', hiddenIf('=this.price > parent.limit'))]),
    { limit: 1, lines: BOTH },
  ],
  [
    'options from a variable',
    field('select', 'unit', { valuesKey: 'units' }),
    { units: ['kg', { label: 'Gram', value: 'g' }] },
  ],
  [
    'computed options',
    field('radio', 'a', { valuesExpression: '=for l in lines return {label: l.sku, value: l.price}' }),
    { lines: BOTH },
  ],
  [
    'rules',
    field('number', 'a', { readonly: '=person.name = "b"', validate: { max: '=limit' } }),
    { limit: 1, person: { name: 'a' } },
  ],
  ['a table', { type: 'table', dataSource: '=lines', columns: [{ key: 'sku', label: 'SKU' }] }, { lines: SKUS }],
  [
    'a setting that is never evaluated',
    field('textfield', 'a', { defaultValue: '{{salary}}', properties: { a: '=salary' } }),
    {},
  ],
  ['a sum', text('{{sum(lines.price)}}'), { lines: PRICES }],
  ['a count', text('{{count(lines)}}'), { lines: [null, null] }],
  ['a test for null', text('{{person != null}} {{#if person.boss}}x{{/if}}'), { person: { boss: {} } }],
  ['one item', text('{{lines[-1].sku}}'), { lines: [null, { sku: 'q' }] }],
  ['a filter, whose names may be the item’s', text('{{lines[price > limit].sku}}'), { limit: 1, lines: BOTH }],
  ['a filter by item', text('{{count(lines[item.price > 1])}}'), { lines: PRICES }],
  ['names that an expression binds', text('={salary: 1, b: some price in [1] satisfies price = salary}.b'), {}],
  [
    'a loop, which sees only its item',
    text('{{#loop lines}}{{sku}}{{salary}}{{parent.limit}}{{/loop}}'),
    { limit: 1, lines: SKUS },
  ],
  ['get value', text('{{get value(person, "name")}}'), { person: { name: 'a' } }],
  [
    'either branch',
    text('{{(if limit > 0 then person else person.boss).name}}'),
    { limit: 1, person: { name: 'a', boss: { name: 'b' } } },
  ],
  ['a whole object', { type: 'html', content: '{{person.boss}}' }, { person: { boss: VARIABLES.person.boss } }],
  ['a name in a string', text('salary {{"salary"}}'), {}],
  ['an invalid expression', text('{{salary +}}'), {}],
  ['what an object inherits', text('{{constructor}} {{person.toString}}'), {}],
])('shows only what is read by %s', (_, component, expected) => {
  expect(shownValues(formOf(component), VARIABLES)).toEqual(expected);
});

it('does not take a field of rows that are yet to be added for a variable', () => {
  const schema = formOf(list('extras', [field('number', 'price')]), text('{{count(extras[price > limit])}}'));
  expect(shownValues(schema, VARIABLES)).toEqual({ limit: 1 });
});
