import { describe, expect, it } from 'vitest';
import { compile } from './index.ts';
import { evaluate, itGives, itWarns, NOW, valueOf } from './spec-support/evaluate.ts';

const order = {
  lines: [
    { sku: 'a', price: 1.1, count: 2 },
    { sku: 'b', price: 2.2, count: 1 },
    { sku: 'c', price: 30, count: 0 },
  ],
};

describe('numbers', () => {
  itGives(
    [
      ['0.1 + 0.2 = 0.3', true],
      ['order.lines[1].price + order.lines[2].price', 3.3],
      ['19.99 * 3', 59.97],
      ['1.1 - 1', 0.1],
      ['string(2 / 3)', '0.6666666666666666666666666666666667'],
      ['string(9007199254740991 + 2)', '9007199254740993'],
      ['string(1e21)', '1000000000000000000000'],
      ['1e3 + 25E-2 + .5', 1000.75],
      ['2.50 = 2.5', true],
      ['0 * -1', 0],
      ['2 ** -2', 0.25],
      ['9 ** 0.5', 3],
      ['10 ** 40', 1e40],
    ],
    { order },
  );
  itWarns([
    ['1 / 0', 'divide by zero'],
    ['1 / (0.1 - 0.1)', 'divide by zero'],
    ['1e6000 * 1e6000', 'too large'],
    ['1e7000', 'too large'],
    ['(-8) ** 0.5', 'not a number'],
    ['"1" + 1', 'Cannot apply + to a string and a number'],
    ['-"a"', 'Cannot negate a string'],
  ]);
});

describe('precedence', () => {
  itGives([
    ['1 + 2 * 3', 7],
    ['10 - 3 - 2', 5],
    ['24 / 4 / 2', 3],
    ['-3 ** 2', 9],
    ['2 ** 3 ** 2', 64],
    ['1 - -1', 2],
    ['true or true and false', true],
    ['1 + 4 in [1..5] and false', false],
    ['5 in > 3 and 1 < 2', true],
    ['5 in (4, 5) = true', true],
    ['5 between 1 and 3 + 4 and false', false],
    ['9 between 1 and 7 or true', true],
    ['1 instance of number and 2 instance of string', false],
    ['if true then 1 else 2 + 3', 1],
    ['not(true) or true', true],
  ]);
});

describe('logic and comparison', () => {
  itGives([
    ['[true and null, false and null, null and false, true and 1]', [null, false, false, null]],
    ['[true or null, null or true, false or null, false or false]', [true, true, null, false]],
    ['[null = null, 1 = null, 1 != null]', [true, false, true]],
    ['["a" < "b", "B" < "a", 2 <= 2, 2 > 2]', [true, true, true, false]],
    ['[[1, [2]] = [1, [2]], [1] = [1, 1]]', [true, false]],
    ['[{a: 1, b: 2} = {b: 2, a: 1}, {a: null} = {b: null}]', [true, false]],
    ['[[1..2] = [1..2], [1..2] = [1..2)]', [true, false]],
    ['if null then 1 else 2', 2],
    ['false and assert(1, false)', false],
    ['[1 in [1..5], 1 in (1..5], 5 in ]1..5[, 5 in [1..5)]', [true, false, false, false]],
    ['[3 in (1, 2), 3 in (< 1, > 2), 3 in [1, 3], 3 in [[1..2], [3..4]], 3 in != 3]', [false, true, true, true, false]],
    ['4 in (even(?))', true],
    ['"c" between "a" and "d"', true],
  ]);
  itWarns([
    ['1 = "1"', 'Cannot compare a number with a string'],
    ['null < 1', 'Cannot compare null with a number'],
    ['true < false', 'Cannot compare'],
  ]);
});

describe('strings', () => {
  itGives([
    ['"a" + "b"', 'ab'],
    [String.raw`"\"\\\n\t\u00e9\U01F600"`, '"\\\n\té😀'],
    [String.raw`"\d"`, '\\d'],
    ['"http://a/*" /* one */ + "b" // two', 'http://a/*b'],
  ]);
});

describe('lists and contexts', () => {
  itGives(
    [
      ['[[4, 5, 6][1], [4, 5, 6][-1], [4, 5, 6][1 + 1]]', [4, 6, 5]],
      ['[4, 5, 6][item > 4]', [5, 6]],
      ['7[1]', 7],
      ['[][item > 1]', []],
      ['order.lines.sku', ['a', 'b', 'c']],
      ['order.lines[count > 0 and price > 2].sku', ['b']],
      ['order.lines[item.sku = "c"][1].price', 30],
      ['[{a: 1}, {b: 2}].a', [1, null]],
      ['[{a: 1}, {b: 2}][a < 5]', [{ a: 1 }]],
      ['{a: 1, "b c": a + 1, d: {e: b c * 2}}', { a: 1, 'b c': 2, d: { e: 4 } }],
      ['{order: order.lines[1].sku}', { order: 'a' }],
      ['[[1..5).start, [1..5).end included, (< 5).start]', [1, false, null]],
    ],
    { order },
  );
  itWarns([
    ['[1][0]', 'no item at position 0'],
    ['[1][2]', 'no item at position 2'],
    ['{a: 1}.b', 'no entry "b"'],
    ['{a: 1, a: 2}', 'the key "a" twice'],
    ['"abc".length', 'Cannot read "length" of a string'],
    ['null[1]', 'Cannot filter or index null'],
  ]);
});

