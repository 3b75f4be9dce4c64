import { describe, expect, it } from 'vitest';
import { evaluate, itGives, itWarns, NOW, valueOf } from '../spec-support/evaluate.ts';
import { builtInNames } from './index.ts';

describe('numbers', () => {
  itGives([
    ['[decimal(2.5, 0), decimal(3.5, 0), decimal(1250, -2), decimal(2.5, 0, "HALF_UP")]', [2, 4, 1200, 3]],
    ['[floor(-2.1), floor(2.19, 1), ceiling(-2.9), ceiling(2.11, 1)]', [-3, 2.1, -2, 2.2]],
    ['[round up(-2.01, 1), round down(-2.09, 1)]', [-2.1, -2]],
    ['[round half up(1.005, 2), round half down(1.005, 2)]', [1.01, 1]],
    ['[abs(-2.5), abs(n: -1), abs(number: -1)]', [2.5, 1, 1]],
    ['[modulo(7, 3), modulo(-7, 3), modulo(7, -3), modulo(1.1, 0.5)]', [1, 2, -2, 0.1]],
    ['[sqrt(2.25), decimal(exp(1), 5), decimal(log(2), 5)]', [1.5, 2.71828, 0.69315]],
    ['[odd(-3), even(-3), even(0), odd(1.5)]', [true, false, true, false]],
    ['[number("-1.5"), number("1.234,5", ".", ","), number("1 000", " ")]', [-1.5, 1234.5, 1000]],
    ['[sum([0.1, 0.2]), sum(1, 2), product(2, 2.5), mean(1, 2)]', [0.3, 3, 5, 1.5]],
    ['[median(9, 1, 4), median(9, 1, 4, 2), stddev(1, 3, 5), mode(3, 1, 3, 1, 2)]', [4, 3, 2, [1, 3]]],
    ['[min(2, 1), max(["a", "b"]), max(@"2030-01-01", @"2029-01-01")]', [1, 'b', '2030-01-01']],
  ]);
  itWarns([
    ['number("1x")', 'is not a number'],
    ['number("1", ",", ",")', 'between groups'],
    ['decimal(1, 7000)', 'A scale must be'],
    ['sqrt(-1)', 'not a number'],
    ['modulo(1, 0)', 'divide by zero'],
    ['sum([])', 'at least 1'],
    ['sum([1, null])', 'only numbers'],
    ['max(1, "a")', 'Cannot compare'],
  ]);
});

describe('strings', () => {
  itGives([
    ['[substring("invoice", 3), substring("invoice", -3, 2), substring("a😀b", 2, 1)]', ['voice', 'ic', '😀']],
    ['string length("a😀")', 2],
    ['[upper case("straße"), lower case("ÀB"), trim(" a b ")]', ['STRASSE', 'àb', 'a b']],
    ['[substring before("a@b@c", "@"), substring after("a@b@c", "@"), substring after("a", "x")]', ['a', 'b@c', '']],
    ['[contains("abc", "bc"), starts with("abc", "bc"), ends with("abc", "bc")]', [true, false, true]],
    [`string length(substring before("${'ab'.repeat(300)}c", "${'ab'.repeat(150)}c"))`, 300],
    ['[is blank(" "), is blank(" a")]', [true, false]],
    ['[string join(["a", null, "b"]), string join(["a", "b"], "-", "<", ">")]', ['ab', '<a-b>']],
    ['[string(1.50), string(null), string([1, "a", {b: true}])]', ['1.5', null, '[1, "a", {b: true}]']],
    ['[to base64("é!"), from base64("w6kh")]', ['w6kh', 'é!']],
    ['to json({a: [1.5, null], b: @"P1D"})', '{"a":[1.5,null],"b":"P1D"}'],
    [String.raw`from json("{\"a\": [0.5, \"\\\"12345678901234567890\"]}")`, { a: [0.5, '"12345678901234567890'] }],
  ]);
  itWarns([
    ['substring("a", 0)', 'counts positions from 1'],
    ['string join([1])', 'strings only'],
    ['from base64("*")', 'not Base64'],
    ['from json("{")', 'not JSON'],
    ['from json("[12345678901234567890]")', 'too large to keep exactly'],
    ['from json("1e999")', 'too large'],
  ]);
});

describe('lists', () => {
  itGives([
    ['[count([1, [2, 3]]), is empty([]), list contains([[1], null], null)]', [2, true, true]],
    ['index of([1, 2, 1.0], 1)', [1, 3]],
    ['[sublist([1, 2, 3], 2), sublist([1, 2, 3], -2, 1), sublist([1], 2)]', [[2, 3], [2], []]],
    ['append([1], 2, [3])', [1, 2, [3]]],
    ['concatenate([1], [2, [3]])', [1, 2, [3]]],
    [
      '[insert before([1, 3], 2, 2), remove([1, 2, 3], -1), reverse([1, 2])]',
      [
        [1, 2, 3],
        [1, 2],
        [2, 1],
      ],
    ],
    ['list replace([1, 2], 2, 9)', [1, 9]],
    ['list replace([1, 5], function(old, new) old < new, 3)', [3, 5]],
    ['union([1, 2], [2, 3])', [1, 2, 3]],
    ['distinct values([1, 1.0, "1", {a: 1, b: 2}, {b: 2, a: 1}])', [1, '1', { a: 1, b: 2 }]],
    ['duplicate values([3, 1, 3, 3, 2])', [3]],
    ['flatten([1, [[2], []], 3])', [1, 2, 3]],
    ['sort(["b", "a"])', ['a', 'b']],
    ['sort([{k: 1, v: 1}, {k: 2, v: 2}, {k: 1, v: 3}], function(a, b) a.k > b.k).v', [2, 1, 3]],
    ['partition([1, 2, 3], 2)', [[1, 2], [3]]],
    ['[all([]), all(true, null), all(false, null), and([true])]', [true, null, false, true]],
    ['[any([]), any(true, null), any(false, null), or([false])]', [false, true, null, false]],
  ]);
  itWarns([
    ['count(null)', 'cannot take (null)'],
    ['remove([1], 2)', 'no position 2'],
    ['sort([1, "a"])', 'could not tell'],
    ['partition([1], 0)', 'at least 1'],
  ]);
});

