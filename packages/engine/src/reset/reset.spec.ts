import { describe, expect, it } from 'vitest';
import { allEffects, openWaits, type ResetPoint } from '../index.ts';
import {
  boundary,
  call,
  catching,
  element,
  end,
  flows,
  job,
  on,
  processOf,
  sequence,
  start,
  undoneBy,
} from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { refusalOf } from '../spec-support/people.ts';
import { millrace, Stage } from '../spec-support/stage.ts';

const effect = (id: string, role = 'compensable', more = {}) =>
  job(id, { extensions: millrace('effect', { role, ...more }) });
const ORDER =
  inLine(job('check'), effect('charge'), effect('mail', 'retryable', { keyRetention: '24h' }), job('ship')) +
  undoneBy('charge', job('refund'));

function reset(stage: Stage, point: string | ResetPoint, workflowId = 'w') {
  const { repeats, warnings } = stage.host.reset(workflowId, typeof point === 'string' ? { toElement: point } : point);
  return {
    nextKeys: repeats.map(({ nextKey }) => nextKey),
    steps: repeats.map(
      ({ elementId, state, operationKey, nextKey }) =>
        `${elementId} ${state} ${operationKey === nextKey ? 'same' : 'new'}`,
    ),
    warnings: warnings.map(({ code, elementId }) => `${code} ${elementId}`),
  };
}

/** Completes these jobs, and gives their keys. */
const keysOf = (stage: Stage, ...types: string[]): string[] =>
  types.map((type) => {
    const lease = stage.take(type);
    lease.complete();
    return lease.job.operationKey;
  });

describe('operation keys', () => {
  it('stay for what stands, as the plan says', () => {
    const stage = new Stage(ORDER);
    const before = keysOf(stage, 'check', 'charge', 'mail');
    const old = stage.of('main');
    const { steps, nextKeys } = reset(stage, { toEvent: 1 });
    expect(steps).toEqual(['check done same', 'charge applied same', 'mail applied same', 'ship open same']);
    expect(old.state).toMatchObject({ status: 'terminated', replaced: true });
    expect(stage.state.identity.run).toBe(2);
    expect(keysOf(stage, 'check', 'charge', 'mail', 'ship')).toEqual([...before, nextKeys[3]]);
    expect(stage.ending).toBe('completed');
  });

  it.each(['check', 'charge'])('change for what was undone and for its handler, each time, from "%s"', (point) => {
    const stage = new Stage(ORDER);
    const seen: string[][] = [];
    stage.do('check');
    for (let round = 0; round < 3; round++) {
      const [charge, mail] = keysOf(stage, 'charge', 'mail');
      stage.send({ type: 'Cancel' });
      const refund = stage.take('refund');
      expect(refund.job.compensates).toBe(charge);
      refund.complete();
      seen.push([charge, mail, refund.job.operationKey]);
      expect(reset(stage, point).steps.filter((step) => step.endsWith('new'))).toEqual(['charge compensated new']);
      if (point === 'check') stage.do('check');
    }
    expect([0, 1, 2].map((column) => new Set(seen.map((keys) => keys[column])).size)).toEqual([3, 1, 3]);
  });

  it('that were renewed stay so through a later reset to an earlier point', () => {
    const stage = new Stage(ORDER);
    stage.do('check', 'charge');
    stage.send({ type: 'Cancel' });
    stage.do('refund');
    reset(stage, 'charge');
    const renewed = keysOf(stage, 'charge');
    expect(reset(stage, 'check').warnings).toEqual(['EFFECT_STANDS charge', 'EARLIER_RUNS main']);
    stage.do('check');
    expect(keysOf(stage, 'charge')).toEqual(renewed);
  });

  it('change inside a sub-process that its own handler undid, except for an effect that cannot be undone', () => {
    const trip = element(
      'subProcess',
      'trip',
      {},
      sequence(start('in'), job('book'), effect('tell', 'retryable'), end('out')),
    );
    const stage = new Stage(inLine(job('check'), trip, job('last')) + undoneBy('trip', job('unbook')));
    stage.do('check', 'book', 'tell');
    stage.send({ type: 'Cancel' });
    const first = keysOf(stage, 'unbook');
    expect(reset(stage, 'check').steps).toEqual([
      'check done same',
      'book undone new',
      'tell applied same',
      'last open same',
    ]);
    stage.do('check', 'book', 'tell');
    stage.send({ type: 'Cancel' });
    expect(keysOf(stage, 'unbook')).not.toEqual(first);
  });
});

