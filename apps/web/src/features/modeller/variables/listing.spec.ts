import { describe, expect, it } from 'vitest';
import { supplyOf } from './analysis/supply.ts';
import { type Listed, listVariables } from './listing.ts';
import {
  type Contents,
  decide,
  decisions,
  diagram,
  flow,
  form,
  job,
  knowing,
  literal,
  loop,
  mappings,
  script,
  step,
  task,
} from './projects.fixture.ts';

const listed = (contents: Contents, samples = {}): Listed[] => listVariables(knowing(contents, samples), 'p.bpmn');

const placesIn = (contents: Contents): Record<string, string[]> =>
  Object.fromEntries(
    listed(contents).map(({ id, uses }) => [
      id,
      uses.map(({ mention, step: at }) => `${at.id} ${mention.access}s in ${mention.setting.kind}`),
    ]),
  );

function supplyIn(body: string, more: Contents = {}): { from?: string[]; isSuspect?: boolean } {
  const knowledge = knowing({ 'p.bpmn': diagram(body), ...more });
  const { variable, isSuspect } = listVariables(knowledge, 'p.bpmn').find(({ id }) => id.startsWith('total@')) ?? {};
  const supply = variable && supplyOf(knowledge, variable);
  return { from: supply?.steps.map(({ id }) => id), isSuspect };
}

describe('the list of variables', () => {
  it('has the places of each, in forms and decisions too', () => {
    const project = {
      'p.bpmn': diagram(
        task('enter', 'f') + decide('rate', 'd') + flow('rate', 'enter', '=verdict = millrace.startedBy'),
      ),
      'f.form': form(
        'f',
        { type: 'number', key: 'total' },
        { type: 'number', key: 'limit', readonly: true, label: '{{unit}}' },
      ),
      'd.dmn': decisions(`<decision id="d" name="D">${literal('total * 2')}</decision>`),
    };
    expect(placesIn(project)).toEqual({
      'limit@p': ['enter reads in formField'],
      'total@p': ['enter writes in formField', 'rate reads in decision'],
      'unit@p': ['enter reads in formText'],
      'verdict@p': ['rate writes in result', 'rate-enter reads in condition'],
    });
  });

  it('keeps an element’s own variables apart', () => {
    const body =
      script('a', 'total + 1', 'total', mappings([], [['=total', 'sum']])) +
      job(
        'b',
        mappings([['=line + loopCounter', 'sum']]),
        loop('inputCollection="=lines[price > 1]" inputElement="line"'),
      );
    expect(placesIn({ 'p.bpmn': diagram(body) })).toEqual({
      'line@b': ['b writes in inputElement', 'b reads in input'],
      'lines@p': ['b reads in inputCollection'],
      'sum@p': ['a writes in output'],
      'sum@b': ['b writes in input'],
      'total@p': ['a reads in script'],
      'total@a': ['a writes in result', 'a reads in output'],
    });
  });

  it('gets past files and formulas that cannot be read, and names that objects inherit', () => {
    const project = {
      'p.bpmn': diagram(
        script('a', '1 +', 'constructor') + script('b', 'constructor.toString + __proto__[x]', '') + task('c', 'f'),
      ),
      'q.bpmn': '<definitions',
      'f.form': '{',
      'd.dmn': '',
    };
    expect(Object.keys(placesIn(project))).toEqual(['__proto__@p', 'constructor@p', 'x@p']);
    expect(knowing(project).analysis.unreadableFiles.map(({ name }) => name)).toEqual(['f.form', 'd.dmn', 'q.bpmn']);
  });
});

describe('a variable that is read and never written', () => {
  const read = script('read', 'total');

  it('is pointed out if no step before can have brought it', () => {
    expect(supplyIn(read + job('after') + flow('read', 'after'))).toEqual({ from: [], isSuspect: true });
    const mapped = job('mapped', mappings([], [['=x', 'y']]));
    expect(supplyIn(mapped + read + flow('mapped', 'read'))).toEqual({ from: [], isSuspect: true });
  });

  it('is not if the sample data starts with it', () => {
    expect(listed({ 'p.bpmn': diagram(read) }, { p: { total: 1 } }).map(({ isSuspect }) => isSuspect)).toEqual([
      false,
      false,
    ]);
  });

  it('may come from a job before it, also one in a sub-process, or from its own job', () => {
    const before =
      job('first') + step('subProcess', 'sub', '', job('inner')) + flow('first', 'sub') + flow('sub', 'read');
    expect(supplyIn(before + read + job('apart'))).toEqual({ from: ['inner', 'first'], isSuspect: false });
    const around = step('subProcess', 'sub', mappings([], [['=total', 'sum']]), job('inner'));
    expect(supplyIn(around)).toEqual({ from: ['inner'], isSuspect: false });
    expect(supplyIn(job('own', mappings([], [['=total', 'sum']])))).toEqual({ from: ['own'], isSuspect: false });
  });

  it('is pointed out all the same if it looks like a slip', () => {
    expect(supplyIn(job('a') + script('b', '1', 'Total') + read + flow('a', 'read'))).toEqual({
      from: ['a'],
      isSuspect: true,
    });
  });

  it('counts as written if a caller writes it and passes it on', () => {
    const caller = (settings: string): Contents => ({
      'q.bpmn': diagram(
        script('a', '1', 'total') + step('callActivity', 'b', `<z:calledElement processId="p" ${settings}/>`),
        '',
        'q',
      ),
    });
    expect(supplyIn(read, caller(''))).toEqual({ from: undefined, isSuspect: false });
    const closed = 'propagateAllParentVariables="false" propagateAllChildVariables="false"';
    expect(supplyIn(read, caller(closed))).toEqual({ from: [], isSuspect: true });
  });
});
