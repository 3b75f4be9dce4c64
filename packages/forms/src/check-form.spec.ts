import type { Json } from '@millrace/feel';
import { expect, it } from 'vitest';
import { checkForm } from './check-form.ts';
import { choices, field, formOf, hiddenIf, list, text } from './forms.fixture.ts';

const found = (schema: Json) => checkForm(schema).map(({ severity, code }) => `${severity} ${code}`);
const nested = (depth: number): Json =>
  Array.from({ length: depth }).reduce<Json>((inner) => ({ type: 'group', components: [inner] }), text('a'));

it('finds nothing in a sound form, however old', () => {
  const fields = [
    field('textfield', 'a.b', hiddenIf('=')),
    field('select', 'a.c', choices(1)),
    list('rows', [field('number', 'a')]),
  ];
  expect(found({ ...formOf(...fields), schemaVersion: 1 })).toEqual([]);
});

it.each<[Json, string]>([
  [[], 'error INVALID_FORM'],
  [{ key: 'other', fields: [] }, 'error INVALID_FORM'],
  [{ type: 'default', components: [null] }, 'error INVALID_FORM'],
  [{ type: 'default', components: [nested(5000)] }, 'error INVALID_FORM'],
  [formOf(...Array.from({ length: 1001 }, () => text('a'))), 'error INVALID_FORM'],
  [
    formOf(field('checkbox', 'a', { defaultValue: JSON.parse('['.repeat(200) + ']'.repeat(200)) })),
    'error INVALID_FORM',
  ],
  [{ ...formOf(), versionTag: 'a\0' }, 'error INVALID_FORM'],
  [formOf(field('select', 'a', choices('\ud800'))), 'error INVALID_FORM'],
  [formOf(field('number', 'a', { defaultValue: JSON.parse('1e999') })), 'error INVALID_FORM'],
  [{ ...formOf(), schemaVersion: 99 }, 'warning FORM_VERSION'],
  [formOf(field('slider', 'a')), 'error FORM_UNKNOWN_TYPE'],
  [formOf({ type: 'textfield' }), 'error FORM_INVALID_KEY'],
  [formOf(field('textfield', 'a..b')), 'error FORM_INVALID_KEY'],
  [formOf(field('textfield', 'a.0')), 'error FORM_INVALID_KEY'],
  [formOf(field('textfield', '__proto__.a')), 'error FORM_INVALID_KEY'],
  [formOf(field('textfield', 'a'), field('number', 'a.b')), 'error FORM_DUPLICATE_KEY'],
  [formOf(field('textfield', 'a.b'), list('a', [])), 'error FORM_DUPLICATE_KEY'],
  [formOf(field('textfield', 'a'), { type: 'group', path: 'a', components: [] }), 'error FORM_DUPLICATE_KEY'],
  [formOf({ ...text('a'), id: 'form' }), 'error FORM_DUPLICATE_ID'],
  [formOf(field('textfield', 'a', { label: 1 })), 'error FORM_INVALID_SETTING'],
  [formOf(field('textfield', 'a', { validate: { pattern: '(' } })), 'error FORM_INVALID_SETTING'],
  [formOf(field('number', 'a', { validate: { max: 'ten' } })), 'error FORM_INVALID_SETTING'],
  [
    formOf(list('a', [list('b', [], { defaultRepetitions: 99 })], { defaultRepetitions: 99 })),
    'error FORM_INVALID_SETTING',
  ],
  [formOf(field('number', 'a', { readonly: '=a ==' })), 'error FORM_INVALID_EXPRESSION'],
  [formOf(text('{{#if a}}{{b +}}{{/if}}')), 'warning FORM_INVALID_EXPRESSION'],
  [formOf(field('select', 'a')), 'warning FORM_NO_OPTIONS'],
  [formOf({ type: 'iframe', url: 'https://example.com' }), 'warning FORM_EXTERNAL_CONTENT'],
  [formOf(text('![Logo](https://example.com/logo.png)')), 'warning FORM_EXTERNAL_CONTENT'],
  [formOf(text('="**Total** " + a')), 'warning FORM_MARKUP_IN_EXPRESSION'],
])('reports the fault of case %#', (schema, expected) => {
  expect(found(schema)).toEqual([expected]);
});

it('does not let warnings crowd out an error', () => {
  const warnings = Array.from({ length: 200 }, () => text('{{a +}}'));
  expect(found(formOf(...warnings, field('slider', 'a')))).toContain('error FORM_UNKNOWN_TYPE');
});
