import { expect, it } from 'vitest';
import { defineMessages } from './catalogue.ts';
import { formatNumber, formatRelativeTime, formatValue } from './format.ts';
import { chooseLanguage } from './language.ts';

await chooseLanguage(['xx', 'en-US@posix', 'de-DE', 'en'], {
  de: async () => ({ 'spec.tasks': '{count, plural, one {# Aufgabe} other {# Aufgaben}}' }),
});

it('speaks the first preferred language that it has words for, and English where those lack one', () => {
  const t = defineMessages('spec', { tasks: '{count, plural, one {# task} other {# tasks}}', hello: 'Hello, {name}' });

  expect(t('tasks', { count: 1200 })).toBe('1.200 Aufgaben');
  expect(t('hello', { name: '<b>{name}</b>' })).toBe('Hello, <b>{name}</b>');
});

it("writes numbers and times in that language's way, and never rounds a number", () => {
  expect(formatNumber(1234.56789)).toBe('1.234,56789');
  expect(formatRelativeTime(0, 3 * 3_600_000)).toBe('vor 3 Stunden');
});

it('puts any value in words', () => {
  expect(formatValue({ paid: true, lines: [1, 'two'], note: null })).toBe('paid: Yes, lines: 1, two, note: –');
});
