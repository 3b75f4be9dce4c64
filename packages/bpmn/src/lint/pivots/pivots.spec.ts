import { expect, it } from 'vitest';
import {
  boundary,
  DEFINITIONS,
  diagram,
  elements,
  errorsOf,
  extensions,
  flagged,
  flows,
  read,
  START,
} from '../../spec-support/diagram.ts';
import { eventSubProcess, handlerOf, job, subProcess } from '../../spec-support/saga.ts';

const CODE = 'COMPENSATION_AFTER_PIVOT';
const ANY_ERROR = '<errorEventDefinition/>';

const undoable = (id: string) => job(id) + handlerOf(id);
const pivot = (id: string) => job(id, '<millrace:effect role="pivot"/>');
const end = (id: string, content: string) => `<endEvent id="${id}">${content}</endEvent>`;
const undo = (only = '') => end('undo', `<compensateEventDefinition ${only && `activityRef="${only}"`}/>`);
const failing = (host: string, to = 'undo', definition = DEFINITIONS.error) =>
  boundary(`${host}-failed`, host, definition) + flows(`${host}-failed ${to}`);
const undoOn = (definition: string) => eventSubProcess('abort', definition, undo() + flows('on-abort undo'));

const STEPS = undoable('charge') + pivot('book');
const SAGA = STEPS + flows('start charge book');
const LONGER = SAGA + job('mail') + flows('book mail');
const inner = (content: string, tag?: string) => subProcess('s', content, tag) + flows('start s');

it.each([
  ['the flow leads on to a throw', SAGA + undo() + flows('book undo'), ['undo']],
  ['a later step fails', LONGER + undo() + failing('charge') + failing('book') + failing('mail'), ['mail']],
  [
    'two later steps fail',
    LONGER +
      job('pack') +
      job('log') +
      undo() +
      flows('mail pack', 'log undo') +
      failing('mail', 'log') +
      failing('pack', 'log', DEFINITIONS.timer),
    ['mail', 'pack'],
  ],
  ['activityRef names an earlier step', LONGER + undo('charge') + failing('mail'), ['mail']],
  [
    'a link leads there',
    `${SAGA}<intermediateThrowEvent id="a">${DEFINITIONS.link}</intermediateThrowEvent><intermediateCatchEvent id="b">${DEFINITIONS.link}</intermediateCatchEvent>${undo()}${flows('book a', 'b undo')}`,
    ['undo'],
  ],
  ['a message can come while a later step waits', LONGER + undoOn(DEFINITIONS.message), ['on-abort']],
  ['a catch-all covers a later job', LONGER + undoOn(ANY_ERROR), ['on-abort']],
  [
    'a later end event throws the caught code',
    SAGA + end('e', DEFINITIONS.error) + flows('book e') + undoOn(DEFINITIONS.error),
    ['on-abort'],
  ],
  [
    'a later job gives up with the caught code',
    SAGA + job('mail', '<millrace:retry nonRetryable="Declined"/>') + flows('book mail') + undoOn(DEFINITIONS.error),
    ['on-abort'],
  ],
  [
    'the pivot is in a sub-process',
    undoable('charge') + subProcess('s', pivot('book')) + undo() + flows('start charge s undo'),
    ['undo'],
  ],
  ['a sub-process with both is undone', inner(STEPS + flows('charge book')) + undo('s') + flows('s undo'), ['undo']],
  [
    'the earlier step is in a sub-process',
    subProcess('s', undoable('charge')) + pivot('book') + undo() + flows('start s book undo'),
    ['undo'],
  ],
  [
    'a transaction is cancelled',
    inner(STEPS + end('c', DEFINITIONS.cancel) + flows('charge book c'), 'transaction') +
      boundary('b', 's', DEFINITIONS.cancel),
    ['c'],
  ],
  [
    'the step runs beside the pivot',
    STEPS + elements('parallelGateway', 'f j') + undo() + flows('start f charge j undo', 'f book j'),
    ['undo'],
  ],
  [
    'the earlier step is optional',
    STEPS + elements('exclusiveGateway', 'f') + undo() + flows('start f charge book undo', 'f book'),
    ['undo'],
  ],
  [
    'the step lies between two pivots',
    pivot('first') + STEPS + undo('charge') + flows('start first charge book undo'),
    ['undo'],
  ],
])('warns if %s', (_, body, ids) => {
  expect(errorsOf(diagram(START + body))).toEqual([]);
  expect(flagged(diagram(START + body), CODE)).toEqual(ids);
});

it.each([
  ['the pivot or an earlier step fails', LONGER + undo() + failing('charge') + failing('book')],
  ['the pivot times out', LONGER + undo() + failing('book', 'undo', DEFINITIONS.timer)],
  ['activityRef names a later step', LONGER + handlerOf('mail') + undo('mail') + flows('mail undo')],
  [
    'the scope holds only later steps',
    SAGA + subProcess('s', undoable('a') + undo() + flows('a undo')) + flows('book s'),
  ],
  [
    'nothing earlier has a handler',
    job('charge') + pivot('book') + undoable('a') + undo() + flows('start charge book a undo'),
  ],
  ['an event sub-process catches a code that nothing later names', LONGER + undoOn(DEFINITIONS.error)],
  [
    'the later job catches its own errors',
    LONGER +
      undoOn(ANY_ERROR) +
      job('help', '').replaceAll('serviceTask', 'userTask') +
      failing('mail', 'help', ANY_ERROR),
  ],
  ['nothing waits after the pivot', SAGA + end('e', '') + flows('book e') + undoOn(DEFINITIONS.message)],
  [
    'the watched scope ends with the pivot',
    undoable('charge') +
      subProcess('s', pivot('book')) +
      job('mail') +
      undo() +
      flows('start charge s mail') +
      failing('s', 'undo', ANY_ERROR),
  ],
  [
    'the step is on another branch',
    STEPS + elements('exclusiveGateway', 'f') + undo() + flows('start f charge undo', 'f book undo'),
  ],
  [
    'the pivot stands in for a step that failed',
    STEPS + undo() + flows('start charge', 'book undo') + failing('charge', 'book'),
  ],
  [
    'a loop starts the whole saga afresh',
    inner(STEPS + undo() + flows('charge book') + failing('book')) + job('next') + flows('s next s'),
  ],
  [
    'the run continues as new',
    inner(STEPS + end('e', extensions('<millrace:continueAsNew/>')) + flows('charge book e')) +
      undo() +
      flows('s undo'),
  ],
])('is silent if %s', (_, body) => {
  expect(errorsOf(diagram(START + body))).toEqual([]);
  expect(flagged(diagram(START + body), CODE)).toEqual([]);
});

it('names the throw, the step that it undoes and the pivot', () => {
  const { problems } = read(
    diagram(START + LONGER.replace('<serviceTask id="mail"', '\n$&') + undo() + failing('mail')),
  );

  const message =
    /^Service task "mail" can lead to end event "undo", which compensates service task "charge" after the pivot, service task "book"/;
  expect(problems.find(({ code }) => code === CODE)).toMatchObject({
    line: 2,
    message: expect.stringMatching(message),
  });
});

it('gets through thousands of pivots', () => {
  const ids = Array.from({ length: 5000 }, (_, index) => `p${index}`);
  const xml = diagram(
    START + undoable('charge') + ids.map(pivot).join('') + undo() + flows(`start charge ${ids.join(' ')} undo`),
  );

  expect(flagged(xml, CODE)).toEqual(['undo']);
});
