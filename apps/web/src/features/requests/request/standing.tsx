import type { RequestDetail } from '@millrace/api';
import type { ReactNode } from 'react';
import { t } from '../messages.ts';
import { StateIcon, stateOf } from '../state.tsx';
import classes from './request.module.css';
import { whomOf } from './waiting.ts';

/** Whom it waits for, or its result. A screen reader announces it when it changes. */
export function Standing({ request }: { request: RequestDetail }): ReactNode {
  const { waitingFor, result, closeTime, canWithdraw } = request;
  const state = stateOf(request);
  const waits = waitingFor.map((wait) => t('waitsFor', { step: wait.step, whom: whomOf(wait) }));
  const isExplainedByWaits = state === 'running' && waits.length > 0;
  const hasResult = closeTime !== null && result !== null && (state === 'completed' || state === 'compensated');
  return (
    <div role="status" aria-label={t('status')} className={classes.standing}>
      <StateIcon state={state} size={20} />
      <div>
        <strong>{hasResult ? result : t('state', { state })}</strong>
        {!isExplainedByWaits && <p>{t('explain', { state })}</p>}
        {[...new Set(waits)].map((wait) => (
          <p key={wait}>{wait}</p>
        ))}
        {state === 'running' && !canWithdraw && <p>{t('tooLate')}</p>}
      </div>
    </div>
  );
}
