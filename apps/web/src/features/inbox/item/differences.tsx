import type { ReactNode } from 'react';
import { Value } from '../../../shared/forms/value.tsx';
import { t } from '../messages.ts';
import type { Difference } from '../task/edits.ts';
import { labelOfPath } from '../task/facts.ts';
import classes from './item.module.css';

export function Differences({ differences }: { differences: Difference[] }): ReactNode {
  return (
    <table className={classes.differences} aria-label={t('whatChanged')}>
      <thead>
        <tr>
          <th scope="col">{t('changedValue')}</th>
          <th scope="col">{t('before')}</th>
          <th scope="col">{t('after')}</th>
        </tr>
      </thead>
      <tbody>
        {differences.map(({ path, before, after }, index) => (
          <tr key={index}>
            <th scope="row">{labelOfPath(path)}</th>
            <td>
              <Value value={before} name={path.at(-1)} />
            </td>
            <td>
              <Value value={after} name={path.at(-1)} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
