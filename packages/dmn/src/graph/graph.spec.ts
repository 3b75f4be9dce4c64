import { describe, expect, it } from 'vitest';
import {
  decision,
  evaluate,
  file,
  input,
  knowledgeModel,
  literal,
  node,
  parameter,
  read,
  requires,
  resultOf,
  table,
} from '../spec-support/model.ts';

const riskTable = table({
  attributes: 'hitPolicy="FIRST"',
  inputs: ['Age in years'],
  rules: [
    ['< 25', '"high"'],
    ['-', '"low"'],
  ],
});

describe('a requirements graph', () => {
  const xml = file(
    decision('main', requires('Decision', 'Fee') + requires('Decision', 'Risk') + literal('[Risk, Fee]')) +
      decision('Fee', requires('Decision', 'Risk') + literal('if Risk = "high" then 9 else 1')) +
      decision('Risk', requires('Input', 'Age in years') + riskTable) +
      decision('Unrelated', literal('assert(1, false)')) +
      input('Age in years', 'number'),
  );

  it('evaluates each required decision once, and traces its inputs and matched rules', () => {
    const risk = { id: 'Risk', label: 'Risk', value: 'low' };

    expect(evaluate(xml, { 'Age in years': 30 })).toStrictEqual({
      ok: true,
      result: ['low', 1],
      warnings: [],
      trace: [
        {
          decisionId: 'Risk',
          name: 'Risk',
          inputs: [{ label: 'Age in years', value: 30 }],
          matchedRules: [{ id: 'rule2', number: 2, outputs: { out: 'low' } }],
          result: 'low',
        },
        { decisionId: 'Fee', name: 'Fee', inputs: [risk], matchedRules: [], result: 1 },
        {
          decisionId: 'main',
          name: 'main',
          inputs: [{ id: 'Fee', label: 'Fee', value: 1 }, risk],
          matchedRules: [],
          result: ['low', 1],
        },
      ],
    });
  });

  it('traces a warning with the decision that met it', () => {
    expect(evaluate(xml).trace.map(({ warnings }) => warnings?.[0])).toEqual([
      'There is no variable "Age in years".',
      undefined,
      undefined,
    ]);
  });

  it('does not let a variable stand in for a decision', () => {
    expect(resultOf(xml, { 'Age in years': 20, Risk: 'low' })).toEqual(['high', 9]);
  });

  it('names the required decision that failed', () => {
    const failing =
      decision('main', requires('Decision', 'check') + literal('1')) + decision('check', literal('assert(1, false)'));

    expect(evaluate(file(failing))).toMatchObject({ ok: false, decisionId: 'check', trace: [{ decisionId: 'check' }] });
  });

  it('takes the result of a decision without logic from the variables', () => {
    const manual = decision('main', requires('Decision', 'Review') + literal('not(Review)')) + decision('Review', '');

    expect(resultOf(file(manual), { Review: true })).toBe(false);
  });

  it.each([
    [500, { ok: true, result: 500 }],
    [5000, { ok: false, message: expect.stringContaining('too deeply') }],
  ])('ends a chain of %i decisions', (length, outcome) => {
    const chain = Array.from({ length }, (_, at) =>
      decision(at === length - 1 ? 'main' : `d${at + 1}`, requires('Decision', `d${at}`) + literal(`d${at} + 1`)),
    );

    expect(evaluate(file(decision('d0', literal('0')) + chain.join('')))).toMatchObject(outcome);
  });
});

describe('a knowledge model', () => {
  const calling = (feel: string) =>
    file(
      decision('main', requires('Knowledge', 'Risk') + literal(feel)) +
        knowledgeModel('Risk', parameter('Age in years', 'number') + riskTable),
    );

  it('is traced for each call of its table', () => {
    expect(evaluate(calling('[Risk(20), Risk(Age in years: 40)]'))).toMatchObject({
      result: ['high', 'low'],
      trace: [{ matchedRules: [{ number: 1 }] }, { matchedRules: [{ number: 2 }] }, { decisionId: 'main' }],
    });
  });

  it('cannot make the trace grow without bound', () => {
    const { trace } = evaluate(calling('count(for age in 1..3000 return Risk(age))'));

    expect(trace).toHaveLength(1001);
    expect(trace.at(-1)).toMatchObject({ decisionId: 'main', result: 3000 });
  });

  it('is null for an argument of the wrong type', () => {
    expect(resultOf(calling('Risk("old")'))).toBeNull();
  });

  it('calls itself and others, and can be evaluated alone', () => {
    const logic = parameter('n') + literal('if n = 0 then One() else n * main(n - 1)');
    const xml = file(knowledgeModel('main', logic, requires('Knowledge', 'One')) + knowledgeModel('One', literal('1')));

    expect(resultOf(xml, { n: 5 })).toBe(120);
    expect(evaluate(xml, { n: -1 })).toMatchObject({ ok: false, message: expect.stringContaining('too deeply') });
  });
});

