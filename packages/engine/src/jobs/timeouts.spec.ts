import { describe, expect, it } from 'vitest';
import {
  boundary,
  element,
  end,
  eventSubProcess,
  flows,
  job,
  on,
  sequence,
  start,
  tag,
  throwing,
  undoneBy,
} from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { millrace, Stage } from '../spec-support/stage.ts';

const retry = millrace('retry', { maxAttempts: 2, initialInterval: '10s', jitter: 'none', nonRetryable: 'Declined' });
const work = (timeouts = {}) => job('work', { extensions: retry + millrace('timeouts', timeouts) });
const caughtBy = (code?: string, host = 'work') =>
  boundary('caught', host, on.error(code)) + job('instead') + flows('caught instead');

describe('startToClose', () => {
  it('counts from the hand-out, ends one attempt, and is recorded with its worker', () => {
    const stage = new Stage(inLine(work({ startToClose: '1m' })));
    stage.advance('1h');
    stage.take('work');
    stage.advance('59s');
    expect(stage.events('JobFailed')).toEqual([]);
    stage.advance('1s');
    expect(stage.events('JobFailed')).toMatchObject([
      { attempt: 1, worker: 'spec', errorType: 'Timeout', timeout: 'startToClose' },
    ]);
    stage.advance('10s');
    expect(stage.take('work').job.attempt).toBe(2);
    stage.advance('1m');
    expect(stage.incidents).toEqual(['JOB_FAILED']);
  });

  it('still takes a late answer, until the next attempt is handed out', () => {
    const [early, late] = [0, 1].map(() => new Stage(inLine(work({ startToClose: '1m' }))));
    const [first, second] = [early.take('work'), late.take('work')];
    for (const stage of [early, late]) stage.advance('70s');
    first.complete();
    late.take('work');
    expect(early.ending).toBe('completed');
    expect(() => second.complete()).toThrow(expect.objectContaining({ code: 'STALE_LEASE' }));
  });
});

describe('scheduleToStart', () => {
  it('is final, whatever attempts are left', () => {
    const stage = new Stage(inLine(work({ scheduleToStart: '1m' })));
    stage.advance('1m');
    expect([stage.incidents, stage.offered]).toEqual([['JOB_TIMED_OUT'], []]);
  });

  it('counts for each attempt from when it is on offer, and not once it is taken', () => {
    const stage = new Stage(inLine(work({ scheduleToStart: '5s' })));
    const lease = stage.take('work');
    stage.advance('1h');
    lease.fail();
    stage.advance('14s');
    expect(stage.offered).toEqual(['work']);
    stage.advance('1s');
    expect(stage.incidents).toEqual(['JOB_TIMED_OUT']);
  });

  it('counts again for a job that never reached its worker, whose attempt is not used', () => {
    const stage = new Stage(inLine(work({ scheduleToStart: '5s', startToClose: '1s' })));
    stage.take('work').giveBack();
    stage.advance('4s');
    expect(stage.take('work').job).toMatchObject({ attempt: 1, failures: 0 });
  });
});

describe('scheduleToClose', () => {
  it.each([
    ['on offer', () => undefined],
    ['running', (stage) => stage.take('work')],
    ['backing off', (stage) => stage.take('work').fail()],
  ])('is final for a job that is %s', (_, act) => {
    const stage = new Stage(inLine(work({ scheduleToClose: '5s' })));
    act(stage);
    stage.advance('1h');
    expect([stage.incidents, stage.offered]).toEqual([['JOB_TIMED_OUT'], []]);
  });

  it('is not undone by a late failure, and starts afresh with the budget when a person retries', () => {
    const stage = new Stage(inLine(work({ scheduleToClose: '1m' })));
    const lease = stage.take('work');
    stage.advance('1m');
    lease.fail();
    stage.advance('1h');
    expect([stage.incidents.length, stage.offered]).toEqual([1, []]);
    stage.resolve();
    stage.take('work').fail();
    stage.advance('59s');
    expect(stage.take('work').job.attempt).toBe(3);
    stage.advance('1s');
    expect(stage.incidents).toEqual(['JOB_TIMED_OUT']);
  });
});

describe('when a job gives up', () => {
  it.each([
    ['Declined', { errorType: 'Declined' }, ['instead']],
    ['Gone', { errorType: 'Gone', retryable: false }, ['instead']],
    ['declined', { errorType: 'Declined' }, []],
    ['Timeout', { errorType: 'Declined' }, []],
    [undefined, { errorType: 'Declined' }, []],
    [undefined, { retryable: false }, []],
  ])('a boundary event for %s meets %j', (code, failure, offered) => {
    const stage = new Stage(inLine(work()) + caughtBy(code));
    stage.take('work').fail(failure);
    expect([stage.offered, stage.incidents.length]).toEqual([offered, 1 - offered.length]);
  });

  it('the event takes over only after the last attempt, also from around a sub-process', () => {
    const stage = new Stage(
      inLine(element('subProcess', 'sub', {}, sequence(start('in'), work()))) + caughtBy('Timeout', 'sub'),
    );
    stage.take('work').lose();
    expect(stage.offered).toEqual(['work']);
    stage.take('work').lose();
    expect(stage.offered).toEqual(['instead']);
  });

  it('a handler parks rather than be caught outside its compensation, and then goes on where it stopped', () => {
    const steps = inLine(job('a'), job('b'), throwing('undo', on.compensation()));
    const handlers = undoneBy('a', job('undoA')) + undoneBy('b', job('undoB'));
    const stage = new Stage(steps + handlers + eventSubProcess('onGone', on.error('Gone'), true, end('gone')));
    stage.do('a', 'b');
    stage.take('undoB').fail({ errorType: 'Gone', retryable: false });
    expect([stage.incidents, stage.offered]).toEqual([['JOB_FAILED'], []]);
    stage.resolve();
    stage.do('undoB', 'undoA');
    expect(stage.ending).toBe('compensated');
  });
});

describe('an incident', () => {
  it('reminds the nearest owner as often as the nearest element says, until it is resolved', () => {
    const inner = sequence(start('in'), job('work', { extensions: millrace('owner', { group: 'payments' }) }));
    const stage = new Stage(
      inLine(
        element('subProcess', 'sub', { extensions: millrace('owner', { group: 'shop', remindEvery: '1h' }) }, inner),
      ),
    );
    stage.take('work').fail({ retryable: false });
    stage.advance('150m');
    stage.resolve();
    stage.advance('1d');
    expect(stage.events('OwnerNotified')).toMatchObject(
      Array(2).fill({ reason: 'reminder', owner: 'payments', elementId: 'work' }),
    );
  });

  it('reminds the operators daily if nothing is said', () => {
    const stage = new Stage(inLine(job('work')));
    stage.take('work').fail({ retryable: false });
    stage.advance('47h');
    expect(stage.events('OwnerNotified')).toMatchObject([{ owner: 'operators' }]);
  });
});

it('gives a job its own priority, or else that of its process', () => {
  const urgent = job('urgent', { extensions: tag('zeebe:jobPriorityDefinition', { priority: '=level * 2' }) });
  const stage = new Stage(
    tag('extensionElements', {}, tag('zeebe:jobPriorityDefinition', { priority: -3 })) + inLine(urgent, job('plain')),
    { input: { level: 4 } },
  );
  stage.do('urgent');
  expect(stage.events('JobCreated').map(({ priority }) => priority)).toEqual([8, -3]);
});
