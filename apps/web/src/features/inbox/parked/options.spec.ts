import type { ParkedChoice, ParkedDetail } from '@millrace/api';
import { describe, expect, it } from 'vitest';
import { optionsOf } from './options.ts';

const choice = (action: ParkedChoice['action'], rest: Partial<ParkedChoice> = {}): ParkedChoice => ({
  action,
  code: null,
  name: null,
  next: [],
  needsFinding: false,
  ...rest,
});

const optionsFor = (code: string, state: string, ...choices: ParkedChoice[]) =>
  optionsOf({ name: 'Refund', code, effect: { state }, choices } as ParkedDetail);

const outline = (options: ReturnType<typeof optionsFor>) =>
  options.map(({ label, findings }) => [label, ...findings.map(({ id }) => id)]);

describe('the ways to mend a parked instance', () => {
  const usual = [choice('retry'), choice('complete'), choice('throw', { code: 'Closed' })];

  it('ask what was found only of an effect in doubt', () => {
    expect(outline(optionsFor('JOB_FAILED', 'absent', ...usual)).flat()).toHaveLength(4);
    expect(outline(optionsFor('EFFECT_UNKNOWN', 'unknown', ...usual))).toEqual([
      ['Retry', 'absent', 'unknown'],
      ['Correct and retry', 'absent', 'unknown'],
      ['Mark as done'],
      ['Take the path “Closed”', 'absent', 'unknown'],
    ]);
  });

  it('warn that a retry under an expired key may act twice', () => {
    expect(optionsFor('KEY_EXPIRED', 'unknown', choice('retry'))[0]?.consequence).toContain('happen twice');
  });

  it('do not call it a retry to go on without an approval', () => {
    expect(outline(optionsFor('APPROVAL_LAPSED', 'absent', choice('retry')))).toEqual([
      ['Go on without a valid approval'],
    ]);
  });

  it('offer no correction for an instance that is set aside', () => {
    expect(outline(optionsFor('SET_ASIDE', 'absent', choice('retry')))).toEqual([['Retry']]);
  });

  it('speak of undoing, when a step that cannot be undone holds that up', () => {
    const choices = [choice('retry', { needsFinding: true }), choice('complete')];
    expect(outline(optionsFor('PIVOT_IN_DOUBT', 'unknown', ...choices))).toEqual([
      ['Go on undoing', 'absent'],
      ['Stop undoing', 'applied', 'unknown'],
    ]);
  });
});