describe('a decision service', () => {
  const parts =
    input('net', 'number') +
    decision('rate', literal('0.2')) +
    decision('tax', requires('Input', 'net') + requires('Decision', 'rate') + literal('net * rate')) +
    decision('gross', requires('Input', 'net') + requires('Decision', 'tax') + literal('net + tax'));
  const service = (name: string, ...outputs: string[]) =>
    node(
      'decisionService',
      name,
      `${outputs.map((id) => `<outputDecision href="#${id}"/>`).join('')}<inputDecision href="#rate"/><inputData href="#net"/>`,
    );

  it('takes its input decisions from the variables', () => {
    expect(resultOf(file(parts + service('main', 'gross')), { net: 10, rate: 0.5 })).toBe(15);
  });

  it('gives several outputs as a context', () => {
    expect(resultOf(file(parts + service('main', 'tax', 'gross')), { net: 10, rate: 0.5 })).toEqual({
      tax: 5,
      gross: 15,
    });
  });

  it('is a function of its inputs, then its input decisions', () => {
    const caller = decision(
      'main',
      requires('Knowledge', 'Price') + literal('[Price(10, 0.1), Price(rate: 1, net: 3)]'),
    );

    expect(resultOf(file(parts + service('Price', 'gross') + caller), { net: 99 })).toEqual([11, 6]);
  });
});

describe('an import', () => {
  const library = (namespace: string, factor: number) =>
    file(
      '<itemDefinition name="Day"><typeRef>date</typeRef></itemDefinition>' +
        input('amount') +
        decision('Scaled', requires('Input', 'amount') + literal(`amount * ${factor}`)),
      `namespace="${namespace}"`,
    );
  const imported = (name: string, namespace: string) => `<import name="${name}" namespace="${namespace}"/>`;

  it.each([
    ['Our rates', 'Our rates.'],
    ['', ''],
  ])('called %j gives its decisions and types', (name, prefix) => {
    const logic =
      requires('Decision', 'Scaled', 'urn:a') + requires('Input', 'day') + literal(`[${prefix}Scaled, day.year]`);
    const main = file(imported(name, 'urn:a') + input('day', `${prefix}Day`) + decision('main', logic));

    expect(resultOf([main, library('urn:a', 2)], { amount: 4, day: '2030-05-06' })).toEqual([8, 2030]);
  });

  it('keeps apart two files with the same ids, and offers neither by that id', () => {
    const logic = requires('Decision', 'Scaled', 'urn:a') + requires('Decision', 'Scaled', 'urn:b');
    const main = file(
      imported('a', 'urn:a') + imported('b', 'urn:b') + decision('main', logic + literal('[a.Scaled, b.Scaled]')),
    );
    const [a, b] = [library('urn:a', 2), library('urn:b', 3)];

    expect(resultOf([main, a, b], { amount: 1 })).toEqual([2, 3]);
    expect(read(a, main, b)).toMatchObject({ decisions: [], problems: [{ severity: 'warning', code: 'SHARED_ID' }] });
    expect(read(a, main)).toMatchObject({ decisions: [{ id: 'Scaled' }], problems: [] });
  });

  it('finds a cycle that runs through two files', () => {
    const requiring = (own: string, other: string) =>
      file(
        imported('other', `urn:${other}`) + decision(own, requires('Decision', other, `urn:${other}`) + literal('1')),
        `namespace="urn:${own}"`,
      );

    expect(read(requiring('a', 'b'), requiring('b', 'a')).problems).toMatchObject([{ code: 'CYCLIC_REQUIREMENT' }]);
  });
});
