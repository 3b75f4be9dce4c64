import { describe, expect, it } from 'vitest';
import { decision, evaluate, file, resultOf, table, text } from '../spec-support/model.ts';

const model = (parts: Parameters<typeof table>[0]) => file(decision('main', table(parts)));

describe('hit policies', () => {
  const ranked = `<output name="fee"><outputValues>${text('30, 10, 20')}</outputValues></output>`;
  const rules = [
    ['> 0', '20'],
    ['> 1', '30'],
    ['> 2', '10'],
    ['> 3', '20'],
  ];
  const withPolicy = (attributes: string) => model({ attributes, inputs: ['n'], outputs: [ranked], rules });

  it.each([
    ['hitPolicy="FIRST"', null, 20, 20],
    ['hitPolicy="PRIORITY"', null, 20, 30],
    ['hitPolicy="RULE ORDER"', null, [20], [20, 30, 10, 20]],
    ['hitPolicy="OUTPUT ORDER"', null, [20], [30, 10, 20, 20]],
    ['hitPolicy="COLLECT"', null, [20], [20, 30, 10, 20]],
    ['hitPolicy="COLLECT" aggregation="SUM"', null, 20, 80],
    ['hitPolicy="COLLECT" aggregation="MIN"', null, 20, 10],
    ['hitPolicy="COLLECT" aggregation="MAX"', null, 20, 30],
    ['hitPolicy="COLLECT" aggregation="COUNT"', 0, 1, 4],
  ])('%s gives %j for no hit, %j for one and %j for all', (attributes, ...results) => {
    expect([0, 1, 4].map((n) => resultOf(withPolicy(attributes), { n }))).toEqual(results);
  });

  it.each(['', 'hitPolicy="UNIQUE"', 'hitPolicy="ANY"'])('%j fails for hits that disagree', (attributes) => {
    expect(resultOf(withPolicy(attributes), { n: 1 })).toBe(20);
    expect(evaluate(withPolicy(attributes), { n: 2 })).toMatchObject({
      ok: false,
      decisionId: 'main',
      message: expect.stringContaining('Rules 1, 2 of "main" match'),
      trace: [{ matchedRules: [{ number: 1 }, { number: 2 }] }],
    });
  });

  it.each([
    ['hitPolicy="ANY"', ['1', '1.0'], 1],
    ['hitPolicy="COLLECT" aggregation="SUM"', ['0.1', '', '0.2'], 0.3],
    ['hitPolicy="COLLECT" aggregation="COUNT"', ['', ''], 2],
    ['hitPolicy="COLLECT" aggregation="MIN"', ['@"2031-01-01"', '@"2030-01-01"'], '2030-01-01'],
  ])('%s of %j is %j', (attributes, outputs, result) => {
    expect(resultOf(model({ attributes, inputs: [], rules: outputs.map((output) => [output]) }))).toEqual(result);
  });

  it('ranks by several outputs from the left, passing over those without values', () => {
    const values = `<outputValues>${text('"high", "low"')}</outputValues>`;
    const outputs = ['id', `<output name="a">${values}</output>`, `<output name="b">${values}</output>`];
    const rows = [
      ['1', '"low"', '"high"'],
      ['2', '"high"', '"low"'],
      ['3', '"high"', '"high"'],
    ];

    expect(resultOf(model({ attributes: 'hitPolicy="OUTPUT ORDER"', inputs: [], outputs, rules: rows }))).toEqual([
      { id: 3, a: 'high', b: 'high' },
      { id: 2, a: 'high', b: 'low' },
      { id: 1, a: 'low', b: 'high' },
    ]);
  });
});

describe('an input entry', () => {
  it.each([
    ['-', [1, null], []],
    ['', [1, null], []],
    ['"a", "b"', ['b'], ['c', null, 1]],
    ['not("a", "b")', ['c', null], ['a']],
    ['-1', [-1], [1]],
    ['< 0, >= limit', [-1, 10], [0, null, '-1']],
    ['> limit * 2', [21], [20]],
    ['[1..5)', [1], [5]],
    [']1..5[, 7', [2, 7], [1, 5]],
    ['not([1..5])', [6], [1, null]],
    ['!= 3', [4], [3]],
    ['null', [null], [0]],
    ['not(null)', [0, false], [null]],
    ['false', [false], [true, 0, null]],
    ['true', [true], [false, 1, 'true']],
    ['allowed', ['x'], ['z']],
    ['starts with(?, "a")', ['ab'], ['ba', null]],
    ['? > 1 and ? < limit', [2], [1, 10]],
    ['list contains(?, 1)', [[1, 2]], [[2]]],
    ['limit > 5', ['anything'], []],
    ['< date("2030-01-01")', ['2029-12-31'], ['2030-01-01', 'soon']],
  ])('%j matches %j and not %j', (cell, matching, others) => {
    const xml = model({ inputs: ['value'], rules: [[cell, 'true']] });
    const matches = (value) => resultOf(xml, { value, limit: 10, allowed: ['x', 'y'] }) === true;

    expect([...matching, ...others].filter(matches)).toEqual(matching);
  });
});

describe('default outputs', () => {
  const withDefault = `<output name="a"><defaultOutputEntry>${text('n * 2')}</defaultOutputEntry></output>`;

  it('stand in when no rule matches', () => {
    const xml = model({ inputs: ['n'], outputs: [withDefault], rules: [['1', '0']] });

    expect([resultOf(xml, { n: 1 }), resultOf(xml, { n: 4 })]).toEqual([0, 8]);
  });

  it('leave null the outputs that have none', () => {
    expect(resultOf(model({ inputs: [], outputs: [withDefault, 'b'], rules: [] }), { n: 1 })).toEqual({
      a: 2,
      b: null,
    });
  });
});

describe('allowed values', () => {
  const inputs = [
    `<input><inputExpression>${text('n')}</inputExpression><inputValues>${text('[0..9]')}</inputValues></input>`,
  ];
  const outputs = [`<output name="a"><outputValues>${text('< 5')}</outputValues></output>`];
  const xml = model({ inputs, outputs, rules: [['-', 'n']] });

  it.each([
    [4, 4, []],
    [10, null, ['The input "n" of "main" is not among its allowed values.']],
    [7, null, ['Rule 1 of "main" gives "a" a value that is not among its allowed values.']],
  ])('make %j give %j', (n, result, warnings) => {
    expect(evaluate(xml, { n })).toMatchObject({ result, warnings });
  });
});

it('keeps an output called __proto__', () => {
  const evaluation = evaluate(model({ inputs: [], outputs: ['__proto__', 'b'], rules: [['{c: 1}', '2']] }));

  expect(JSON.stringify(evaluation).split('{"__proto__":{"c":1},"b":2}')).toHaveLength(4);
});

it('evaluates 10,000 rules within the budget', () => {
  const rules = Array.from({ length: 10_000 }, (_, index) => [
    '-',
    `${index % 100}`,
    `${Math.floor(index / 100)}`,
    `${index}`,
  ]);

  expect(resultOf(model({ inputs: ['a', 'b', 'c'], rules }), { a: 0, b: 99, c: 98 })).toBe(9899);
});
