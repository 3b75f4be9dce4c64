import { describe, expect, it } from 'vitest';
import type { Overrides } from '../index.ts';
import { end, flow, flows, gateway, job, processOf, sequence, start } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { ann, approval, bob, task } from '../spec-support/people.ts';
import { millrace } from '../spec-support/stage.ts';
import { Versions } from '../spec-support/versions.ts';

const PAY = job('pay', { extensions: millrace('effect', { role: 'retryable' }) });
const APPROVE = approval('approve', { evidence: 'amount', distinctFrom: 'prepare' });

it('refuses to put an effect that stands ahead of the instance, unless it is called another step', () => {
  const stage = new Versions(inLine(PAY, job('book')));
  stage.do('pay');
  expect(() => stage.moveTo(inLine(job('book'), PAY))).toThrow(/"pay".*would run again/);
  stage.host.migrate(stage.of('main'), 2, { pay: null });
  stage.do('book');
  expect(stage.offered).toEqual(['pay']);
});

it.each<Overrides>([{ approve: 'file' }, { approve: 'second' }])(
  'refuses %j, which gets round an approval',
  (mapping) => {
    const steps = [task('prepare'), APPROVE, approval('second', { evidence: 'amount' }), task('file'), PAY];
    const stage = new Versions(inLine(...steps));
    stage.decide(ann);
    expect(() => stage.moveTo(inLine(...steps, job('added')), mapping)).toThrow(/without the approval "approve"/);
  },
);

it('refuses a version that has the approval earlier, and tells of one that has dropped it', () => {
  const stage = new Versions(inLine(task('prepare'), job('check'), APPROVE, PAY));
  stage.decide(ann);
  expect(() => stage.moveTo(inLine(task('prepare'), APPROVE, job('check'), PAY))).toThrow('without the approval');
  expect(stage.moveTo(inLine(task('prepare'), job('check'), PAY))).toEqual(['APPROVAL_DROPPED approve']);
});

it.each<[string, string[], Overrides?]>([
  ['a version without it', []],
  ['a version that does not bar them', [approval('approve', { evidence: 'amount' })]],
  ['a mapping of their own', [APPROVE, task('file')], { prepare: 'file' }],
])('does not let whoever may not decide an approval choose %s', (_, steps, mapping) => {
  const stage = new Versions(inLine(task('prepare'), job('check'), APPROVE, PAY));
  stage.decide(ann);
  stage.deploy(processOf('main', inLine(task('prepare'), job('check'), ...steps, PAY)));
  expect(() => stage.host.migrate(stage.of('main'), 2, mapping, ann)).toThrow('You may not decide "approve"');
  stage.host.migrate(stage.of('main'), 2, mapping, bob);
  expect(stage.state.identity.definition.version).toBe(2);
});

describe('an instance whose approval was refused', () => {
  const DECISION = sequence(start('start'), task('prepare'), APPROVE);
  const branches = (refused: string, accepted: string, rest: string): string =>
    DECISION +
    gateway('exclusive', 'choice', refused) +
    flows(`approve choice ${refused}`) +
    flow('choice', accepted, 'yes') +
    rest;
  const PAID = sequence(PAY, job('tell'), end('paid'));
  const FIRST = branches('decline', 'pay', PAID + job('decline'));
  /** The same diagram again would be no new version. */
  const UNUSED = end('unused') + flows('tell unused');

  function refused(content = FIRST): Versions {
    const stage = new Versions(content, { input: { amount: 5 } });
    stage.decide(ann);
    stage.decide(bob, { yes: false });
    return stage;
  }

  it.each<[string, string, Overrides?]>([
    ['a mapping', FIRST, { decline: 'pay' }],
    ['a mapping that disowns the step', FIRST, { decline: 'pay', pay: null, tell: null, paid: null }],
    ['a mapping that swaps the branches', FIRST, { decline: 'pay', pay: 'decline' }],
    ['a mapping past the effect', FIRST, { decline: 'tell' }],
    [
      'a mapping to a new step',
      branches('no', 'new', job('no') + job('new') + PAID + flows('new pay')),
      { decline: 'new' },
    ],
    ['a version that leads there', FIRST + flows('decline pay')],
  ])('does not get to the accepted branch by %s', (_, content, mapping) => {
    const stage = refused();
    expect(() => stage.moveTo(content + UNUSED, mapping)).toThrow('round the way that "approve" was decided');
    expect(stage.offered).toEqual(['decline']);
  });

  it('does not go back to an effect from where the branches have met', () => {
    const content = branches('tell', 'pay', PAID);
    expect(() => refused(content).moveTo(content + UNUSED, { tell: 'pay' })).toThrow('round the way');
  });

  it('moves within its branch, and to a version whose branches share a harmless step', () => {
    expect(refused().moveTo(branches('no', 'pay', PAID + job('no')), { decline: 'no' })).toEqual([
      'JOB_TYPE_KEPT decline',
    ]);
    expect(refused().moveTo(FIRST + flows('decline tell'))).toEqual([]);
  });
});
