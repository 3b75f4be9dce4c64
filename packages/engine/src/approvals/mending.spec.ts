import type { JsonObject } from '@millrace/feel';
import { describe, expect, it } from 'vitest';
import type { CommandOf } from '../commands/types.ts';
import { element, flow, gateway, job, type Options, sequence, start } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import {
  ann,
  approval,
  bob,
  cat,
  Office,
  operator,
  refusalOf,
  standingIn,
  stranger,
  task,
} from '../spec-support/people.ts';
import { millrace } from '../spec-support/stage.ts';

const OWNED = millrace('owner', { group: 'finance' });
const APPROVE = approval('approve', { evidence: 'payee.iban', expiresAfter: 'P1D', distinctFrom: 'prepare' });
const pay = (options: Options = {}): string =>
  job('pay', { ...options, extensions: millrace('effect', { role: 'pivot' }) + OWNED });
const payee = (iban: string, name = 'Mill'): JsonObject => ({ payee: { iban, name } });

/** Ann has prepared it, and Bob has decided. */
function decided(content: string, answer: JsonObject = {}): Office {
  const stage = new Office(content, { input: payee('GB33') });
  stage.decide(ann);
  if (stage.offered.includes('check')) stage.do('check');
  stage.decide(bob, answer);
  return stage;
}

const refusal = (stage: Office, how: Partial<CommandOf<'ResolveIncident'>>): string | undefined =>
  refusalOf(() => stage.resolve(how));

describe('someone whom an approval bars', () => {
  it('cannot let a step go on without it, in any capacity', () => {
    const review = element('subProcess', 'review', {}, sequence(start('s'), job('check'), APPROVE));
    const stage = decided(inLine(task('prepare'), review, pay()));
    stage.advance('P1D');
    expect(stage.incidents).toEqual(['APPROVAL_LAPSED']);

    const key = { id: 'key:1', name: 'script', groups: [], isProgram: true as const, madeBy: ann.id };
    for (const actor of [ann, { ...operator, id: ann.id }, standingIn(stranger, ann), key]) {
      expect(refusal(stage, { actor })).toBe('FOUR_EYES');
    }
    expect(refusal(stage, { actor: cat, variables: payee('MINE') })).toBe('APPROVED_VALUE');
    stage.resolve({ actor: cat });
    expect(stage.offered).toEqual(['pay']);
  });

  it('cannot put in another answer where the decision has parked', () => {
    const choice = element('exclusiveGateway', 'ok', { extensions: OWNED });
    const ways = flow('ok', 'pay', 'verdict = "pay"') + flow('ok', 'out', 'verdict = "drop"');
    const steps = sequence(start('start'), task('prepare'), APPROVE, choice) + pay() + gateway('parallel', 'out');
    const stage = decided(steps + ways, { verdict: 'never' });

    expect(refusal(stage, { actor: ann, variables: { verdict: 'pay' } })).toBe('FOUR_EYES');
    stage.resolve({ actor: bob, variables: { verdict: 'drop' } });
    expect(stage.ending).toBe('completed');
  });

  it('cannot choose the approver of a parked approval', () => {
    const open = approval(
      'approve',
      { distinctFrom: 'prepare' },
      { assignment: { assignee: '=boss' }, extensions: OWNED },
    );
    const stage = new Office(inLine(task('prepare'), open));
    stage.decide(ann);

    expect(refusal(stage, { actor: ann, variables: { boss: 'sam' } })).toBe('FOUR_EYES');
  });

  it('may retry a step as it was approved', () => {
    const stage = decided(inLine(task('prepare'), APPROVE, pay()));
    stage.take('pay').fail({ retryable: false });
    stage.resolve({ actor: ann });

    expect(stage.offered).toEqual(['pay']);
  });
});

describe('the owner of a payment that may have happened', () => {
  function inDoubt(options?: Options): Office {
    const stage = decided(inLine(task('prepare'), APPROVE, pay(options)));
    stage.take('pay').lose();
    stage.take('pay').fail({ retryable: false });
    return stage;
  }

  it('cannot send it elsewhere under the old approval', () => {
    const stage = inDoubt();

    expect(refusal(stage, { actor: cat, variables: payee('MINE') })).toBe('APPROVED_VALUE');
    stage.resolve({ actor: cat, variables: payee('GB33', 'Paper mill') });
    expect(stage.take('pay').variables).toMatchObject(payee('GB33', 'Paper mill'));
  });

  it('has it approved anew, once they have found that it did not happen', () => {
    const stage = inDoubt();
    stage.resolve({ actor: cat, variables: payee('DE89'), effect: 'absent' });

    expect([stage.offered, stage.active]).toEqual([[], ['approve']]);
  });

  it("cannot change the step's own copy of the evidence", () => {
    const stage = inDoubt({ inputs: { account: 'payee.iban', holder: 'payee.name' } });

    expect(refusal(stage, { actor: cat, variables: { account: 'MINE' }, effect: 'absent' })).toBe('APPROVED_VALUE');
    stage.resolve({ actor: cat, variables: { account: 'GB33', holder: 'Paper mill' } });
    expect(stage.take('pay').variables).toMatchObject({ account: 'GB33', holder: 'Paper mill' });
  });
});
