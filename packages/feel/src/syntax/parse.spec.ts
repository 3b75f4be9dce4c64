import { describe, expect, it } from 'vitest';
import { compile, FeelSyntaxError } from '../index.ts';
import { evaluate, picker, valueOf } from '../spec-support/evaluate.ts';

function errorOf(source: string): FeelSyntaxError | undefined {
  try {
    compile(source);
    return undefined;
  } catch (error) {
    if (error instanceof FeelSyntaxError) return error;
    throw error;
  }
}

describe('a syntax error', () => {
  it.each([
    [' ', 0, 'is empty'],
    ['1 +', 3, 'ends too early'],
    ['if a then b', 11, 'ends too early'],
    ['(1', 2, 'ends too early'],
    ['a = "b', 4, 'Close it with "'],
    ['1 /* 2', 2, 'Close it with */'],
    ['a == 1', 2, 'Write = instead'],
    ['a <> 1', 2, 'Write != instead'],
    ['a => 1', 2, 'Write >= instead'],
    ['a =< 1', 2, 'Write <= instead'],
    ['a && b', 2, 'as words'],
    ['!a', 0, 'not('],
    ['a % 2', 2, 'modulo('],
    ["a = 'b'", 4, 'double quotes'],
    ['${a}', 0, 'Write FEEL'],
    ['1 2', 2, 'Unexpected'],
    ['`a` `b`', 4, 'Unexpected'],
  ])('in %j is at %i, and says: %s', (source, position, advice) => {
    expect(errorOf(source)).toMatchObject({ position, message: expect.stringContaining(advice) });
  });
});

describe('a large expression', () => {
  describe.each([301, 5000])('of %i levels', (levels) => {
    it.each([
      ['(', '1', ')'],
      ['[', '1', ']'],
      ['{a: ', '1', '}'],
      ['f(', '1', ')'],
      ['-', 'a', ''],
      ['', '1', ' + some_amount'],
      ['', 'a', '.b'],
      ['', 'a', '[1]'],
      ['a in ', '1', ''],
      ['if a then b else ', 'c', ''],
      ['function() ', '1', ''],
    ])('%s%s%s is refused with the limit', (before, middle, after) => {
      expect(errorOf(before.repeat(levels) + middle + after.repeat(levels))?.message).toContain('more than 300');
    });
  });

  it('keeps its meaning just below the limit', () => {
    expect(valueOf(`if true then 0 else 1${' + some_long_name'.repeat(290)}`, { some_long_name: 1 })).toBe(0);
    expect(valueOf(`${'('.repeat(290)}1${')'.repeat(290)}`)).toBe(1);
  });

  it('may be wide', () => {
    expect(valueOf(`sum([${'1, '.repeat(10_000)}1])`)).toBe(10_001);
  });

  it('is refused past 500,000 characters', () => {
    expect(errorOf(`"${'a'.repeat(500_000)}"`)?.message).toContain('longer than 500000');
  });
});

it('answers any string of tokens with a value or a syntax error', () => {
  const tokens =
    '1 -2.5 "a" @"P1D" @ a `b` ? null true ( ) [ ] { } , : . .. + - * ** / < > = != -> and or in not if then else for return some satisfies between instance of function external list context range number'.split(
      ' ',
    );
  const pick = picker(1);
  const sources = Array.from({ length: 20_000 }, (_, index) =>
    Array.from({ length: 1 + (index % 7) }, () => pick(tokens)).join(' '),
  );

  const valid = sources.filter((source) => !errorOf(source));

  expect(valid.length).toBeGreaterThan(500);
  for (const source of valid) expect(() => evaluate(source, { a: [1], b: 2 }), source).not.toThrow();
});
