import type { Json } from '@millrace/feel';
import { describe, expect, it } from 'vitest';
import { diagram, form, job, knowing, loop, mappings, script, step } from '../variables/projects.fixture.ts';
import { scopeOf, shapesAt } from './in-scope.ts';
import { outcomeOf } from './outcome.ts';
import { proposeSample } from './propose-sample.ts';
import { type Shapes, suggest } from './suggestions.ts';
import { writeValue } from './write-value.ts';

const SHAPES = new Map<string, Json>([
  ['order', { total: 1, 'ship-to': { city: '' }, lines: [{ price: 1, qty: 1 }] }],
  ['order-id', ''],
  ['grand total', 1],
  ['hasReceipt', true],
]);

const variablesAfter = (before: string, isAsked?: boolean): string[] | undefined =>
  suggest(before, SHAPES, isAsked)?.all.flatMap(({ kind, text }) => (kind === 'variable' ? text : []));

describe('suggestions', () => {
  it.each([
    ['or', ['order', '`order-id`']],
    ['1 + rec', ['hasReceipt']],
    ['grand t', ['grand total']],
    ['`order-', ['`order-id`']],
    ['order.', ['lines', '`ship-to`', 'total']],
    ['order.`ship-to`.c', ['city']],
    ['order.lines.', ['price', 'qty']],
    ['order.lines[qty > count([1])].p', ['price']],
    ['order.lines[pr', ['price']],
    ['order.lines[item.', ['price', 'qty']],
    ['order.lines[1] + pr', []],
    ['for line in order.lines return line.q', ['qty']],
    ['some a in [1], line in order.lines satisfies li', ['line']],
    ['(for line in order.lines return 1) + li', []],
    ['{ net: 1, gross: ne', ['net']],
    ['sort(order.lines, function(left, right) ri', ['right']],
    ['/* note */ gr', ['grand total']],
  ])('after %s', (before, expected) => expect(variablesAfter(before)).toEqual(expected));

  it.each([
    '',
    '1 + ',
    '"or',
    '"a" + "order.',
    '1 // or',
    '/* or',
    '1.',
    '1 an',
    'order.total',
    'nothing.',
    'order.total.',
  ])('are not offered after %s', (before) => expect(suggest(before, SHAPES)).toBeUndefined());

  it('list everything when asked for, variables first', () => {
    expect(variablesAfter('1 + ', true)).toHaveLength(SHAPES.size);
    expect(suggest('', SHAPES, true)?.all[0]?.name).toBe('order');
  });

  it('give functions with their parameters, and replace all the words typed', () => {
    expect(suggest('1 + string j', SHAPES)).toMatchObject({ from: 4, all: [{ text: 'string join()' }] });
    expect(suggest('substring', SHAPES)?.all[0]?.parameters).toBe('(string, start position, length?)');
  });
});

describe('at a setting', () => {
  const project = {
    'p.bpmn': diagram(
      step('startEvent', 'start', '<z:formDefinition formId="f"/>') +
        script('sum', 'sum(lines.price) * rate', 'total') +
        job(
          'each',
          mappings(
            [
              ['=line.price * 2', 'doubled'],
              ['=doubled + typi + line.pr', 'more'],
            ],
            [['=receipt', 'paid']],
          ),
          loop('inputCollection="=lines" inputElement="line"'),
        ) +
        step('userTask', 'check'),
    ),
    'f.form': form('f', {
      type: 'dynamiclist',
      path: 'lines',
      components: [{ type: 'number', key: 'price', defaultValue: 5 }],
    }),
  };
  const at = (id: string, field: string, row?: number, samples = {}): [Shapes, (source: string) => unknown] => {
    const knowledge = knowing(project, samples);
    const found = knowledge.analysis.stepIn('p.bpmn', id);
    if (!found) throw new Error(`There is no step ${id}.`);
    const scope = scopeOf(found, field, row);
    return [shapesAt(knowledge, found, scope, field), (source) => outcomeOf(source, knowledge.environmentIn(scope))];
  };

  it('only what it sees is in scope, the nearest first', () => {
    const outer = ['lines', 'paid', 'rate', 'receipt', 'total'];
    expect([...at('each', 'input.source', 0)[0].keys()]).toEqual(['line', ...outer, 'loopCounter', 'millrace']);
    expect([...at('each', 'input.source', 1)[0].keys()].slice(0, 2)).toEqual(['doubled', 'line']);
    expect(at('each', 'input.source', 1)[0].get('line')).toEqual({ price: 5 });
    expect(at('each', 'output.source')[0].get('line')).toEqual({ price: 5, pr: null });
    expect(at('each', 'loopCharacteristics.inputCollection')[0].has('line')).toBe(false);
    expect(at('each', 'completionCondition')[0].has('numberOfCompletedInstances')).toBe(true);
    expect(at('sum', 'script.expression')[0].get('millrace')).toEqual({
      startedBy: 'analyst',
      completedBy: { check: 'analyst' },
    });
  });

  it('values are worked out from the sample data', () => {
    const [, outcome] = at('each', 'output.source', undefined, {
      p: { lines: [{ price: 0.1 }, { price: 0.2 }], rate: 2 },
    });
    expect(outcome('[total, line.price, doubled, loopCounter]')).toMatchObject({
      value: [0.6, 0.1, 0.2, 1],
      missing: [],
    });
    expect(outcome('receipt.id')).toMatchObject({ value: null, missing: ['receipt'] });
    expect(outcome('assert(total, total > 1, "Too low")')).toMatchObject({
      kind: 'failure',
      message: expect.stringContaining('Too low'),
    });
    expect(outcome('for i in 1..100000000 return i')).toMatchObject({ kind: 'failure' });
    expect(outcome('total == 1')).toMatchObject({ kind: 'fault', position: 6 });
  });

  it('sample data is proposed for what nothing works out, and what is there is kept', () => {
    expect(proposeSample(knowing(project, { p: { typi: 7 } }), 'p')).toEqual({
      start: { typi: 7, lines: [{ price: 5, pr: '' }], rate: 1 },
      later: { receipt: '' },
      added: ['lines', 'rate', 'receipt'],
    });
  });
});

it('proposes the keys that a filter reads, and nothing for a file or a slip', () => {
  const project = {
    'p.bpmn': diagram(
      step('startEvent', 'a', '<z:formDefinition formId="f"/>') + script('b', 'order.lines[qty > 2] = [nmae]'),
    ),
    'f.form': form('f', { type: 'filepicker', key: 'receipts' }, { type: 'textfield', key: 'name' }),
  };
  expect(proposeSample(knowing(project), 'p').start).toEqual({ name: 'Name', order: { lines: [{ qty: 1 }] } });
});

it('writes a value as FEEL, and cuts a long one short', () => {
  expect(writeValue({ 'a-b': [1, 'x', null], c: {} })).toBe('{`a-b`: [1, "x", null], c: {}}');
  expect(
    writeValue(
      Array.from({ length: 100_000 }, (_, index) => index),
      10,
    ),
  ).toBe('[0, 1, 2, …');
});
