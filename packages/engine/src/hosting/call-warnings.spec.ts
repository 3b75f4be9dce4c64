import { expect, it } from 'vitest';
import { call, decisionFile, definitions, element, job, processOf, tag, undoneBy } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { millrace } from '../spec-support/stage.ts';
import { readResources } from './resources.ts';

const file = (id: string, content: string) => ({ name: id, content: definitions(processOf(id, content)) });
const codesOfFirst = (...files: { name: string; content: string }[]) =>
  readResources(files, 0)[0].problems.map(({ code, elementId }) => `${code} ${elementId}`);

it('warns of each target that is bound to the deployment, and not in it', () => {
  const bindingType = 'deployment';
  const extensions = tag('zeebe:calledDecision', { decisionId: 'price', resultVariable: 'p', bindingType });
  const steps = [call('a', 'child', {}, { bindingType }), element('businessRuleTask', 'b', { extensions })];
  const parent = file('parent', inLine(...steps, call('c', 'elsewhere')));
  expect(codesOfFirst(parent)).toEqual(['TARGET_NOT_IN_DEPLOYMENT a', 'TARGET_NOT_IN_DEPLOYMENT b']);
  const price = { name: 'price', content: decisionFile('price', '1') };
  expect(codesOfFirst(parent, file('child', inLine(job('work'))), price)).toEqual([]);
});

it('warns of a pivot however far down the calls, if the caller has something to undo', () => {
  const called = [
    file('middle', inLine(call('again', 'middle'), call('inner', 'child'))),
    file('child', inLine(job('book', { extensions: millrace('effect', { role: 'pivot' }) }))),
  ];
  const steps = inLine(job('charge'), call('ship', 'middle'));
  expect(codesOfFirst(file('parent', steps), ...called)).toEqual([]);
  expect(codesOfFirst(file('parent', steps + undoneBy('charge', job('refund'))), ...called)).toEqual([
    'PIVOT_IN_CALLED_PROCESS ship',
  ]);
});
