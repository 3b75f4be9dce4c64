import { describe, expect, it } from 'vitest';
import { evidenceOf, openWaits, type Overrides } from '../index.ts';
import {
  boundary,
  call,
  catching,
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
import { ann, approval, bob, refusalOf, task } from '../spec-support/people.ts';
import { millrace } from '../spec-support/stage.ts';
import { Versions } from '../spec-support/versions.ts';

const input = { key: 'k', amount: 5, payee: 'P' };
const UNDO = throwing('undo', on.compensation());
const effect = (id: string, attributes = {}): string => job(id, { extensions: millrace('effect', attributes) });
const inside = (id: string, ...steps: string[]): string =>
  element('subProcess', id, {}, sequence(start(`${id}Start`), ...steps, end(`${id}End`)));
const lapsing = (id: string, host: string, after: string): string =>
  boundary(id, host, on.timer(after)) + end(`${id}End`) + flows(`${id} ${id}End`);

function branches(...paths: string[]): string {
  const ends = start('start') + gateway('parallel', 'fork') + gateway('parallel', 'join') + end('end');
  const steps = paths.flatMap((path) => path.split(' ').map((id) => job(id)));
  return ends + steps.join('') + flows('start fork', 'join end', ...paths.map((path) => `fork ${path} join`));
}

describe('what carries over', () => {
  it("a job in a worker's hands, whose answer leads into the new version", () => {
    const stage = new Versions(inLine(effect('charge')));
    const lease = stage.take('charge');

    const notes = stage.moveTo(inLine(effect('pay'), job('added')), { charge: 'pay' });
    lease.complete();

    expect(notes).toEqual(['JOB_TYPE_KEPT charge']);
    expect(stage.ledger).toEqual({ pay: 'applied' });
    expect(stage.offered).toEqual(['added']);
  });

  it('the operation keys, as if the instance had stayed where it was', () => {
    const each = (id: string): string =>
      inLine(inside(`${id}Scope`, job(id, { type: 'work', each: { count: '3', sequential: true } })));
    const keysOf = (stage: Versions): string[] => stage.events('JobCreated').map(({ operationKey }) => operationKey);
    const [moved, stayed] = [new Versions(each('old')), new Versions(each('old'))];
    moved.do('work');

    moved.moveTo(each('new'), { old: 'new', oldScope: 'newScope' });
    moved.do('work', 'work');
    stayed.do('work', 'work', 'work');

    expect(keysOf(moved)).toEqual(keysOf(stayed));
    expect(moved.ending).toBe('completed');
  });

  it('no key to a new step that takes the id of a renamed one', () => {
    const stage = new Versions(inLine(job('pay')));

    stage.moveTo(inLine(job('first'), job('pay')), { pay: 'first' });
    stage.do('pay', 'pay');

    expect(new Set(stage.events('JobCreated').map(({ operationKey }) => operationKey)).size).toBe(2);
  });

  it('an incident, which is retried as the new version is drawn', () => {
    const stage = new Versions(inLine(job('pay', { inputs: { sum: 'assert(1, false)' } })));
    expect(stage.incidents).toHaveLength(1);

    stage.moveTo(inLine(job('pay', { inputs: { sum: '1' } })));
    stage.resolve();

    expect(stage.take('pay').variables).toMatchObject({ sum: 1 });
  });

  it('a timer, with its due time', () => {
    const stage = new Versions(inLine(job('pay')) + lapsing('late', 'pay', 'PT2H'));
    stage.advance('PT1H');

    const notes = stage.moveTo(inLine(job('pay')) + lapsing('slow', 'pay', 'P9D'), { late: 'slow' });
    stage.advance('PT1H');

    expect(notes).toEqual(['EVENT_KEPT late']);
    expect(stage.events('ElementCompleted').map(({ elementId }) => elementId)).toContain('slowEnd');
  });

  it('a subscription, with its name and key', () => {
    const stage = new Versions(inLine(catching('paid', on.message('paid'))), { input });

    stage.moveTo(inLine(catching('settled', on.message('paid')), job('added')), { paid: 'settled' });
    stage.host.publish({ name: 'paid', correlationKey: 'k', variables: {} });

    expect(stage.offered).toEqual(['added']);
  });

  it('a called instance, which stays on its own version', () => {
    const stage = new Versions(inLine(call('ship', 'child')), { others: [processOf('child', inLine(job('pack')))] });

    stage.moveTo(inLine(call('send', 'child'), job('added')), { ship: 'send' });
    stage.do('pack');

    expect(stage.offered).toEqual(['added']);
  });

  it('a pending compensation, also inside a sub-process that has ended', () => {
    const drawn = (scope: string, step: string, handler: string): string =>
      inLine(
        element(
          'subProcess',
          scope,
          {},
          sequence(start('in'), effect(step), end('out')) + undoneBy(step, job(handler)),
        ),
        job('wait'),
        UNDO,
      );
    const stage = new Versions(drawn('paying', 'charge', 'refund'));
    stage.do('charge');

    stage.moveTo(drawn('billing', 'pay', 'payBack'), { paying: 'billing', charge: 'pay' });
    stage.do('wait');

    const undoing = stage.take('payBack');
    expect(undoing.job.compensates).toBe(stage.events('JobCreated')[0]?.operationKey);
    undoing.complete();
    expect(stage.ledger).toMatchObject({ pay: 'compensated' });
  });

  it('a token at a join, though a step was added on its branch', () => {
    const stage = new Versions(branches('left', 'right'));
    stage.do('left');

    stage.moveTo(branches('left added', 'right'));
    stage.do('right');

    expect(stage.ending).toBe('completed');
  });

  it('a token at a join that has lost its other branch, which goes on at once', () => {
    const stage = new Versions(branches('left', 'right'));
    stage.do('left');
    const apart = sequence(start('start'), gateway('parallel', 'fork'), job('left'), gateway('parallel', 'join'));

    stage.moveTo(apart + job('after') + job('right') + flows('join after', 'fork right'));

    expect(stage.offered).toEqual(['right', 'after']);
  });
});

describe('events', () => {
  it('that are new are armed from now, and those that are gone are closed', () => {
    const stage = new Versions(inLine(job('pay')) + lapsing('late', 'pay', 'PT2H'), { input });
    stage.advance('PT1H');

    const stop = eventSubProcess('stop', on.message('stop'), true);
    const notes = stage.moveTo(inLine(job('pay')) + lapsing('slow', 'pay', 'PT3H') + stop);

    expect(notes).toEqual(['EVENT_ARMED stopStart', 'EVENT_CLOSED late', 'EVENT_ARMED slow']);
    expect(openWaits(stage.state, 'timer')).toMatchObject([{ elementId: 'slow', dueAt: stage.host.now + 10_800_000 }]);
    expect(openWaits(stage.state, 'subscription')).toMatchObject([{ name: 'stop', correlationKey: 'k' }]);
  });

  it('that have fired do not fire again', () => {
    const reminded = boundary('remind', 'pay', on.timer('PT1H'), false) + job('mail') + flows('remind mail');
    const stage = new Versions(inLine(job('pay')) + reminded);
    stage.advance('PT1H');
    stage.do('mail');

    stage.moveTo(inLine(job('pay'), job('added')) + reminded);
    stage.advance('P1D');

    expect(stage.offered).toEqual(['pay']);
  });
});

describe('an open approval', () => {
  const APPROVE = approval('approve', { evidence: 'amount' });

  it('counts as changed, even if all that it shows is the same, and keeps its holder', () => {
    const stage = new Versions(inLine(APPROVE), { input });
    stage.claim(ann);
    const { serial, revision } = stage.task();

    stage.moveTo(inLine(APPROVE, job('added')));

    const decideAsSeen = () => stage.send({ type: 'CompleteTask', serial, actor: ann, revision, variables: {} });
    expect(refusalOf(decideAsSeen)).toBe('STALE_REVISION');
    expect(stage.task()).toMatchObject({ serial, assignee: 'ann', revision: revision + 1 });
    stage.decide(ann, { approved: true });
    expect(stage.offered).toEqual(['added']);
  });

  it('shows the evidence that the new version adds as a change', () => {
    const stage = new Versions(inLine(APPROVE), { input });

    stage.moveTo(inLine(approval('approve', { evidence: 'amount, payee' })));

    expect(stage.events('TaskRevised')).toMatchObject([{ changes: [{ name: 'payee', before: null, after: 'P' }] }]);
    expect(evidenceOf(stage.state, stage.task())).toEqual({ amount: 5, payee: 'P' });
  });

  it('bars whoever the new version bars, also for a step that was renamed', () => {
    const stage = new Versions(inLine(task('prepare'), APPROVE), { input });
    stage.decide(ann);
    stage.claim(ann);

    stage.moveTo(inLine(task('draft'), approval('approve', { evidence: 'amount', distinctFrom: 'draft' })), {
      prepare: 'draft',
    });

    expect(refusalOf(() => stage.decide(ann, { approved: true }))).toBeDefined();
    stage.decide(bob, { approved: true });
    expect(stage.ending).toBe('completed');
  });
});

describe('an instance is refused, and stays as it was,', () => {
  const refunded = inLine(effect('charge'), job('wait'), UNDO) + undoneBy('charge', job('refund'));
  const listening = inLine(job('pay', { before: ['check'] }));

  it.each<[string, { from: string; done?: string[]; to: string; mapping?: Overrides }, RegExp]>([
    ['at a step that is gone', { from: inLine(job('pay')), to: inLine(job('other')) }, /"pay".*no counterpart/],
    [
      'at a step that the operator has left out',
      { from: inLine(job('pay')), to: inLine(job('pay'), job('other')), mapping: { pay: null } },
      /no counterpart/,
    ],
    [
      'at a step of another kind',
      { from: inLine(job('pay')), to: inLine(task('pay')) },
      /is a user task instead of a service task/,
    ],
    [
      'at a step that has become a loop',
      { from: inLine(job('pay')), to: inLine(job('pay', { each: { count: '2' } })) },
      /in parallel instead of once/,
    ],
    [
      'at a step that has gone into a sub-process',
      { from: inLine(job('pay')), to: inLine(inside('paying', job('pay'))) },
      /inside "paying"/,
    ],
    [
      'with a job whose effect has another role',
      { from: inLine(effect('pay')), to: inLine(effect('pay', { role: 'pivot' })) },
      /a pivot effect/,
    ],
    ['in a listener that is gone', { from: listening, to: inLine(job('pay')) }, /listener "check"/],
    [
      'with two open steps that are mapped to one',
      { from: branches('left', 'right'), to: branches('left', 'other'), mapping: { right: 'left' } },
      /Both "left" and "right"/,
    ],
    [
      'if a join would wait for a branch that was added behind it',
      { from: branches('left', 'right'), to: branches('left', 'right', 'added') },
      /for ever at "join".*"added"/,
    ],
    [
      'if what it has done could no longer be undone',
      { from: refunded, done: ['charge'], to: inLine(effect('charge'), job('wait')) },
      /"charge" is done.*no way to undo it/,
    ],
    [
      'if its variables cannot arm a new event',
      { from: inLine(job('pay')), to: inLine(job('pay')) + eventSubProcess('stop', on.message('stop'), true) },
      /cannot be set up as version 2 has it/,
    ],
  ])('%s', (_, { from, done = [], to, mapping }, why) => {
    const stage = new Versions(from);
    stage.do(...done);
    const before = structuredClone(stage.state);

    expect(() => stage.moveTo(to, mapping)).toThrow(why);

    expect(stage.state).toEqual(before);
  });

  it('once it has ended', () => {
    const stage = new Versions(inLine());

    expect(refusalOf(() => stage.moveTo(inLine(job('added'))))).toBe('WORKFLOW_CLOSED');
  });

  it.each<Overrides>([{ nothing: 'pay' }, { pay: 'nothing' }, { pay: 'start-pay' }, { main: null }])(
    'for the mapping %j, which does not fit the diagrams',
    (mapping) => {
      const stage = new Versions(inLine(job('pay')));

      expect(refusalOf(() => stage.moveTo(inLine(job('pay'), job('added')), mapping))).toBe('INVALID_MAPPING');
    },
  );
});

it('proposes the element of the same name and kind for an id that is gone, unless two have that name', () => {
  const named = (id: string): string => job(id, { attributes: { name: 'Take the\npayment' } });
  const [clear, unclear] = [new Versions(inLine(named('old'))), new Versions(inLine(named('old')))];

  clear.moveTo(inLine(named('new')));

  expect(clear.active).toEqual(['new']);
  expect(() => unclear.moveTo(inLine(named('one'), named('other')))).toThrow('no counterpart');
});