describe('the new run', () => {
  it('undoes what the old one went on to do at an open step, if it is cancelled before it does that itself', () => {
    const stage = new Stage(ORDER);
    const [, charge] = keysOf(stage, 'check', 'charge');
    reset(stage, 'charge');
    stage.send({ type: 'Cancel' });
    expect(stage.take('refund').job).toMatchObject({ compensates: charge, inDoubt: true });
  });

  it.each([1, 2])('does so too at a step that it comes to later, after %i resets', (resets) => {
    const stage = new Stage(ORDER);
    const [, charge] = keysOf(stage, 'check', 'charge');
    for (let round = 0; round < resets; round++) reset(stage, 'check');
    stage.do('check');
    stage.send({ type: 'Cancel' });
    expect(stage.take('refund').job).toMatchObject({ compensates: charge, inDoubt: true });
  });

  it('does so too if its own attempt has done nothing', () => {
    const stage = new Stage(ORDER);
    const [, charge] = keysOf(stage, 'check', 'charge');
    reset(stage, 'charge');
    stage.take('charge').fail({ effect: 'absent', retryable: false });
    stage.send({ type: 'Cancel' });
    expect(stage.take('refund').job.compensates).toBe(charge);
  });

  it('cannot undo a step that it never comes to, and the plan says so', () => {
    const stage = new Stage(ORDER);
    stage.do('check', 'charge');
    expect(reset(stage, 'check').warnings).toEqual(['EFFECT_STANDS charge']);
  });

  it('takes a job that a worker had at that moment as lost, and offers it again', () => {
    const stage = new Stage(ORDER);
    stage.do('check');
    const lease = stage.take('charge');
    expect(reset(stage, { toEvent: stage.state.events }).warnings).toEqual(['ATTEMPT_RUNNING charge']);
    expect(allEffects(stage.state)).toMatchObject([{ state: 'unknown' }]);
    expect(stage.take('charge').job).toMatchObject({ operationKey: lease.job.operationKey, attempt: 2 });
  });

  it('gives a span the time that it had left, and keeps a date', () => {
    const timer = (id: string, definition: string) =>
      boundary(id, 'b', definition, false) + job(`${id}Job`) + flows(`${id} ${id}Job`);
    const stage = new Stage(
      inLine(job('a'), job('b')) +
        timer('span', on.timer('PT2H')) +
        timer('date', on.timer('2030-01-01T05:00:00Z', 'Date')),
    );
    stage.do('a');
    stage.advance('P1D');
    expect(reset(stage, 'b').warnings).toEqual(['TIMER_DUE date']);
    stage.advance('PT119M');
    expect(stage.offered).toEqual(['b', 'dateJob']);
    stage.advance('PT1M');
    expect(stage.offered).toContain('spanJob');
  });

  it('gets the messages that nothing has taken, and one that waits in a buffer', () => {
    const stage = new Stage(
      inLine(catching('paid', on.message('paid')), job('a'), catching('sent', on.message('sent'))),
      { input: { key: 'k' } },
    );
    stage.send({ type: 'Signal', name: 'paid', variables: {} });
    stage.send({ type: 'Signal', name: 'sent', variables: { by: 'ship' } });
    stage.host.publish({ name: 'paid', correlationKey: 'k', variables: {} }, 'PT1H');
    expect(reset(stage, 'paid').warnings).toEqual(['MESSAGES_TAKEN main']);
    stage.do('a');
    expect([stage.ending, stage.variables.by]).toEqual(['completed', 'ship']);
  });
});

it('warns of a step that was undone before the point, and of a key that may be forgotten', () => {
  const stage = new Stage(ORDER);
  stage.do('check', 'charge', 'mail');
  stage.send({ type: 'Cancel' });
  expect(reset(stage, { toEvent: stage.state.events }).steps).toEqual(['refund open same']);
  stage.do('refund');
  stage.advance('P2D');
  expect(reset(stage, 'mail').warnings).toEqual(['UNDONE_SINCE charge', 'KEY_EXPIRED mail', 'EARLIER_RUNS main']);
});

describe('with calls', () => {
  const calling = () =>
    new Stage(inLine(job('a'), call('ask', 'child'), job('b')), {
      others: [processOf('child', inLine(job('x'), job('y')))],
    });

  it('refuses a point at which a child was running, the end, and what never was', () => {
    const stage = calling();
    stage.do('a', 'x', 'y', 'b');
    const points = [{ toElement: 'ask' }, { toElement: 'end' }, { toEvent: 999 }, { toElement: 'x' }];
    expect(points.map((point) => refusalOf(() => reset(stage, point)))).toEqual([
      'CHILD_RUNNING',
      'RESET_TO_END',
      'NO_SUCH_EVENT',
      'NEVER_ENTERED',
    ]);
  });

  it("ends the old run's child, and calls it again under the same keys", () => {
    const stage = calling();
    const [, x] = keysOf(stage, 'a', 'x');
    expect(reset(stage, 'a').steps).toEqual(['a done same', 'ask open same']);
    expect(stage.of('child').state.status).toBe('terminated');
    expect(keysOf(stage, 'a', 'x')[1]).toBe(x);
  });

  it('lets the new run of a child answer its caller', () => {
    const stage = calling();
    stage.do('a', 'x');
    reset(stage, 'x', stage.of('child').state.identity.workflowId);
    stage.do('x', 'y');
    expect([stage.active, stage.incidents]).toEqual([['b'], []]);
  });
});

describe('what a reset opens again', () => {
  const agesOf = ({ state }: Stage, kind: 'job' | 'incident'): number[] =>
    openWaits(state, kind).map(({ since }) => state.clock - since);

  it('waits from the reset, be it a job or an incident', () => {
    const stage = new Stage(ORDER);
    stage.advance('P1D');
    reset(stage, 'check');
    expect(agesOf(stage, 'job')).toEqual([0]);

    stage.take('check').fail({ retryable: false });
    const toEvent = stage.state.events;
    stage.advance('PT1H');
    reset(stage, { toEvent });
    expect(agesOf(stage, 'incident')).toEqual([0]);
  });

  it('keeps the age of its operation key', () => {
    const stage = new Stage(ORDER);
    stage.do('check', 'charge', 'mail');
    stage.advance('PT20H');
    reset(stage, 'mail');
    const toEvent = stage.state.events;
    stage.do('mail');
    stage.advance('PT5H');
    expect(reset(stage, { toEvent }).warnings).toContain('KEY_EXPIRED mail');
  });
});
