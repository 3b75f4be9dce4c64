import { describe, expect, it } from 'vitest';
import { decision, file, knowledgeModel, literal, parameter, read, requires, table } from '../spec-support/model.ts';

const problemsOf = (body: string) =>
  read(file(body)).problems.map(({ severity, code, elementId }) => `${severity} ${code} ${elementId}`);

const entry = (name: string, feel: string) => `<contextEntry><variable name="${name}"/>${literal(feel)}</contextEntry>`;

describe('FEEL that is valid and will not work', () => {
  it('is a warning on each cell that has it', () => {
    const rules = [
      ['> 1 and < 10', '="a"'],
      ['1-10', 'round(x, 2)'],
      ['1-10', '"c"'],
      ['"a" or "b"', '"d"'],
      ['= 5', '"e"'],
    ];

    expect(problemsOf(decision('main', table({ inputs: ['=x'], rules })))).toEqual([
      'warning STRAY_EQUALS main',
      'warning NOT_A_CONDITION rule1',
      'warning STRAY_EQUALS rule1',
      'warning MISWRITTEN_RANGE rule2',
      'warning UNKNOWN_FUNCTION rule2',
      'warning MISWRITTEN_RANGE rule3',
      'warning NOT_A_CONDITION rule4',
    ]);
  });

  it.each([literal('tax(abs)'), `<invocation>${literal('tax')}</invocation>`])(
    'knows a knowledge model only where it is required: %s',
    (call) => {
      const tax = knowledgeModel('tax', parameter('rate') + literal('rate(1)'));

      expect(problemsOf(tax + decision('main', requires('Knowledge', 'tax') + call))).toEqual([]);
      expect(problemsOf(tax + decision('main', call))).toEqual(['warning UNKNOWN_FUNCTION main']);
    },
  );

  it('lets the functions of a context call each other', () => {
    const entries = entry('f', 'function() g()') + entry('g', 'function() 1') + entry('r', 'f()');

    expect(problemsOf(decision('main', `<context>${entries}</context>`))).toEqual([]);
  });
});
