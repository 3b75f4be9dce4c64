import { decision, decisionFile, flow, gateway, job, script, sequence, start } from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { knowing } from '../variables/projects.fixture.ts';
import { suggestedInput, suggestedResult } from './suggestions.ts';
import { diagram } from './trial.fixture.ts';

const FILES = {
  ...diagram(
    sequence(start('start'), decision('rate', 'rate', 'fee'), job('book'), job('ask'), gateway('exclusive', 'good')) +
      job('tell') +
      script('sum', 'total', 'score * 2') +
      flow('tell', 'sum') +
      flow('good', 'tell', 'score > 3'),
  ),
  'rate.dmn': decisionFile('rate', 'amount * 2'),
};
const at = (elementId: string) => ({ file: 'p.bpmn', elementId, name: elementId });

it('suggests for the start what only it can give, also to a decision', () => {
  expect(suggestedInput(knowing(FILES), 'p')).toEqual({ amount: 1 });
  expect(suggestedInput(knowing(FILES, { p: { amount: 7 } }), 'p')).toEqual({ amount: 7 });
});

it('suggests a variable for the last job before it is first read, unless it is set', () => {
  const knowledge = knowing(FILES, { 'later:p': { score: 5 } });

  expect(suggestedResult(knowledge, at('book'), {})).toEqual({});
  expect(suggestedResult(knowledge, at('ask'), {})).toEqual({ score: 5 });
  expect(suggestedResult(knowledge, at('ask'), { score: 1 })).toEqual({});
});
