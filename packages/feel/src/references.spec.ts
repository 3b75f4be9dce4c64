import { describe, expect, it } from 'vitest';
import { Language } from './language.ts';

const feel = new Language();

const written = (source: string, places: { from: number; to: number }[] = []): string[] =>
  places.map(({ from, to }) => source.slice(from, to));

describe('references', () => {
  it('give where each variable and its members are written', () => {
    const source = 'first  name + `a-b`.c . `d e` + count(count) + "x" // y';
    const { variables } = feel.references(source);
    expect(variables.map(({ name }) => name)).toEqual(['first name', 'a-b', 'count']);
    expect(written(source, variables)).toEqual(['first  name', '`a-b`', 'count']);
    expect(written(source, variables[1]?.members)).toEqual(['c', '`d e`']);
  });

  it('follow what is read through a loop and a filter', () => {
    const [lines, least] = feel.references('for line in order.lines[item.qty > least] return line.price * 2').variables;
    expect(lines?.readings).toContainEqual({ steps: ['lines', null, 'price'], type: 'number', texts: [] });
    expect(least?.filters).toMatchObject([{ items: { steps: ['lines', null] }, names: ['least'], needsNoKey: true }]);
  });

  it('give the keys of a result only if it is written out', () => {
    const source = 'if a then { "b": 1, c: { d: b } } else { b: 2 }';
    expect(written(source, feel.references(source).keys)).toEqual(['"b"', 'c', 'b', 'b']);
    expect(feel.references('if a then { b: 1 } else c').keys).toBeUndefined();
  });

  it('are found in a table’s cell', () => {
    expect(feel.references('not(< low, ? > high)', 'tests').variables.map(({ name }) => name)).toEqual(['low', 'high']);
  });
});

describe('pieces', () => {
  it.each([
    ['if date and time(a b) then null', 'keyword name symbol name symbol keyword literal'],
    ['1 /* a */ + "b" // c', 'number comment symbol string comment'],
    ['a == "open', 'name symbol string'],
    ['a + `open', 'name symbol name'],
    ['a /* open', 'name comment'],
  ])('of %s', (source, kinds) => {
    expect(feel.pieces(source).map(({ kind }) => kind)).toEqual(kinds.split(' '));
  });
});
