import { describe, expect, it } from 'vitest';
import { allEffects } from '../index.ts';
import {
  boundary,
  call,
  element,
  end,
  eventSubProcess,
  flows,
  gateway,
  job,
  on,
  processOf,
  sequence,
  start,
  throwing,
  undoneBy,
} from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { millrace, Stage } from '../spec-support/stage.ts';

const retry = millrace('retry', { maxAttempts: 2, initialInterval: '10s', jitter: 'none' });
const effect = (id: string, attributes = {}, options = {}) =>
  job(id, { ...options, extensions: retry + millrace('effect', attributes) });
const sub = (id: string, ...steps: string[]) => element('subProcess', id, {}, ...steps);
const undo = throwing('undo', on.compensation());
const reported = (stage: Stage) =>
  stage
    .events('OwnerNotified')
    .flatMap(({ effects = [] }) => effects.map(({ elementId, state }) => `${elementId} ${state}`));

it('does not let a plain retry pass keyRetention before a person has been told of it', () => {
  const stage = new Stage(inLine(effect('charge', { keyRetention: '1h' })));
  for (const _ of [1, 2]) stage.take('charge').lose();
  stage.advance('2h');
  stage.resolve();
  expect([stage.incidents, stage.offered]).toEqual([['KEY_EXPIRED'], []]);
  stage.resolve();
  expect(stage.offered).toEqual(['charge']);
});

describe('a charge that is running when its scheduleToClose passes', () => {
  function overdue() {
    const timeouts = millrace('timeouts', { startToClose: '30s', scheduleToClose: '1m' });
    const stage = new Stage(
      inLine(job('charge', { extensions: retry + timeouts + millrace('effect', {}) })) +
        boundary('late', 'charge', on.error('Timeout')) +
        undo +
        flows('late undo') +
        undoneBy('charge', job('refund')),
    );
    stage.advance('59s');
    const lease = stage.take('charge');
    stage.advance('29s');
    expect(stage.offered).toEqual([]);
    return { stage, lease };
  }

  it('may still succeed', () => {
    const { stage, lease } = overdue();
    lease.complete();
    expect([stage.ending, stage.ledger]).toEqual(['completed', { charge: 'applied' }]);
  });

  it.each(['fails', 'is lost', 'times out'])('is not tried again, and is refunded, once it %s', (how) => {
    const { stage, lease } = overdue();
    if (how === 'fails') lease.fail({ errorType: 'Busy' });
    else if (how === 'is lost') lease.lose();
    else stage.advance('1s');
    expect(stage.offered).toEqual(['refund']);
  });
});

it('tells a handler whether the step that it undoes ever answered', () => {
  const stage = new Stage(
    inLine(effect('deposit'), effect('charge')) +
      undoneBy('deposit', job('return')) +
      undoneBy('charge', job('refund')),
  );
  stage.do('deposit');
  stage.take('charge').lose();
  stage.send({ type: 'Cancel' });
  const refund = stage.take('refund');
  refund.complete();
  expect([refund.job.inDoubt, stage.take('return').job.inDoubt]).toEqual([true, undefined]);
});

it.each([
  ['Cancel', 'child', '', 1],
  ['Cancel', 'middle', '', 1],
  ['Cancel', 'child', undoneBy('call', element('task', 'reverse')), 0],
  ['Terminate', 'child', undoneBy('call', element('task', 'reverse')), 1],
] as const)(
  'after a %s, tells of what the completed call of %s left, unless that was undone',
  (type, id, handler, count) => {
    const others = [processOf('child', inLine(effect('charge'))), processOf('middle', inLine(call('inner', 'child')))];
    const stage = new Stage(inLine(call('call', id), job('rest')) + handler, { others });
    stage.do('charge');
    stage.send({ type });
    const notices = stage.events('OwnerNotified').filter(({ message }) => message.includes('that "call" called'));
    expect([stage.state.status, notices.length]).toEqual([type === 'Cancel' ? 'canceled' : 'terminated', count]);
  },
);

