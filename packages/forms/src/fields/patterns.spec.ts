import { expect, it } from 'vitest';
import { Evaluator } from '../expressions/evaluator.ts';
import { matchesPattern } from './patterns.ts';

const matches = (pattern: string, text: string) => matchesPattern(pattern, text, new Evaluator(0));

const PATTERNS =
  String.raw`^[A-Z]{2}\d{2}$ ^[\w-.]+@\w+$ ^\s*$ ^.$ ^..$ a{ a{1,x} ^[[a]+$ [a&&[b] ^[^]$ [] \A \p{L} \bb\b \Ba
  ^(?=.*\d)(?!.*b).{2,}$ (?<=a)b (?<!a)b ^(a|b)\1$ ^(?<x>.)\k<x>$ \u00e9|\x41 \cJ ^a+?$ \/|\- ^😀$ ^[^a]{2}$ a$ \0 ] \\ ^(?:)$ [\b] \c`.split(
    /\s+/,
  );
const TEXTS = [
  '',
  'a',
  'aa',
  'ab',
  'b',
  'a b',
  'a1',
  'A',
  'DE12',
  'a-.@b',
  '\u00a0',
  '😀',
  'é',
  'a{',
  'a{1,x}',
  '[a',
  '&',
  'p{L}',
  'a\n',
  '/',
  ']',
  '\\',
  '\0',
  '\b',
  '\\c',
];

it.each(PATTERNS)('matches %s as JavaScript does', (pattern) => {
  expect(TEXTS.filter((text) => matches(pattern, text))).toEqual(
    TEXTS.filter((text) => new RegExp(pattern).test(text)),
  );
  expect(matches(pattern, '')).toBeDefined();
});

it('answers where JavaScript would backtrack for years, or gives up', () => {
  expect(matches('^(a+)+$', `${'a'.repeat(200)}!`)).toBe(false);
  expect(matches('^(a+)+\\1$', `${'a'.repeat(200)}!`)).toBeUndefined();
});

it('checks a long text', () => {
  expect(matches('^[^<>]*$', 'word '.repeat(4000))).toBe(true);
});

it('has no answer for what is no pattern', () => {
  expect(['(', '[b-a]', '*', 'a'.repeat(2001)].map((pattern) => matches(pattern, 'a'))).toEqual(
    Array(4).fill(undefined),
  );
});
