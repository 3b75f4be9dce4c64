import { describe, expect, it } from 'vitest';
import { evaluate, itGives, itWarns, valueOf } from '../spec-support/evaluate.ts';

describe('names of several words', () => {
  itGives(
    [
      ['first name + "!"', 'Ann!'],
      ['first \n name', 'Ann'],
      ['date(date of birth).year', 2000],
      ['if line 2 > 1 then line 2 else 0', 5],
      ['order.total price * 2', 8],
      ['order.in + order.for', 3],
      ['`Profit and Loss` + order.`a-b`', 16],
      ['größe * 価格', 6],
      ['a-b', 1],
      ['{a-b: 10, c: a-b}.c', 10],
      ['{Profit and Loss: 1, c: Profit and Loss + 1}.c', 2],
      ['(function(net amount, tax-rate) net amount * tax-rate)(10, 2)', 20],
      ['for each line in [1] return each line', [1]],
    ],
    {
      'first name': 'Ann',
      'date of birth': '2000-05-06',
      'line 2': 5,
      'Profit and Loss': 7,
      order: { 'total price': 4, in: 1, for: 2, 'a-b': 9 },
      größe: 2,
      価格: 3,
      a: 3,
      b: 2,
    },
  );
});

describe('a variable with the name of a built-in', () => {
  itGives(
    [
      ['count([1, 2]) + count', 5],
      ['date(date).month', 4],
      ['string(string) + string', 'ss'],
      ['{count: 9, r: count([count])}.r', 1],
      ['{count: function(a) 9, r: count([])}.r', 9],
    ],
    { count: 3, date: '2030-04-01', string: 's' },
  );
  itWarns([['sum', 'no variable "sum"']]);
  itGives([['[is defined(sum), get or else(sum, 0)]', [false, 0]]]);
});

describe("the names of JavaScript's own members", () => {
  itWarns([
    ['constructor', 'no variable'],
    ['{}.constructor', 'no entry'],
    ['from json("{}").__proto__', 'no entry'],
    ['toString()', 'no function'],
    ['now().epochNanos', 'Cannot read'],
    ['1 instance of constructor', 'does not exist'],
  ]);

  it.each([
    '{__proto__: {a: 1}}',
    'context put({}, ["__proto__", "a"], 1)',
    'context([{key: "__proto__", value: {a: 1}}])',
    'context merge([given])',
    'from json(to json(given))',
    '{__proto__: __proto__}',
  ])('%s keeps __proto__ as a key', (source) => {
    const variables = JSON.parse('{"__proto__": {"a": 1}, "given": {"__proto__": {"a": 1}}}');

    expect(JSON.stringify(valueOf(source, variables))).toBe('{"__proto__":{"a":1}}');
    expect({}).not.toHaveProperty('a');
  });

  it.each([{ kind: 'date' }, { toStringTag: '[object Decimal]', s: 1, e: 0, d: [1] }])(
    '%j stays a context',
    (given) => {
      expect(evaluate('[given instance of context, given]', { given })).toMatchObject({ value: [true, given] });
    },
  );
});