describe('loops', () => {
  itGives([
    ['for a in [1, 2], b in [a, 10] return a * b', [1, 10, 4, 20]],
    ['for i in 3..1 return i', [3, 2, 1]],
    ['for i in [1..4) return i', [1, 2, 3]],
    ['for d in @"2030-02-27"..@"2030-03-01" return d', ['2030-02-27', '2030-02-28', '2030-03-01']],
    ['for i in 1..6 return if i < 3 then 1 else partial[-1] + partial[-2]', [1, 1, 2, 3, 5, 8]],
    ['[some i in [1, 2] satisfies i > 1, some i in [] satisfies true]', [true, false]],
    ['[every i in [1, 2] satisfies i > 1, every i in [] satisfies false]', [false, true]],
    ['every i in [1, null] satisfies i > 0', null],
    ['some i in 1..1000000000000 satisfies i = 3', true],
  ]);
  itWarns([
    ['for i in null return i', 'Cannot iterate over null'],
    ['for i in 1..2.5 return i', 'use whole numbers'],
  ]);
});

describe('functions', () => {
  itGives([
    ['(function(a, b) a - b)(b: 1, a: 3)', 2],
    ['(function(a, b) [a, b])(b: 1)', [null, 1]],
    ['{f: function(n) if n < 2 then 1 else n * f(n - 1), r: f(10)}.r', 3_628_800],
    ['{adder: function(a) function(b) a + b, r: adder(1)(2)}.r', 3],
    ['{apply: function(f, a) f(a), r: apply(abs, -2)}.r', 2],
    ['(function(a: list<number>) a)(1)', [1]],
    ['(function(a: number) a)([1])', 1],
    ['(function(a: date and time) a)(@"2030-01-01")', '2030-01-01T00:00:00Z'],
  ]);
  itWarns([
    ['nothing(1)', 'no function "nothing"'],
    ['(function(a) a)(1, 2)', 'takes 1 arguments, but was given 2'],
    ['(function(a) a)(b: 1)', 'no parameter "b"'],
    ['(function(a: number) 1)("x")', 'does not fit the type number'],
    ['abs("x")', 'abs() cannot take (a string). It takes (n: number)'],
  ]);

  it('fails where an external function is called, not where it is defined', () => {
    const definition = 'function(a) external {java: {class: "C", method signature: "m(int)"}}';

    expect(valueOf(`{f: ${definition}, r: 1}.r`)).toBe(1);
    expect(evaluate(`{f: ${definition}, r: f(1)}.r`)).toEqual({ ok: false, message: expect.stringMatching(/Java/) });
  });
});

describe('instance of', () => {
  itGives([
    ['[1 instance of Any, null instance of Any, null instance of number]', [true, false, false]],
    ['[now() instance of date and time, now() instance of date]', [true, false]],
    ['[@"P1D" instance of days and time duration, @"P1D" instance of years and months duration]', [true, false]],
    ['[[1] instance of list<number>, [1, "a"] instance of list<number>]', [true, false]],
    ['[{a: 1, b: 2} instance of context<a: number>, {} instance of context<a: number>]', [true, false]],
    ['[[1..2] instance of range<number>, [1..2] instance of range<string>]', [true, false]],
    ['(function(a) a) instance of function<number> -> number', true],
    ['(function() 1) instance of function<> -> number', true],
  ]);
  itWarns([['1 instance of money', 'does not exist']]);
});

describe('results', () => {
  it.each([
    ['function(a) a', 'holds a function'],
    ['9007199254740993', 'Use string()'],
    ['[2 ** 64]', 'Use string()'],
    ['1e400', 'Use string()'],
  ])('%s is refused rather than changed', (source, message) => {
    expect(evaluate(source)).toEqual({ ok: false, message: expect.stringContaining(message) });
  });

  itGives([
    ['1 / 3', 0.3333333333333333],
    ['[1..5)', '[1..5)'],
  ]);

  it('shares nothing with the variables', () => {
    expect(valueOf('order', { order })).toEqual(order);
    expect(valueOf('order.lines', { order })).not.toBe(order.lines);
  });

  it('asks only for the variables that it needs, anew in each evaluation', () => {
    const asked: string[] = [];
    const expression = compile('if flag then yes else no');
    const run = (flag: boolean) =>
      expression.evaluate({ now: NOW, variable: (name) => (asked.push(name), name === 'flag' ? flag : name) });

    expect([run(true), run(false)]).toMatchObject([{ value: 'yes' }, { value: 'no' }]);
    expect(asked).toEqual(['flag', 'yes', 'flag', 'no']);
  });

  it('lets an error of the environment through', () => {
    const variable = () => {
      throw new RangeError('not loaded');
    };

    expect(() => compile('[1][a]').evaluate({ now: NOW, variable })).toThrow('not loaded');
  });
});
