import { describe, expect, it } from 'vitest';
import { itGives, itWarns, picker, valueOf } from '../spec-support/evaluate.ts';

const { raw } = String;

describe('patterns', () => {
  itGives([
    ['[matches("invoice", "voi"), matches("invoice", "^voi")]', [true, false]],
    ['[matches("É", "é", "i"), matches("AB", "(?i)ab"), matches("ab", "a b", "x")]', [true, true, true]],
    [raw`[matches("a\nb", "a.b"), matches("a\nb", "a.b", "s"), matches("a\nb", "^b$", "m")]`, [false, true, true]],
    ['[matches("a.b", ".", "q"), matches("ab", ".", "q")]', [true, false]],
    ['matches("😀", "^.$")', true],
    [raw`[matches("é", "\p{Ll}"), matches("é", "\w"), matches("λ", "\p{IsGreek}")]`, [true, false, true]],
    ['extract("abcde", "[a-z-[aeiou]]")', ['b', 'c', 'd']],
    [raw`extract("aa ab bb", "(\w)\1")`, ['aa', 'bb']],
    [raw`extract("1kg €2 3kg", "\d(?=kg)|(?<=€)\d")`, ['1', '2', '3']],
    [raw`replace("2030-06", "(\d+)-(\d+)", "$2/$1 \$")`, '06/2030 $'],
    ['replace("ab", "(?<first>a)", "${first}${first}")', 'aab'],
    ['replace("aAa", "a", "-", "i")', '---'],
    [
      '[split("a, b,,", ", ?"), split("abc", "")]',
      [
        ['a', 'b', '', ''],
        ['a', 'b', 'c'],
      ],
    ],
    [`matches("${'a'.repeat(60)}!", "^(a+)+$")`, false],
  ]);
  itWarns([
    ['matches("a", "(")', 'never closed'],
    ['matches("a", "*")', 'nothing to repeat'],
    ['matches("a", "[b-a]")', 'runs backwards'],
    ['matches("a", "a", "g")', 'the only flags'],
    [raw`matches("a", "\2")`, 'back-reference'],
    [`matches("a", "${'('.repeat(60)}")`, 'nests too deeply'],
  ]);

  it("finds what JavaScript's own engine finds", () => {
    const pick = picker(7);
    const term = (depth: number): string => {
      const atom =
        depth > 0 && pick([true, false]) ? `(${choice(depth - 1)})` : pick(['a', 'b', '.', '[ab]', '[^a]', raw`\d`]);
      return atom + pick(['', '', '*', '+', '?', '*?', '+?', '{2}', '{1,2}']);
    };
    // Each branch takes a character: engines disagree on a loop whose turn takes none.
    const branch = (depth: number) => pick(['', '', '', '^', '(?!b)', '(?<=a)']) + term(depth) + pick(['a', 'b', '.']);
    const choice = (depth: number): string =>
      pick([true, false]) ? branch(depth) : `${branch(depth)}|${branch(depth)}`;

    for (let round = 0; round < 2000; round++) {
      const pattern = choice(2) + pick(['', '$', 'a*']);
      const text = Array.from({ length: round % 12 }, () => pick(['a', 'a', 'b', '1'])).join('');

      const found = valueOf('extract(text, pattern)', { text, pattern });

      expect(found, `${pattern} in ${text}`).toEqual(text.match(new RegExp(pattern, 'g')) ?? []);
    }
  });
});
