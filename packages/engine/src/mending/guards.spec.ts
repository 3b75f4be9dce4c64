import { describe, expect, it } from 'vitest';
import type { CommandOf } from '../index.ts';
import { catching, element, end, flow, flows, gateway, job, on, sequence, start } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { approval, bob, Office, operator, refusalOf } from '../spec-support/people.ts';
import { millrace } from '../spec-support/stage.ts';

const APPROVE = approval('approve', { evidence: 'amount' });
const pay = (options = {}) => job('pay', { extensions: millrace('effect', { role: 'retryable' }), ...options });
const officeOf = (content: string) => new Office(content, { input: { amount: 5 } });

const modify = (office: Office, how: Partial<CommandOf<'Modify'>>) =>
  refusalOf(() => office.send({ type: 'Modify', variables: {}, by: operator, ...how }));
const move = (office: Office, from: string, to: string, how = {}) =>
  modify(office, { terminate: [from], activate: [to], ...how });

describe('no move gets round an approval', () => {
  const decided =
    sequence(start('start'), job('prepare'), APPROVE, gateway('exclusive', 'choice', 'decline')) +
    sequence(pay(), job('tell'), end('paid')) +
    job('decline') +
    flow('choice', 'pay', 'yes') +
    flows('choice decline');

  function approved(): Office {
    const office = officeOf(decided);
    office.do('prepare');
    office.decide(bob, { yes: true });
    return office;
  }

  it('to a step that was reached under an earlier decision', () => {
    const office = approved();
    office.set({ amount: 5000 });
    expect(office.active).toEqual(['approve']);
    office.decide(bob, { yes: false });
    expect(move(office, 'decline', 'pay')).toBe('GUARDED');
  });

  it('by going back before it, and then forwards', () => {
    const office = approved();
    expect(move(office, 'pay', 'prepare')).toBeUndefined();
    expect(move(office, 'prepare', 'pay', { variables: { amount: 5000 } })).toBe('GUARDED');
  });

  it('by going back to an effect, once the decision has been used up', () => {
    const office = approved();
    office.do('pay');
    expect(move(office, 'tell', 'tell')).toBeUndefined();
    expect(move(office, 'tell', 'pay', { despite: ['pay'] })).toBe('GUARDED');
    expect(move(office, 'tell', 'pay', { despite: ['pay', 'approve'] })).toBeUndefined();
  });

  it('from a refusal that may lead back to it', () => {
    const again = gateway('exclusive', 'again', 'over') + end('over') + flows('decline again over');
    const office = officeOf(decided + again + flow('again', 'prepare', 'retry'));
    office.do('prepare');
    office.decide(bob, { yes: false });
    expect(move(office, 'decline', 'pay')).toBe('GUARDED');
  });

  it('by dropping its branch in the same move as another token', () => {
    const office = officeOf(
      sequence(
        start('start'),
        gateway('inclusive', 'fork'),
        job('left'),
        APPROVE,
        gateway('inclusive', 'join'),
        pay(),
      ) +
        job('right') +
        flows('fork right join'),
    );
    expect(modify(office, { terminate: ['left', 'right'], activate: ['right'] })).toBe('GUARDED');
  });
});

it('stops a second token for an effect that is still on offer', () => {
  const office = officeOf(inLine(job('a'), pay()));
  office.do('a');
  expect(modify(office, { activate: ['pay'] })).toBe('GUARDED');
  expect(move(office, 'pay', 'a')).toBeUndefined();
});

describe('an approved value cannot be changed where the approval would not notice', () => {
  const box = element('subProcess', 'box', {}, sequence(start('in'), catching('cool', on.timer('PT1H')), pay()));

  it.each([
    ['pay', 'amount', pay()],
    ['pay', 'sum', pay({ inputs: { sum: 'amount' } })],
    ['box', 'amount', box],
  ])('in "%s", as "%s"', (scope, name, step) => {
    const office = officeOf(inLine(APPROVE, step));
    office.decide(bob);
    expect(modify(office, { scope, variables: { [name]: 5000 } })).toBe('APPROVED_VALUE');
    expect(modify(office, { scope, variables: { note: 'Urgent' } })).toBeUndefined();
  });

  it("by an operator's retry", () => {
    const office = officeOf(inLine(APPROVE, pay({ inputs: { sum: 'amount' } })));
    office.decide(bob);
    office.take('pay').fail({ effect: 'absent', retryable: false });
    expect(refusalOf(() => office.resolve({ actor: operator, variables: { sum: 5000 } }))).toBe('APPROVED_VALUE');
    office.resolve({ actor: operator, variables: { amount: 5000 } });
    expect([office.active, office.offered]).toEqual([['approve'], []]);
  });
});
