import { expect, it } from 'vitest';
import { chooseLanguage } from '../i18n/language.ts';
import { columnWords } from './plain-words.ts';

await chooseLanguage(['en-US'], {});

it.each([
  [{ name: 'Amount', value: 1119.9, currency: 'EUR' }, '€1,119.90'],
  [{ name: 'Amount', value: 0.125, currency: 'USD' }, '$0.125'],
  [{ name: 'Amount', value: 500, currency: 'JPY' }, '¥500'],
  [{ name: 'Invoice number', value: 20_260_042 }, '20260042'],
  [{ name: 'Pay by', value: '2027-01-15' }, 'Jan 15, 2027'],
])('writes the column %j as %s', (column, words) => {
  expect(columnWords(column)).toBe(words);
});