describe('a refund that a cancel interrupts', () => {
  function refunding(attributes = {}) {
    const stage = new Stage(inLine(effect('charge'), undo) + undoneBy('charge', effect('refund', attributes)));
    stage.do('charge');
    return { stage, lease: stage.take('refund') };
  }

  it('is waited for, and not run again if it succeeds', () => {
    const { stage, lease } = refunding();
    stage.send({ type: 'Cancel' });
    expect(stage.offered).toEqual([]);
    lease.complete();
    expect([stage.ending, stage.ledger]).toEqual(['canceled', { charge: 'compensated', refund: 'applied' }]);
  });

  it('is asked about before it runs again, and keeps its one entry', () => {
    const { stage, lease } = refunding({ statusJobType: 'status' });
    stage.send({ type: 'Cancel' });
    lease.lose();
    expect(stage.offered).toEqual(['status']);
    stage.take('status').complete({ effect: 'absent' });
    stage.do('refund');
    expect(allEffects(stage.state).map(({ state }) => state)).toEqual(['compensated', 'applied']);
  });

  it('is named beside its charge, if the instance is then terminated', () => {
    const { stage } = refunding();
    stage.send({ type: 'Cancel' });
    stage.send({ type: 'Terminate' });
    expect(reported(stage)).toEqual(['charge applied', 'refund unknown']);
  });

  it('stays parked if its key has expired', () => {
    const { stage, lease } = refunding({ keyRetention: '1m' });
    lease.lose();
    stage.advance('1h');
    stage.send({ type: 'Cancel' });
    expect([stage.incidents, stage.offered]).toEqual([['KEY_EXPIRED'], []]);
  });
});

describe('a pivot', () => {
  const refundable = undoneBy('charge', job('refund'));

  it('that is completed by hand before it had a job is in the ledger, and guards', () => {
    const stage = new Stage(
      inLine(effect('charge'), effect('book', { role: 'pivot' }, { inputs: { a: 'assert(1, false)' } }), job('rest')) +
        refundable,
    );
    stage.do('charge');
    stage.resolve({ action: 'complete', variables: { tracking: 't' } });
    stage.send({ type: 'Cancel' });
    expect([stage.incidents, stage.ledger.book]).toEqual([['PIVOT_APPLIED'], 'applied']);
  });

  it('in doubt is for its own owner to look up', () => {
    const extensions = retry + millrace('effect', { role: 'pivot' }) + millrace('owner', { group: 'logistics' });
    const stage = new Stage(inLine(effect('charge'), job('book', { extensions })) + refundable);
    stage.do('charge');
    stage.take('book').lose();
    stage.send({ type: 'Cancel' });
    expect(stage.events('IncidentRaised')).toMatchObject([{ code: 'PIVOT_IN_DOUBT', owner: 'logistics' }]);
  });

  it('on another branch is waited for between its attempts, and before the first', () => {
    const branches =
      gateway('parallel', 'fork') + effect('book', { role: 'pivot' }) + undo + boundary('refused', 'book', on.error());
    const stage = new Stage(
      start('start') + effect('charge') + branches + flows('start charge fork book', 'fork undo') + refundable,
    );
    stage.do('charge');
    expect(stage.offered).toEqual(['book']);
    stage.take('book').fail({ effect: 'absent' });
    stage.advance('10s');
    expect(stage.offered).toEqual(['book']);
    stage.take('book').throw('Refused');
    expect(stage.offered).toEqual(['refund']);
  });

  it('guards what came before it in a sub-process on another branch', () => {
    const paying = sub('pay', sequence(start('in'), effect('charge'), job('rest')), refundable);
    const stage = new Stage(
      start('start') +
        gateway('parallel', 'fork') +
        paying +
        effect('book', { role: 'pivot' }) +
        flows('start fork pay', 'fork book'),
    );
    stage.do('charge', 'book');
    stage.send({ type: 'Cancel' });
    expect([stage.incidents, stage.offered]).toEqual([['PIVOT_APPLIED'], []]);
  });

  it('cannot be declared absent while a worker is at it, and is applied once a person gives up the compensation', () => {
    const stage = new Stage(inLine(effect('charge'), effect('book', { role: 'pivot' })) + refundable);
    stage.do('charge');
    const lease = stage.take('book');
    stage.send({ type: 'Cancel' });
    expect(() => stage.resolve({ effect: 'absent' })).toThrow(expect.objectContaining({ code: 'ATTEMPT_RUNNING' }));
    lease.lose();
    stage.resolve({ action: 'complete' });
    expect([stage.ending, stage.ledger.book]).toEqual(['canceled', 'applied']);
  });
});

