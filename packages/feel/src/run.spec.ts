import { describe, expect, it } from 'vitest';
import type { Json } from './index.ts';
import { evaluate, valueOf } from './spec-support/evaluate.ts';

const failure = (message: string) => ({ ok: false, message: expect.stringContaining(message) });

describe('the budget', () => {
  const text = 'a'.repeat(100_000);
  const list = Array.from({ length: 20_000 }, (_, index) => index);
  const variables = { text, list, table: Object.fromEntries(list.map((index) => [`k${index}`, index])) };
  const doubling = 'f: function(a, n) if n = 0 then a else f([a, a], n - 1)';

  it.each([
    'for i in 1..1e15 return i',
    'every i in 1..1e15 satisfies true',
    'for a in list, b in list, c in [] return 1',
    'list[list[false] = []]',
    '{f: function(n) if n = 0 then 1 else f(n - 1) + f(n - 1), r: f(60)}.r',
    '{f: function(a) f(a + a), r: f("a")}.r',
    '{f: function(a) f(concatenate(a, a)), r: f([1])}.r',
    `{${doubling}, r: f(1, 60)}.r`,
    `{${doubling}, r: f(1, 60) = f(1, 60)}.r`,
    `{${doubling}, r: string(f(1, 60))}.r`,
    `{${doubling}, r: flatten(f(1, 60))}.r`,
    `{${doubling}, r: f({a: 1}, 60).a}.r`,
    'replace(text, "a", text)',
    'string join(for i in list return "", text)',
    String.raw`matches(substring(text, 1, 50) + "!", "^(a+)+\1$")`,
    'matches(text, "((a{999}){999}){999}")',
  ])('ends %s', (source) => {
    expect(evaluate(source, variables)).toEqual(failure('budget of 1000000 steps'));
  });

  // A thousand turns cost next to nothing by themselves, so only a charge for the size of the data ends these.
  it.each([
    'upper case(text)',
    'contains(text, "b")',
    'split(text, "b")',
    'to base64(text)',
    'number(text)',
    'string(1e6000)',
    'to json(list)',
    'reverse(list)',
    'sort(list)',
    'sum(list)',
    'distinct values(list)',
    'list contains(list, -1)',
    '-1 in list',
    'list = list',
    'list instance of list<number>',
    'get entries(table)',
    'context put(table, "a", 1)',
    'exp(1.5)',
  ])('charges %s for its size', (source) => {
    const loop = (body: string) => `every i in 1..1000 satisfies is defined([${body}])`;

    expect(evaluate(loop('1'), variables)).toMatchObject({ ok: true });
    expect(evaluate(loop(source), variables)).toEqual(failure('budget'));
  });

  it('leaves room for ordinary work on 10,000 items', () => {
    const lines = list.slice(0, 10_000).map((id) => ({ id, price: 0.1, count: 3 }));

    expect(valueOf('sum(for line in lines[count > 0] return line.price * line.count)', { lines })).toBe(3000);
    expect(valueOf('count(distinct values(lines.id))', { lines })).toBe(10_000);
    expect(valueOf('count(append(lines, 1))', { lines })).toBe(10_001);
  });

  it('comes from the environment', () => {
    expect(evaluate('for i in 1..100 return i', {}, { budget: 50 })).toEqual(failure('budget of 50 steps'));
  });

  it('is spent alike whether or not a pattern was used before', () => {
    const outcomes = (name: string) =>
      Array.from(
        { length: 60 },
        (_, index) => evaluate(`matches("a", "${name}[b-c]+")`, {}, { budget: 10 * index }).ok,
      );

    const first = outcomes('x');

    expect(new Set(first)).toEqual(new Set([false, true]));
    expect(outcomes('x')).toEqual(first);
  });
});

describe('the stack', () => {
  let deep: Json = [];
  for (let level = 0; level < 100_000; level++) deep = [deep];

  it.each([
    '{f: function(n) f(n + 1), r: f(1)}.r',
    '{f: function(n) [1][f(n)], r: f(1)}.r',
    '{f: function(n) for a in [1], b in [1] return f(n), r: f(1)}.r',
    '{f: function(n) sort([1, 2], function(a, b) f(n)), r: f(1)}.r',
    '{f: function(n) 1 in (f(?)), r: f(1)}.r',
    'deep = deep',
    'string(deep)',
    'flatten(deep)',
    'deep.a',
    'distinct values([deep, deep])',
  ])('does not overflow for %s', (source) => {
    expect(evaluate(source, { deep })).toEqual(failure('too deeply'));
  });

  it('refuses a result of more than 100 levels', () => {
    expect(evaluate('deep', { deep })).toEqual(failure('more than 100 levels'));
  });

  it('allows a recursion of 200 calls', () => {
    expect(valueOf('{f: function(n) if n = 0 then 0 else 1 + f(n - 1), r: f(200)}.r')).toBe(200);
  });
});

it('keeps at most 20 warnings, each once', () => {
  expect(evaluate('[a, a]')).toMatchObject({ warnings: ['There is no variable "a".'] });
  expect(evaluate('for i in 1..50 return [][i]')).toHaveProperty('warnings.length', 20);
});