describe('contexts', () => {
  itGives([
    ['[get value({a: 1}, "a"), get value({a: {b: 2}}, ["a", "b"]), get value({}, "a")]', [1, 2, null]],
    ['get entries({a: 1})', [{ key: 'a', value: 1 }]],
    ['context([{key: "a", value: null}])', { a: null }],
    ['{a: {x: {y: 1}}, b: context put(a, ["x", "z"], 2)}', { a: { x: { y: 1 } }, b: { x: { y: 1, z: 2 } } }],
    [
      '[context merge([{a: 1}, {a: 2, b: 3}]), context merge({a: 1}, {b: 2})]',
      [
        { a: 2, b: 3 },
        { a: 1, b: 2 },
      ],
    ],
    ['put all(put({}, "a", 1), {b: 2})', { a: 1, b: 2 }],
  ]);
  itWarns([
    ['context([{key: "a", value: 1}, {key: "a", value: 2}])', 'twice'],
    ['context put({a: 1}, ["a", "b"], 2)', 'not a context'],
    ['context merge([{}, 1])', 'Only contexts'],
  ]);
});

describe('ranges', () => {
  it.each([
    ['before', '1, (1..5]', '1, [1..5]'],
    ['after', '5, [1..5)', '5, [1..5]'],
    ['meets', '[1..3], [3..5]', '[1..3), [3..5]'],
    ['met by', '[3..5], [1..3]', '(3..5], [1..3]'],
    ['overlaps', '[1..3], [3..5]', '[1..3], (3..5]'],
    ['overlaps before', '[1..4], [3..5]', '[3..5], [1..4]'],
    ['overlaps after', '[3..5], [1..4]', '[1..4], [3..5]'],
    ['finishes', '5, [1..5]', '5, [1..5)'],
    ['finished by', '[1..5], [2..5]', '[2..5], [1..5]'],
    ['includes', '> 1, [2..5]', '[1..5), 5'],
    ['during', '[2..3], [1..5]', '[1..5], (1..5]'],
    ['starts', '[1..2], [1..5]', '(1..2], [1..5]'],
    ['started by', '[1..5], 1', '(1..5], 1'],
    ['coincides', '[1..5), [1..5)', '[1..5), [1..5]'],
  ])('%s holds for %s, but not for %s', (name, holds, fails) => {
    expect(valueOf(`[${name}(${holds}), ${name}(${fails})]`)).toEqual([true, false]);
  });

  itGives([['[range("[1..5)") = [1..5), 9 in range("(1..)")]', [true, true]]]);
  itWarns([['range("[5..1]")', 'is not a range']]);
});

describe('missing values', () => {
  it('are asked about without a warning', () => {
    expect(evaluate('[is defined(a.b), is defined(0), get or else(a, 1), get or else(false, 1)]')).toEqual({
      ok: true,
      value: [false, true, 1, false],
      warnings: [],
    });
  });

  it('fail an assertion', () => {
    expect(valueOf('assert(a, a > 0)', { a: 1 })).toBe(1);
    expect(evaluate('[assert(a, a > 0, "a is needed")]')).toEqual({
      ok: false,
      message: 'Assertion failed: a is needed',
    });
  });

  itGives([['fromAi(value: 1, type: "number")', 1]]);
});

describe('random values', () => {
  const source = '[uuid(), uuid(), random number()]';

  it('depend only on the environment', () => {
    expect(valueOf(source, {}, { seed: 'a' })).toEqual(valueOf(source, {}, { seed: 'a' }));
    expect(valueOf(source, {}, { seed: 'a' })).not.toEqual(valueOf(source, {}, { seed: 'b' }));
    expect(valueOf(source, {}, { now: NOW })).not.toEqual(valueOf(source, {}, { now: NOW + 1 }));
  });

  it('have the right form and spread', () => {
    expect(valueOf('uuid()')).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    expect(valueOf('count(distinct values(for i in 1..1000 return uuid()))')).toBe(1000);
    expect(valueOf('sort(distinct values(for i in 1..1000 return floor(random number() * 4)))')).toEqual([0, 1, 2, 3]);
  });
});

it.each([...builtInNames()])('%s() answers any arguments without throwing', (name) => {
  const values =
    '[null, true, 0, -1.5, 1e30, -1e6000, "", "Z", [], [null, [1]], {}, now(), @"-999999999-01-01", @"10:00:00@Asia/Tokyo", @"-P1D", @"P1M", [1..2], (< null), function(a, b) a]';
  const calls = `[${name}(), ${name}(a), ${name}(a, b), ${name}(a, b, b), ${name}(a, a, b), ${name}(a, b, a, b)]`;
  const source = `{values: ${values}, r: count(for a in values, b in values return ${calls})}.r`;

  const evaluation = evaluate(source, {}, { budget: 1e8 });

  expect(evaluation).toMatchObject(['assert', 'to json'].includes(name) ? { ok: false } : { ok: true, value: 361 });
});
