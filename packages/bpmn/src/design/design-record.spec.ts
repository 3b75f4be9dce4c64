import { expect, it } from 'vitest';
import { boundary, DEFINITIONS, flows, leadingTo, read, timer } from '../spec-support/diagram.ts';
import { eventSubProcess, handlerOf, job, subProcess } from '../spec-support/saga.ts';
import { designRecordOf } from './design-record.ts';

const stepsOf = (body: string) =>
  Object.fromEntries(designRecordOf(read(leadingTo(body)).processes[0]).steps.map((step) => [step.id, step]));

it('gives the shortest timer around a step', () => {
  const inner = job('a') + boundary('long', 'a', timer('P1D')) + boundary('computed', 'a', timer('=limit'));

  expect(stepsOf(subProcess('x', inner) + boundary('short', 'x', timer('PT1H'))).a).toMatchObject({
    timer: { eventId: 'short', value: 'PT1H' },
    parentId: 'x',
    owner: 'operators',
  });
});

it('gives a compensation handler only the timers inside it', () => {
  const undo = eventSubProcess(
    'undo',
    DEFINITIONS.compensation,
    job('b') + job('c') + boundary('own', 'c', timer('P1D')),
  );
  const scope = subProcess('x', job('a') + handlerOf('a') + undo) + boundary('short', 'x', timer('PT1H'));

  expect(stepsOf(scope + eventSubProcess('overdue', timer('PT2H')))).toMatchObject({
    a: { timer: { eventId: 'short' } },
    'undo-a': { timer: null },
    undo: { timer: null },
    b: { timer: null },
    c: { timer: { eventId: 'own' } },
  });
});

it('gives the timer that races a wait', () => {
  const wait = (id: string, definition: string) =>
    `<intermediateCatchEvent id="${id}">${definition}</intermediateCatchEvent>`;
  const waits = wait('a', DEFINITIONS.message) + wait('t', DEFINITIONS.timer) + wait('b', DEFINITIONS.signal);

  expect(stepsOf(`<eventBasedGateway id="x"/>${waits}${flows('x a b', 'x t')}`)).toMatchObject({
    a: { timer: { eventId: 't' } },
    t: { timer: { eventId: 't' } },
    b: { timer: null },
  });
});

it('gives the compensation event sub-process that undoes a step', () => {
  expect(
    stepsOf(subProcess('x', job('a') + eventSubProcess('undo', DEFINITIONS.compensation, job('b')))),
  ).toMatchObject({
    a: { compensation: { handlerId: 'undo', scopeId: 'x' } },
    undo: { kind: 'eventSubProcess', compensates: ['x'] },
    b: { compensation: null },
  });
});
