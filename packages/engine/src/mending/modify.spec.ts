import { describe, expect, it } from 'vitest';
import { activationOf, openWaits, valuesOf, type CommandOf } from '../index.ts';
import {
  boundary,
  catching,
  element,
  end,
  eventSubProcess,
  flow,
  flows,
  gateway,
  job,
  on,
  sequence,
  start,
  type Options,
} from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { ann, approval, bob, Office, operator, refusalOf, task } from '../spec-support/people.ts';
import { millrace } from '../spec-support/stage.ts';

class Workshop extends Office {
  modify(how: Partial<CommandOf<'Modify'>>): void {
    this.send({ type: 'Modify', variables: {}, by: operator, ...how });
  }

  move(from: string, to: string, how: Partial<CommandOf<'Modify'>> = {}): void {
    this.modify({ terminate: [from], activate: [to], ...how });
  }

  /** The code of the refusal, which must have left the instance as it was. */
  refuses(how: Partial<CommandOf<'Modify'>>): string | undefined {
    const before = JSON.stringify(this.state);
    const code = refusalOf(() => this.modify(how));
    expect(JSON.stringify(this.state)).toBe(before);
    return code;
  }

  get overridden(): string[] {
    return (this.events('InstanceModified').at(-1)?.despite ?? []).map(({ code, elementId }) => `${code} ${elementId}`);
  }

  iteration(number: number): number {
    const { activations } = this.state;
    return Object.values(activations).find(
      ({ parent = 0, visit }) => activations[parent]?.role === 'loop' && visit === number,
    )!.id;
  }
}

const sub = (id: string, options: Options, ...steps: string[]) =>
  element('subProcess', id, options, sequence(start(`${id}Start`), ...steps, end(`${id}End`)));
const effect = (id: string) => job(id, { extensions: millrace('effect', { role: 'retryable' }) });
const forked = (kind: string, left: string) =>
  start('start') +
  gateway(kind, 'fork') +
  left +
  job('right') +
  gateway(kind, 'join') +
  job('last') +
  end('end') +
  flows('start fork left join last end', 'fork right join');

