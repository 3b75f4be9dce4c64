import type { ResetPreview } from '@millrace/api';
import type { ReactNode } from 'react';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import type { NameOf } from '../diagram/index.ts';
import classes from './mending.module.css';
import { t } from './messages.ts';

const SHOWN = 50;

/** What a reset would do a second time, and under which keys. */
export function RepeatedSteps({
  reset: { effects, effectCount },
  nameOf,
}: {
  reset: ResetPreview;
  nameOf: NameOf;
}): ReactNode {
  if (effectCount === 0) return <p>{t('nothingRepeats')}</p>;
  return (
    <>
      <table className={classes.repeats} aria-label={t('repeats')}>
        <thead>
          <tr>
            <th>{t('step')}</th>
            <th>{t('inThisRun')}</th>
            <th>{t('nextKey')}</th>
          </tr>
        </thead>
        <tbody>
          {effects.slice(0, SHOWN).map(({ elementId, state, operationKey, nextKey }) => (
            <tr key={operationKey}>
              <th scope="row">{nameOf(elementId)}</th>
              <td>{t('state', { state })}</td>
              <td>
                <span data-new={nextKey !== operationKey || undefined}>
                  {t(nextKey === operationKey ? 'sameKey' : 'newKey')}
                </span>
                <Copyable value={nextKey} what={t('key')} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {effectCount > SHOWN && <p>{t('moreRepeats', { count: effectCount - SHOWN })}</p>}
      <p className={classes.quiet}>{t('keysHint')}</p>
    </>
  );
}
