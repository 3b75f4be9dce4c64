import { describe, expect, it } from 'vitest';
import { allEffects } from '../index.ts';
import {
  boundary,
  element,
  end,
  flows,
  gateway,
  job,
  on,
  sequence,
  start,
  throwing,
  undoneBy,
} from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { millrace, Stage } from '../spec-support/stage.ts';

const retry = millrace('retry', {
  maxAttempts: 3,
  initialInterval: '10s',
  coefficient: 1,
  jitter: 'none',
  nonRetryable: 'Invalid',
});
const effect = (id: string, attributes = {}, more = '', options = {}) =>
  job(id, { ...options, extensions: retry + millrace('effect', attributes) + more });
const undoOn = (id: string, host: string, definition: string) =>
  boundary(id, host, definition) + end(`${id}Undo`, on.compensation()) + flows(`${id} ${id}Undo`);
const sub = (id: string, ...steps: string[]) => element('subProcess', id, {}, ...steps);
const stale = expect.objectContaining({ code: 'STALE_LEASE' });

describe('the ledger', () => {
  it('follows an effect from intended to compensated, with its receipt', () => {
    const stage = new Stage(
      inLine(effect('charge'), throwing('undo', on.compensation())) + undoneBy('charge', job('refund')),
    );
    const lease = stage.take('charge');
    lease.complete({ chargeId: 'c1' });
    stage.do('refund');
    const changes = stage.events('EffectChanged');
    expect(changes.map(({ state }) => state)).toEqual(['intended', 'submitted', 'applied', 'compensated']);
    expect(changes[2]).toMatchObject({
      role: 'compensable',
      operationKey: lease.job.operationKey,
      receipt: { chargeId: 'c1' },
    });
  });

  it.each([
    ['a failure', (lease) => lease.fail(), 'unknown'],
    ['a lost lease', (lease) => lease.lose(), 'unknown'],
    ['a BPMN error', (lease) => lease.throw('No'), 'absent'],
    ['a failure that may not be retried', (lease) => lease.fail({ retryable: false }), 'absent'],
    ['a non-retryable type', (lease) => lease.fail({ errorType: 'Invalid' }), 'absent'],
    ['a failure that says absent', (lease) => lease.fail({ effect: 'absent' }), 'absent'],
    ['a final failure that says unknown', (lease) => lease.fail({ retryable: false, effect: 'unknown' }), 'unknown'],
    ['a job that never reached its worker', (lease) => lease.giveBack(), 'intended'],
  ])('after %s', (_, answer, state) => {
    const stage = new Stage(inLine(effect('charge')));
    answer(stage.take('charge'));
    expect(stage.ledger).toEqual({ charge: state });
  });

  it('stays unknown when only a later attempt is known to have done nothing', () => {
    const stage = new Stage(inLine(effect('charge')));
    stage.take('charge').lose();
    stage.take('charge').fail({ effect: 'absent' });
    stage.advance('10s');
    stage.take('charge').fail({ retryable: false });
    expect([stage.ledger, stage.incidents]).toEqual([{ charge: 'unknown' }, ['EFFECT_UNKNOWN']]);
  });

  it('keeps every effect of a long loop, and little of them in the head', () => {
    const stage = new Stage(
      inLine(effect('pay', {}, '', { each: { count: '100', sequential: true } }), throwing('undo', on.compensation())) +
        undoneBy('pay', job('refund')),
    );
    stage.do(...Array(100).fill('pay'), ...Array(70).fill('refund'));
    expect(allEffects(stage.state).map(({ state }) => state)).toEqual([
      ...Array(30).fill('applied'),
      ...Array(70).fill('compensated'),
    ]);
    expect(stage.state.ledger?.recent.length).toBeLessThanOrEqual(32);
  });
});