describe('a token', () => {
  it('moves forwards and back, and a step that is visited again has a key of its own', () => {
    const shop = new Workshop(inLine(job('a'), job('b'), job('c')));
    const first = shop.take('a');
    shop.move('a', 'c');
    expect(shop.active).toEqual(['c']);
    expect(() => first.complete()).toThrow(expect.objectContaining({ code: 'JOB_GONE' }));
    shop.move('c', 'a', { variables: { again: true } });
    const second = shop.take('a');
    expect(second.job.operationKey).not.toBe(first.job.operationKey);
    expect(second.variables).toEqual({ again: true });
    second.complete();
    shop.do('b', 'c');
    expect(shop.ending).toBe('completed');
  });

  it('opens the sub-processes around its new place, with their inputs and their events', () => {
    const inner = sub('inner', { inputs: { twice: 'once * 2' } }, job('skipped'), job('deep'));
    const late = boundary('late', 'outer', on.timer('PT1H')) + job('chase') + flows('late chase');
    const shop = new Workshop(inLine(job('a'), sub('outer', { inputs: { once: 'n' } }, inner)) + late, {
      input: { n: 2 },
    });
    shop.move('a', 'deep');
    expect(shop.take('deep').variables).toEqual({ n: 2, once: 2, twice: 4 });
    shop.advance('PT1H');
    expect(shop.active).toEqual(['chase']);
  });

  it('takes the sub-process that it leaves along, so that no second token comes out of it', () => {
    const shop = new Workshop(inLine(job('a'), sub('box', {}, job('b'), job('c')), job('d')));
    shop.do('a');
    shop.move('b', 'c');
    expect(shop.events('ElementTerminated').map(({ elementId }) => elementId)).toEqual(['b']);
    shop.move('c', 'a');
    expect(shop.offered).toEqual(['a']);
  });

  it('goes back from an event sub-process that interrupted, whose event is armed again', () => {
    const shop = new Workshop(inLine(job('a')) + eventSubProcess('stop', on.signal('halt'), true, job('tidy')));
    shop.host.broadcast('halt');
    expect(shop.refuses({ activate: ['a'] })).toBe('CANNOT_ACTIVATE');
    shop.move('tidy', 'a');
    expect(shop.active).toEqual(['a']);
    shop.host.broadcast('halt');
    expect(shop.active).toEqual(['tidy']);
  });

  it('moves in every iteration, or in the one that is picked', () => {
    const shop = new Workshop(
      inLine(sub('each', { each: { of: '[1, 2, 3]' } }, job('a'), job('b'), job('c')), job('after')),
    );
    expect(shop.refuses({ activate: ['b'] })).toBe('AMBIGUOUS_SCOPE');
    shop.move('a', 'c', { within: shop.iteration(2) });
    shop.move('a', 'b');
    expect(shop.active.toSorted()).toEqual(['b', 'b', 'c']);
    expect(shop.take('c').variables).toMatchObject({ item: 2 });
    shop.modify({ terminate: ['c'], within: shop.iteration(2) });
    shop.do('b', 'b', 'c', 'c');
    expect(shop.active).toEqual(['after']);
  });

  it('leaves null as the result of an iteration that it is taken from', () => {
    const shop = new Workshop(inLine(job('a', { each: { of: '[1, 2, 3]', into: 'all', element: 'item' } })));
    shop.modify({ terminate: ['a'], within: shop.iteration(2) });
    shop.do('a', 'a');
    expect(shop.variables.all).toEqual([1, null, 3]);
  });

  it('frees an inclusive join when it is removed', () => {
    const shop = new Workshop(forked('inclusive', job('left')));
    shop.do('right');
    shop.modify({ terminate: ['left'] });
    expect(shop.active).toEqual(['last']);
  });

  it.each<[string, Partial<CommandOf<'Modify'>>]>([
    ['NOTHING_TO_MODIFY', {}],
    ['UNKNOWN_ELEMENT', { activate: ['nowhere'] }],
    ['UNKNOWN_ELEMENT', { terminate: ['__proto__'] }],
    ['NO_TOKEN', { terminate: ['inLoop'] }],
    ['NO_TOKEN_LEFT', { terminate: ['a'] }],
    ['NO_TOKEN_LEFT', { terminate: ['main'], activate: ['a'] }],
    ['NO_SUCH_SCOPE', { terminate: ['a'], within: 999 }],
    ['NO_SUCH_SCOPE', { scope: 'loop', variables: { n: 1 } }],
    ['CANNOT_ACTIVATE', { activate: ['main'] }],
    ['CANNOT_ACTIVATE', { activate: ['inLoop'] }],
    ['CANNOT_ACTIVATE', { activate: ['heard'] }],
    ['CANNOT_ACTIVATE', { variables: { n: 1 }, terminate: ['a'], activate: ['unmapped'] }],
  ])('is refused with %s for %j', (code, how) => {
    const scopes = [
      sub('loop', { each: { count: '2' } }, job('inLoop')),
      sub('listened', { before: ['hear'] }, job('heard')),
      sub('faulty', { inputs: { x: 'assert(1, false)' } }, job('unmapped')),
    ];
    expect(new Workshop(inLine(job('a'), ...scopes)).refuses(how)).toBe(code);
  });
});

