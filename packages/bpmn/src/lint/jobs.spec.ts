import { describe, expect, it } from 'vitest';
import { totalBackOffMs } from '../design/jobs.ts';
import {
  boundary,
  DEFINITIONS,
  errorsOf,
  extensions,
  flagged,
  flows,
  JOB,
  leadingTo,
  read,
  timer,
} from '../spec-support/diagram.ts';
import { eventSubProcess, handlerOf, job, subProcess } from '../spec-support/saga.ts';

function warned(body: string, code: string) {
  expect(errorsOf(leadingTo(body))).toEqual([]);
  return flagged(leadingTo(body), code);
}

const timeouts = (attributes: string) => `<millrace:timeouts ${attributes}/>`;
const retry = (attributes = '') => `<millrace:retry ${attributes}/>`;

describe('a compensable step', () => {
  const compensable = (id: string) => job(id, '<millrace:effect role="compensable"/>');
  const undoing = (content = '') => eventSubProcess('undo', DEFINITIONS.compensation, content);

  it.each([
    ['has no handler', compensable('x'), ['x']],
    ['has a handler', compensable('x') + handlerOf('x'), []],
    [
      'is deep in a sub-process with a handler',
      subProcess('x', subProcess('s', compensable('a'))) + handlerOf('x'),
      [],
    ],
    ['is beside a compensation event sub-process', subProcess('x', compensable('a') + undoing()), []],
    ['is inside one', subProcess('x', undoing(compensable('a'))), ['a']],
    ["has only the process's, which never runs", compensable('x') + undoing(), ['x']],
    ['has only a neighbour with a handler', subProcess('x', compensable('a') + job('b') + handlerOf('b')), ['a']],
    ['is not said to be one', job('x', '<millrace:effect/>'), []],
  ])('that %s', (_, body, ids) => {
    expect(warned(body, 'COMPENSABLE_WITHOUT_HANDLER')).toEqual(ids);
  });
});

describe('retries need a deadline', () => {
  const retried = (id: string) => job(id, retry());
  const late = (content = '') => eventSubProcess('overdue', DEFINITIONS.timer, content);

  it.each([
    ['with millrace:retry', retried('x'), ['x']],
    ['with millrace:effect', job('x', '<millrace:effect/>'), ['x']],
    [
      'on a thrown message',
      `<endEvent id="x"><messageEventDefinition>${extensions(JOB + retry())}</messageEventDefinition></endEvent>`,
      ['x'],
    ],
    ['if only attempts have one', job('x', retry() + timeouts('startToClose="1m" scheduleToStart="1m"')), ['x']],
    [
      'if the timer does not interrupt',
      retried('x') + boundary('t', 'x', DEFINITIONS.timer, 'cancelActivity="false"'),
      ['x'],
    ],
    ['if the timer has already fired', job('x') + late(retried('a')), ['a']],
    ['but not on a plain job', job('x'), []],
    ['but not with one attempt', job('x', `<millrace:effect/>${retry('maxAttempts="1"')}`), []],
    ['such as scheduleToClose', job('x', retry() + timeouts('scheduleToClose="1h"')), []],
    ['such as a timer on the task', retried('x') + boundary('t', 'x', timer('=due', 'Date')), []],
    ['such as a timer around it', subProcess('x', retried('a')) + boundary('t', 'x', DEFINITIONS.timer), []],
    ['such as a timer event sub-process', retried('x') + late(), []],
  ])('%s', (_, body, ids) => {
    expect(warned(body, 'RETRIES_WITHOUT_DEADLINE')).toEqual(ids);
  });
});

describe('a key that is kept for an hour', () => {
  const kept = (settings: string, time?: string) =>
    job('x', `<millrace:effect keyRetention="1h"/>${settings}`) + (time ? boundary('t', 'x', timer(time)) : '');
  const many = retry('maxAttempts="100"');

  it.each([
    ['many pauses', kept(many)],
    ['long attempts', kept(timeouts('startToClose="30m"'))],
    ['a longer scheduleToClose', kept(timeouts('scheduleToClose="2h"'))],
    ['many pauses under a longer timer', kept(many, 'PT2H')],
    ['any number of attempts under a longer timer', kept(retry('maxAttempts="=tries"'), 'PT2H')],
  ])('is outlasted by %s', (_, body) => {
    expect(warned(body, 'RETRIES_OUTLAST_KEY')).toEqual(['x']);
  });

  it.each([
    ['a few quick retries', kept('', 'P2D')],
    ['one attempt', kept(retry('maxAttempts="1"') + timeouts('scheduleToClose="2h"'))],
    ['a scheduleToClose as long', kept(many + timeouts('scheduleToClose="1h"'))],
    ['a shorter timer', kept(many + timeouts('scheduleToClose="2h"'), 'PT30M')],
    ['a timer of unknown length', kept(many, '=limit')],
    ['attempts that are bounded', kept(timeouts('scheduleToStart="1m" startToClose="1m" scheduleToClose="2h"'))],
  ])('is not outlasted with %s', (_, body) => {
    expect(warned(body, 'RETRIES_OUTLAST_KEY')).toEqual([]);
  });

  it('is reported on the line of its setting, with both lengths', () => {
    const xml = leadingTo(
      kept(retry('maxAttempts="4" initialInterval="20m" maxInterval="50m"'), 'P1D').replace('<millrace:effect', '\n$&'),
    );

    expect(read(xml).problems.filter(({ code }) => code === 'RETRIES_OUTLAST_KEY')).toMatchObject([
      {
        elementId: 'x',
        line: 2,
        message: expect.stringMatching(/retried for 1h 50m, .* after 1h, .* Set scheduleToClose/),
      },
    ]);
  });
});

it.each([
  [1000, 2, 60_000],
  [1000, 2, 8000],
  [1000, 1, 60_000],
  [700, 1.5, 700],
  [0, 2, 60_000],
])('adds up pauses from %i ms, times %d, up to %i ms', (initialIntervalMs, coefficient, maxIntervalMs) => {
  let sum = 0;
  for (let retries = 0; retries < 20; retries++) {
    const policy = {
      initialIntervalMs,
      coefficient,
      maxIntervalMs,
      maxAttempts: 20,
      jitter: 'none' as const,
      nonRetryable: [],
    };
    expect(totalBackOffMs(policy, retries)).toBe(Math.round(sum));
    sum += Math.min(maxIntervalMs, initialIntervalMs * coefficient ** retries);
  }
});

it.each([
  ['startToClose="2h" scheduleToClose="1h"', 1],
  ['scheduleToStart="2h" scheduleToClose="1h"', 1],
  ['heartbeat="2m" startToClose="1m"', 1],
  ['heartbeat="2h" scheduleToClose="1h"', 1],
  ['heartbeat="3h" startToClose="2h" scheduleToClose="1h"', 2],
  ['heartbeat="1m" startToClose="1h" scheduleToClose="1h"', 0],
  ['scheduleToStart="1h" startToClose="1m" heartbeat="1s"', 0],
])('finds in %s %i contradictions', (attributes, count) => {
  expect(warned(job('x', timeouts(attributes)) + job('y') + flows('x y'), 'CONTRADICTORY_TIMEOUTS')).toEqual(
    Array(count).fill('x'),
  );
});