describe('with a status job', () => {
  function inDoubt() {
    const stage = new Stage(inLine(effect('book', { statusJobType: 'status' }), job('next')), { input: { order: 7 } });
    const lease = stage.take('book');
    lease.lose();
    return { stage, lease };
  }

  it('the engine asks under the same key before it retries, and goes on with the result if it was applied', () => {
    const { stage, lease } = inDoubt();
    stage.advance('1h');
    expect(stage.offered).toEqual(['status']);
    const status = stage.take('status');
    expect([status.job.operationKey, status.variables]).toEqual([lease.job.operationKey, { order: 7 }]);
    status.complete({ effect: 'applied', result: { tracking: 't' } });
    expect([stage.offered, stage.ledger, stage.variables]).toEqual([
      ['next'],
      { book: 'applied' },
      { order: 7, tracking: 't' },
    ]);
  });

  it('absent retries after the back-off, until no attempt is left', () => {
    const { stage } = inDoubt();
    stage.take('status').complete({ effect: 'absent' });
    stage.take('book').fail();
    stage.take('status').complete({ effect: 'absent' });
    expect(stage.offered).toEqual([]);
    stage.advance('10s');
    stage.take('book').fail();
    stage.take('status').complete({ effect: 'absent' });
    expect([stage.incidents, stage.ledger]).toEqual([['JOB_FAILED'], { book: 'absent' }]);
  });

  it('partial parks', () => {
    const { stage } = inDoubt();
    stage.take('status').complete({ effect: 'partial', result: { parcels: 1 } });
    expect([stage.incidents, stage.ledger, stage.offered]).toEqual([['EFFECT_PARTIAL'], { book: 'partial' }, []]);
  });

  it.each([
    [{ action: 'retry' }, ['status'], 'unknown'],
    [{ action: 'retry', effect: 'absent' }, ['book'], 'absent'],
    [{ action: 'complete' }, ['next'], 'applied'],
  ] as const)('unknown asks again within the policy, then parks, and a person may %j', (resolution, offered, state) => {
    const { stage } = inDoubt();
    for (const answer of [
      (job) => job.complete({ effect: 'unknown' }),
      (job) => job.complete({ effect: 'yes' }),
      (job) => job.fail(),
    ]) {
      expect(stage.incidents).toEqual([]);
      answer(stage.take('status'));
      stage.advance('10s');
    }
    expect([stage.incidents, stage.offered]).toEqual([['EFFECT_UNKNOWN'], []]);
    stage.resolve(resolution);
    expect([stage.offered, stage.ledger]).toEqual([offered, { book: state }]);
  });

  it('a late answer counts until the status job is handed out', () => {
    const [early, late] = [inDoubt(), inDoubt()];
    early.lease.complete();
    late.stage.take('status');
    expect(early.stage.offered).toEqual(['next']);
    expect(() => late.lease.complete()).toThrow(stale);
  });
});

describe('without a status job', () => {
  const stageOf = () => new Stage(inLine(effect('charge', { keyRetention: '1m' })));

  it('it retries under the same key, but does not wait on offer past keyRetention', () => {
    const stage = stageOf();
    stage.advance('1h');
    const first = stage.take('charge');
    first.lose();
    stage.advance('30s');
    const second = stage.take('charge');
    expect(second.job.operationKey).toBe(first.job.operationKey);
    second.lose();
    stage.advance('30s');
    expect([stage.incidents, stage.offered]).toEqual([['KEY_EXPIRED'], []]);
    stage.resolve();
    stage.advance('1h');
    expect(stage.offered).toEqual(['charge']);
  });

  it('it parks at once if the back-off would end too late', () => {
    const stage = stageOf();
    const lease = stage.take('charge');
    stage.advance('50s');
    lease.fail();
    expect(stage.incidents).toEqual(['KEY_EXPIRED']);
  });

  it('keyRetention does not bind attempts that are known to have done nothing', () => {
    const stage = stageOf();
    stage.take('charge').fail({ effect: 'absent' });
    stage.advance('1h');
    expect(stage.offered).toEqual(['charge']);
  });
});