describe('a guard', () => {
  it('stops a move that would leave a parallel join waiting, or with a token too many', () => {
    const shop = new Workshop(forked('parallel', job('left')));
    expect(() => shop.modify({ terminate: ['left'] })).toThrow('give the flow "left-join" a token');
    expect(() => shop.modify({ activate: ['left'] })).toThrow('a token too many');
    shop.move('left', 'left-join');
    expect(shop.overridden).toEqual([]);
    shop.do('right');
    expect(shop.active).toEqual(['last']);
  });

  it('stops a move that would repeat an effect, until it is named', () => {
    const shop = new Workshop(inLine(job('a'), effect('pay'), job('b'), job('c')));
    shop.do('a', 'pay');
    shop.move('b', 'c');
    expect(shop.refuses({ terminate: ['c'], activate: ['a'], despite: ['b'] })).toBe('GUARDED');
    shop.move('c', 'a', { despite: ['pay'] });
    expect(shop.overridden).toEqual(['EFFECT_REPEATED pay']);
  });

  const decided = (settings = {}) =>
    sequence(
      start('start'),
      task('prepare'),
      approval('approve', { evidence: 'amount', ...settings }),
      gateway('exclusive', 'choice', 'decline'),
    ) +
    sequence(catching('cool', on.timer('PT1H')), effect('pay'), end('paid')) +
    job('decline') +
    flow('choice', 'cool', 'yes') +
    flows('choice decline');

  it('stops a move round an approval, round its refusal, or out of a branch that holds one', () => {
    const shop = new Workshop(decided(), { input: { amount: 5 } });
    expect(shop.refuses({ terminate: ['prepare'], activate: ['pay'] })).toBe('GUARDED');
    expect(shop.refuses({ activate: ['pay'] })).toBe('GUARDED');
    shop.move('prepare', 'approve');
    shop.move('approve', 'prepare');
    shop.decide(ann);
    shop.decide(bob, { yes: false });
    expect(shop.refuses({ terminate: ['decline'], activate: ['pay'] })).toBe('GUARDED');
    shop.move('decline', 'pay', { despite: ['approve'] });
    expect(shop.overridden).toEqual(['APPROVAL_SKIPPED approve']);

    const branched = new Workshop(forked('inclusive', approval('left', { evidence: 'amount' })));
    expect(branched.refuses({ terminate: ['left'] })).toBe('GUARDED');
    expect(branched.refuses({ terminate: ['left'], activate: ['left-join'] })).toBe('GUARDED');
    branched.move('right', 'right-join');
    expect(branched.refuses({ terminate: ['join'], activate: ['last'] })).toBe('GUARDED');
  });

  it('is not for whoever may not decide the approval to override', () => {
    const shop = new Workshop(decided({ distinctFrom: 'prepare' }), { input: { amount: 5 } });
    shop.decide(ann);
    expect(shop.refuses({ terminate: ['approve'], activate: ['pay'], despite: ['approve'], by: ann })).toBe(
      'FOUR_EYES',
    );
  });

  it('travels with the token: an approval whose evidence has changed is asked for again', () => {
    const shop = new Workshop(decided(), { input: { amount: 5 } });
    shop.decide(ann);
    shop.decide(bob, { yes: true });
    shop.move('cool', 'pay', { variables: { amount: 5000 } });
    expect([shop.active, shop.offered]).toEqual([['approve'], []]);
  });
});

it('sets variables in the scope that is named', () => {
  const shop = new Workshop(inLine(sub('each', { each: { of: '[1, 2]' } }, job('a'))));
  expect(shop.refuses({ scope: 'each', variables: { item: 7 } })).toBe('AMBIGUOUS_SCOPE');
  shop.modify({ scope: 'each', within: shop.iteration(2), variables: { item: 7 } });
  expect([1, 2].map((number) => valuesOf(shop.state, activationOf(shop.state, shop.iteration(number))).item)).toEqual([
    1, 7,
  ]);
  expect(shop.variables).toEqual({});
});

describe('a timer', () => {
  it('fires at its new time and not at its old one, or at once', () => {
    const shop = new Workshop(inLine(catching('first', on.timer('PT1H')), catching('second', on.timer('P1D'))));
    const serial = () => openWaits(shop.state, 'timer')[0].serial;
    const reschedule = (afterMs: number) =>
      shop.send({ type: 'RescheduleTimers', timers: [{ serial: serial(), dueAt: shop.host.now + afterMs }] });
    expect(refusalOf(() => reschedule(-1))).toBe('INVALID_TIME');
    reschedule(2 * 3_600_000);
    shop.advance('PT119M');
    expect(shop.active).toEqual(['first']);
    shop.advance('PT1M');
    shop.send({ type: 'FireTimersNow', serials: [serial()] });
    expect(shop.ending).toBe('completed');
    expect(shop.events('TimerFired').map(({ early }) => early)).toEqual([undefined, true]);
  });

  it('stays as it is if a worker relies on it', () => {
    const shop = new Workshop(inLine(job('a', { extensions: millrace('timeouts', { scheduleToClose: '1h' }) })));
    expect(
      refusalOf(() => shop.send({ type: 'FireTimersNow', serials: [openWaits(shop.state, 'timer')[0].serial] })),
    ).toBe('TIMER_FIXED');
  });
});
