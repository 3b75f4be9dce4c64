import { expect, it } from 'vitest';
import { decision, evaluate, file, literal, parameter, resultOf } from '../spec-support/model.ts';

const entry = (name: string, box: string) =>
  `<contextEntry>${name && `<variable name="${name}"/>`}${box}</contextEntry>`;
const context = (...entries: string[]) => `<context>${entries.join('')}</context>`;
const binding = (name: string, feel: string) => `<binding><parameter name="${name}"/>${literal(feel)}</binding>`;
const subtraction = `<functionDefinition>${parameter('a')}${parameter('b')}${literal('a - b')}</functionDefinition>`;

const conditional = (condition: string, yes: string, no: string) =>
  `<conditional><if>${literal(condition)}</if><then>${literal(yes)}</then><else>${literal(no)}</else></conditional>`;

function box(name: string, parts: Record<string, string>): string {
  const children = Object.entries(parts).map(([part, feel]) => `<${part}>${literal(feel)}</${part}>`);
  return `<${name}${'in' in parts && name !== 'filter' ? ' iteratorVariable="n"' : ''}>${children.join('')}</${name}>`;
}

it.each([
  ['a literal expression', literal('1 + 1'), 2],
  ['an empty literal expression', literal(''), null],
  ['a context', context(entry('Pre-tax', literal('2')), entry('b', literal('Pre-tax * 2'))), { 'Pre-tax': 2, b: 4 }],
  ['a context with a result', context(entry('a', context(entry('b', literal('3')))), entry('', literal('a.b'))), 3],
  ['a list', `<list>${literal('1')}<list>${literal('2')}</list></list>`, [1, [2]]],
  [
    'a relation',
    `<relation><column name="a"/><column name="b"/><row>${literal('1')}${literal('"x"')}</row></relation>`,
    [{ a: 1, b: 'x' }],
  ],
  [
    'an invocation',
    context(
      entry('minus', subtraction),
      entry('', `<invocation>${literal('minus')}${binding('b', '1')}${binding('a', '5')}</invocation>`),
    ),
    4,
  ],
  ['an invocation of a built-in', `<invocation>${literal('upper case')}${binding('string', '"a"')}</invocation>`, 'A'],
  ['a conditional', conditional('1 > 2', 'assert(1, false)', '"no"'), 'no'],
  ['a filter', box('filter', { in: '[{a: 1}, {a: 2}]', match: 'a > 1' }), [{ a: 2 }]],
  ['a loop', box('for', { in: '[1..3]', return: 'n + count(partial)' }), [1, 3, 5]],
  ['some', box('some', { in: '[1, 2]', satisfies: 'n > 1' }), true],
  ['every', box('every', { in: '[1, 2]', satisfies: 'n > 1' }), false],
])('evaluates %s', (_, logic, result) => {
  expect(resultOf(file(decision('main', logic)))).toEqual(result);
});

it.each([
  [conditional('1', '2', '3'), 'A condition gave a number'],
  [box('filter', { in: '[1]', match: '"yes"' }), 'A condition gave a string'],
  [box('for', { in: '1', return: 'n' }), 'Cannot iterate over a number'],
  [`<invocation>${literal('1')}</invocation>`, 'invokes a number'],
])('says why a box is null: %#', (logic, warning) => {
  expect(evaluate(file(decision('main', logic)))).toMatchObject({
    result: null,
    warnings: [expect.stringContaining(warning)],
  });
});

it.each([
  [box('for', { in: '[1..1000000000000]', return: '' }), 'budget'],
  [
    context(entry('f', `<functionDefinition>${literal('f()')}</functionDefinition>`), entry('', literal('f()'))),
    'too deeply',
  ],
  [subtraction, 'holds a function'],
])('fails for what cannot end or be stored: %#', (logic, message) => {
  expect(evaluate(file(decision('main', logic)))).toMatchObject({
    ok: false,
    message: expect.stringContaining(message),
  });
});