describe('an instance that completes tells its owner of', () => {
  it('a charge whose refund was abandoned', () => {
    const stage = new Stage(
      inLine(effect('charge'), undo) +
        undoneBy('charge', job('refund')) +
        eventSubProcess('any', on.error(), true, end('over')),
    );
    stage.do('charge');
    stage.take('refund').throw('No');
    expect([stage.state.status, reported(stage)]).toEqual(['completed', ['charge applied']]);
  });

  it('a step that took effect after it was interrupted', () => {
    const stage = new Stage(
      inLine(effect('charge')) + boundary('slow', 'charge', on.timer('PT1M')) + job('unpaid') + flows('slow unpaid'),
    );
    const lease = stage.take('charge');
    stage.advance('1m');
    lease.complete();
    stage.do('unpaid');
    expect(reported(stage)).toEqual(['charge applied']);
  });
});

it('undoes an interrupted sub-process by its own handler, if its charge has none', () => {
  const paying = sub('pay', sequence(start('in'), effect('charge', { role: 'compensable' }), job('rest')));
  const stage = new Stage(
    inLine(paying) +
      undoneBy('pay', job('unpay')) +
      boundary('slow', 'pay', on.timer('PT1M')) +
      undo +
      flows('slow undo'),
  );
  stage.do('charge');
  stage.advance('1m');
  stage.do('unpay');
  expect(stage.ledger).toEqual({ charge: 'compensated' });
});

it('keeps a time-out as the failure when the worker reports its abort afterwards', () => {
  const extensions =
    millrace('retry', { maxAttempts: 1 }) +
    millrace('effect', { statusJobType: 'status' }) +
    millrace('timeouts', { startToClose: '1s' });
  const stage = new Stage(
    inLine(job('book', { extensions })) +
      boundary('late', 'book', on.error('Timeout')) +
      job('instead') +
      flows('late instead'),
  );
  const lease = stage.take('book');
  stage.advance('1s');
  lease.fail({ errorType: 'AbortError' });
  stage.take('status').complete({ effect: 'absent' });
  expect(stage.offered).toEqual(['instead']);
});

describe('a call that is tried again', () => {
  it.each([
    [
      'keeps the key of an effect that a cancel left standing',
      inLine(effect('charge'), job('rest')),
      'Cancel',
      [],
      true,
    ],
    [
      'gets a new key for one that was undone before a terminate',
      inLine(effect('charge'), undo, job('rest')) + undoneBy('charge', job('refund')),
      'Terminate',
      ['refund'],
      false,
    ],
  ] as const)('%s', (_, child, type, handlers, keeps) => {
    const stage = new Stage(inLine(call('call', 'child')), { others: [processOf('child', child)] });
    const first = stage.take('charge');
    first.complete();
    stage.do(...handlers);
    stage.host.send(stage.of('child'), { type });
    expect(stage.events('IncidentRaised')[0].message.includes('"charge" (applied)')).toBe(keeps);
    stage.resolve();
    expect(stage.take('charge').job.operationKey === first.job.operationKey).toBe(keeps);
  });
});
