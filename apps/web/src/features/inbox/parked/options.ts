import type { ParkedDetail, ResolveRequest } from '@millrace/api';
import { formatList } from '../../../shared/i18n/format.ts';
import { t } from '../messages.ts';

export interface Finding {
  id: 'absent' | 'unknown' | 'applied';
  effect: ResolveRequest['effect'];
}

/** One way to mend a parked instance, in words. */
export interface Option {
  id: string;
  label: string;
  /** What it will do. */
  consequence: string;
  request: Pick<ResolveRequest, 'action' | 'code'>;
  /** The heading of the values that may be entered with it. */
  values?: string;
  /** What may be said about the effect in doubt. If there are any, one must be chosen. */
  findings: Finding[];
}

const ABSENT: Finding = { id: 'absent', effect: 'absent' };
const UNKNOWN: Finding = { id: 'unknown', effect: 'unknown' };
/** The server takes that from a waiver that says nothing else. */
const APPLIED: Finding = { id: 'applied', effect: undefined };

/** What the server offers to throw at a path that catches every error. */
const ANY_ERROR = 'RESOLVED_BY_HAND';

export const isInDoubt = (state: string | undefined): boolean =>
  state === 'unknown' || state === 'partial' || state === 'submitted';

export function optionsOf({ choices, code, effect, name: step }: ParkedDetail): Option[] {
  // Then no step has failed: undoing has stopped short of a step that cannot be undone.
  const isBarrier = code === 'PIVOT_IN_DOUBT' || code === 'PIVOT_APPLIED';
  const hasDoubt = isInDoubt(effect?.state);

  return choices.flatMap(({ action, code: errorCode, name, next, needsFinding }): Option[] => {
    const then =
      next.length > 0
        ? t('thenNext', {
            steps: formatList(
              next.map((each) => t('quoted', { name: each })),
              'or',
            ),
          })
        : '';
    const say = (...sentences: string[]): string => sentences.filter(Boolean).join(' ');
    const findings = needsFinding ? [ABSENT] : hasDoubt ? [ABSENT, UNKNOWN] : [];
    const base = { id: action, request: { action }, findings };

    if (action === 'throw') {
      const request = { action, code: errorCode ?? ANY_ERROR };
      const isNamed = name || request.code !== ANY_ERROR;
      const label = isNamed ? t('option.throw', { name: name || errorCode }) : t('option.throwUnnamed');
      return [
        { ...base, id: `throw:${request.code}`, request, label, consequence: say(t('will.throw', { step }), then) },
      ];
    }
    if (action === 'complete') {
      if (isBarrier) {
        const consequence = t('will.waive');
        return [{ ...base, label: t('option.waive'), consequence, findings: hasDoubt ? [APPLIED, UNKNOWN] : [] }];
      }
      const consequence = say(t('will.complete', { step }), effect ? t('will.countAsApplied') : '', then);
      return [{ ...base, label: t('option.complete'), consequence, values: t('resultValues'), findings: [] }];
    }
    if (code === 'SET_ASIDE') return [{ ...base, label: t('option.retry'), consequence: t('will.rebuild') }];
    if (isBarrier) return [{ ...base, label: t('option.undo'), consequence: t('will.undo') }];
    if (code === 'APPROVAL_LAPSED') {
      return [{ ...base, label: t('option.override'), consequence: t('will.override', { step }) }];
    }
    const risk = code === 'KEY_EXPIRED' ? t('will.riskTwice') : hasDoubt ? t('will.sameKey') : '';
    return [
      { ...base, label: t('option.retry'), consequence: say(t('will.retry', { step }), risk) },
      {
        ...base,
        id: 'correct',
        label: t('option.correct'),
        consequence: say(t('will.correct', { step }), risk),
        values: t('correctedValues'),
      },
    ];
  });
}
