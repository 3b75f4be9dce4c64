import { describe, expect, it } from 'vitest';
import { compile, Language, type Mistake, type Role } from '../index.ts';

function mistakesIn(source: string, role: Role = 'value') {
  const found: Mistake[] = [];
  compile(source, { role, onMistake: (mistake) => found.push(mistake) });
  return found;
}

describe('mistakes in an expression', () => {
  it.each([
    ['round(total * 1.19, 2)', 'round half up()'],
    ['lenght(x) > 1', 'string length()'],
    ['upperCase(x)', 'Did you mean upper case()?'],
    ['for x in xs return SUM(x)', 'Did you mean sum()?'],
    ['{ cuont: cuont(xs) }', 'Did you mean count()?'],
    ['[{ tax: function(x) x }, tax(1)]', 'no function "tax"'],
    ['xs[frobnicate(item)]', 'define this one'],
    ['x.includes("a")', 'no method "includes"'],
  ])('finds the unknown function in %s', (source, words) => {
    expect(mistakesIn(source)).toEqual([{ code: 'UNKNOWN_FUNCTION', message: expect.stringContaining(words) }]);
  });

  it.each([
    ['=total', 'STRAY_EQUALS'],
    ['= a > 1 and b', 'STRAY_EQUALS'],
    ['=a between 1 and 2', 'STRAY_EQUALS'],
    ['> 100', 'NOT_A_CONDITION'],
    ['("a > 1")', 'NOT_A_CONDITION'],
    ['x > 1 and < 10', 'NOT_A_CONDITION'],
    ['x = "a" or "b"', 'NOT_A_CONDITION'],
    ['if a then "yes" else "no"', 'NOT_A_CONDITION'],
    ['count(xs[> 1]) = 0', 'NOT_A_CONDITION'],
    ['some x in xs satisfies > 1', 'NOT_A_CONDITION'],
    ['not("a")', 'NOT_A_CONDITION'],
    ['1 < x < 10', 'CHAINED_COMPARISON'],
    ['ok and 10 >= x > low', 'CHAINED_COMPARISON'],
    ['a = b = 1', 'CHAINED_COMPARISON'],
  ])('reports the condition %s as %s', (source, code) => {
    expect(mistakesIn(source, 'condition').map((mistake) => mistake.code)).toEqual([code]);
  });

  it.each([
    '{ f: function(n) if n < 1 then 1 else f(n - 1), r: f(3) }.r',
    '{ f: function() g(), g: function() 1, r: f() }.r',
    '{ lib: { f: function() 1 }, r: lib.f() }',
    '(function(f) f(1))(abs)',
    'for f in [function() 1] return f()',
    '[{ f: function() true }][f()]',
    'date and time("2030-01-01T00:00:00")',
    'x in > 1 and y in (< 1, = 5) or z in [1..5] and ok',
    'x between 1 and 10 and not(y)',
    'a < b = true',
    'a < b and b < c',
    'xs[1] + xs[-1]',
    '"a > 1"',
  ])('finds none in %s', (source) => {
    expect(mistakesIn(source)).toEqual([]);
  });
});

function messagesInCell(source: string) {
  const found: string[] = [];
  new Language().unaryTests(source, ({ message }) => found.push(message));
  return found;
}

describe('mistakes in a cell', () => {
  it.each([
    ['> 1 and < 10', '(1..10)'],
    ['"a" or "b"', '"a", "b"'],
    ['1 < ? < 10', '(1..10)'],
    ['> 1 < 10', '(1..10)'],
    ['1-10', '[1..10]'],
    ['0, [-5 - 2.5]', '[-5..2.5]'],
    ['[10..1]', 'lower end first'],
  ])('mends %s', (source, mend) => {
    expect(messagesInCell(source)).toEqual([expect.stringContaining(mend)]);
  });

  it.each(['-', '= "a"', '? > 1 and ? < 10', 'not("a", "b")', 'not(> 1)', '[1..10]', '-10', 'limit - 10', '10 - 1'])(
    'finds none in %s',
    (source) => {
      expect(messagesInCell(source)).toEqual([]);
    },
  );
});