describe('a pivot', () => {
  function saga(pivot = {}, more = '') {
    const steps = inLine(
      effect('charge'),
      effect('book', { role: 'pivot', ...pivot }, more),
      job('label'),
      job('mail'),
    );
    const ways =
      undoOn('refused', 'book', on.error('Refused')) +
      undoOn('slow', 'book', on.timer('PT1H')) +
      undoOn('bounced', 'mail', on.error());
    const stage = new Stage(steps + ways + undoneBy('charge', job('refund')) + undoneBy('label', job('void')));
    stage.do('charge');
    return stage;
  }

  it.each([
    ['is refused', (stage) => stage.take('book').throw('Refused')],
    ['was never handed out', (stage) => stage.advance('1h')],
  ])('that %s lets compensation run', (_, act) => {
    const stage = saga();
    act(stage);
    stage.do('refund');
    expect([stage.ending, stage.ledger]).toEqual(['compensated', { charge: 'compensated', book: 'absent' }]);
  });

  it('that is applied lets what came after it be undone, and parks before the rest', () => {
    const stage = saga();
    stage.do('book', 'label');
    stage.take('mail').throw('Bounced');
    stage.do('void');
    expect([stage.incidents, stage.offered]).toEqual([['PIVOT_APPLIED'], []]);
    stage.resolve();
    expect([stage.incidents, stage.offered]).toEqual([['PIVOT_APPLIED'], []]);
    stage.resolve({ action: 'complete' });
    expect([stage.state.status, stage.ledger]).toEqual(['completed', { charge: 'applied', book: 'applied' }]);
  });

  it.each([
    ['completes', (lease) => lease.complete(), ['PIVOT_APPLIED'], []],
    ['is refused', (lease) => lease.throw('Refused'), [], ['refund']],
    ['loses its lease', (lease) => lease.lose(), ['PIVOT_IN_DOUBT'], []],
  ])('that is interrupted parks, and then its attempt %s', (_, answer, incidents, offered) => {
    const stage = saga();
    const lease = stage.take('book');
    stage.advance('1h');
    expect([stage.incidents, stage.offered]).toEqual([['PIVOT_IN_DOUBT'], []]);
    answer(lease);
    expect([stage.incidents, stage.offered]).toEqual([incidents, offered]);
  });

  it('that is interrupted is asked about only once its attempt is over', () => {
    const stage = saga({ statusJobType: 'status' }, millrace('timeouts', { startToClose: '2h' }));
    stage.take('book');
    stage.advance('119m');
    expect(stage.offered).toEqual([]);
    stage.advance('1m');
    stage.take('status').complete({ effect: 'absent' });
    expect([stage.incidents, stage.offered]).toEqual([[], ['refund']]);
  });

  it('in doubt is settled by a person, at its own incident or at that of the compensation', () => {
    const [thrown, interrupted] = [saga(), saga()];
    for (const stage of [thrown, interrupted]) for (let attempt = 0; attempt < 3; attempt++) stage.take('book').lose();
    thrown.resolve({ action: 'throw', code: 'Refused' });
    interrupted.advance('1h');
    expect(interrupted.incidents).toEqual(['PIVOT_IN_DOUBT']);
    interrupted.resolve({ effect: 'absent' });
    expect([thrown.offered, interrupted.offered]).toEqual([['refund'], ['refund']]);
  });

  it('of one iteration does not hold back the compensation of another', () => {
    const each =
      sequence(start('in'), effect('charge'), effect('book', { role: 'pivot' })) +
      undoOn('refused', 'book', on.error());
    const stage = new Stage(
      inLine(element('subProcess', 'parcel', { each: { count: '2' } }, each, undoneBy('charge', job('refund')))),
    );
    stage.do('charge', 'charge', 'book');
    stage.take('book').throw('Refused');
    expect([stage.incidents, stage.offered]).toEqual([[], ['refund']]);
  });

  it('holds back the handler of the sub-process that it is in', () => {
    const stage = new Stage(
      inLine(
        sub('ship', sequence(start('in'), effect('book', { role: 'pivot' }))),
        throwing('undo', on.compensation()),
      ) + undoneBy('ship', job('unship')),
    );
    stage.do('book');
    expect([stage.incidents, stage.offered]).toEqual([['PIVOT_APPLIED'], []]);
  });

  it('that is running on another branch is waited for', () => {
    const branches =
      gateway('parallel', 'fork') + effect('book', { role: 'pivot' }) + job('check') + end('undo', on.compensation());
    const stage = new Stage(
      start('start') +
        effect('charge') +
        branches +
        flows('start charge fork book', 'fork check undo') +
        undoneBy('charge', job('refund')),
    );
    stage.do('charge');
    const lease = stage.take('book');
    stage.do('check');
    expect([stage.incidents, stage.offered]).toEqual([[], []]);
    lease.complete();
    expect(stage.incidents).toEqual(['PIVOT_APPLIED']);
  });
});

describe('a compensable step that is interrupted', () => {
  const steps = sequence(start('in'), job('plain'), effect('reserve'), effect('charge'), job('rest'));
  const handlers =
    undoneBy('plain', job('undoPlain')) + undoneBy('reserve', job('release')) + undoneBy('charge', job('refund'));

  function interrupted() {
    const stage = new Stage(
      inLine(sub('outer', sequence(start('outerIn'), sub('inner', steps, handlers)))) +
        undoOn('slow', 'outer', on.timer('PT1H')),
    );
    stage.do('plain', 'reserve');
    const lease = stage.take('charge');
    stage.advance('1h');
    return { stage, lease };
  }

  it.each([
    ['answered', (lease) => lease.complete({ chargeId: 'c1' }), { chargeId: 'c1' }],
    ['failed', (lease) => lease.fail(), {}],
    ['lost its lease', (lease) => lease.lose(), {}],
  ])('is compensated, inside interrupted sub-processes too, once its attempt has %s', (_, answer, seen) => {
    const { stage, lease } = interrupted();
    expect([stage.offered, stage.ledger.charge]).toEqual([[], 'unknown']);
    answer(lease);
    const refund = stage.take('refund');
    expect([refund.job.compensates, refund.variables]).toEqual([lease.job.operationKey, seen]);
    refund.complete();
    stage.do('release');
    expect([stage.ending, stage.ledger]).toEqual(['compensated', { reserve: 'compensated', charge: 'compensated' }]);
  });

  it('is not compensated if it turns out to have done nothing', () => {
    const { stage, lease } = interrupted();
    lease.fail({ effect: 'absent' });
    expect(stage.offered).toEqual(['release']);
  });

  it('is compensated after a time-out that an error event takes', () => {
    const charge = effect('charge', {}, millrace('timeouts', { scheduleToClose: '1m' }));
    const stage = new Stage(
      inLine(charge) + undoOn('late', 'charge', on.error('Timeout')) + undoneBy('charge', job('refund')),
    );
    stage.take('charge');
    stage.advance('1m');
    expect(stage.offered).toEqual(['refund']);
  });

  it('is reported to the owner if the instance ends without compensating it', () => {
    const stage = new Stage(
      inLine(effect('charge')) + boundary('slow', 'charge', on.timer('PT1H')) + undoneBy('charge', job('refund')),
    );
    stage.take('charge');
    stage.advance('1h');
    expect([stage.ending, stage.state.waits]).toEqual(['completed', {}]);
    expect(stage.events('OwnerNotified')).toMatchObject([
      { reason: 'effectsStanding', effects: [{ elementId: 'charge', state: 'unknown' }] },
    ]);
  });
});

it('marks the effects inside a sub-process as compensated by its own handler', () => {
  const inside = sub('pay', sequence(start('in'), effect('charge', { role: 'compensable' }), effect('mail')));
  const stage = new Stage(inLine(inside, throwing('undo', on.compensation())) + undoneBy('pay', job('unpay')));
  stage.do('charge', 'mail', 'unpay');
  expect(stage.ledger).toEqual({ charge: 'compensated', mail: 'applied' });
});
