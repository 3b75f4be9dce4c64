import { Badge } from '@mantine/core';
import type { InstanceEffect, InstanceMoment } from '@millrace/api';
import type { ReactNode } from 'react';
import { Copyable } from '../../../../shared/ui/copyable.tsx';
import { RelativeTime } from '../../../../shared/ui/relative-time.tsx';
import { Empty } from '../../../../shared/ui/states.tsx';
import page from '../instance.module.css';
import { t } from '../messages.ts';
import { Fact, Literal } from '../parts.tsx';
import { useNamesAt, useView } from '../view.ts';
import classes from './panels.module.css';

const COLOURS: Record<InstanceEffect['state'], string> = {
  intended: 'gray',
  submitted: 'blue',
  applied: 'green',
  partial: 'red',
  absent: 'gray',
  unknown: 'red',
  compensated: 'yellow',
};

export function Effects({ moment: { effects, effectCount, version } }: { moment: InstanceMoment }): ReactNode {
  const [nameOf, { element }] = [useNamesAt(version), useView()];
  const shown = effects.filter(({ elementId }) => elementId === (element ?? elementId));
  const stepOf = (operationKey: string): string => {
    const undone = effects.find((effect) => effect.operationKey === operationKey);
    return undone ? nameOf(undone.elementId) : operationKey;
  };
  return (
    <>
      {shown.length === 0 && (
        <Empty compact title={t(element ? 'noEffectsHere' : 'noEffects')} hint={t('noEffectsHint')} />
      )}
      <ol className={classes.list}>
        {shown.map(({ elementId, state, role, since, operationKey, compensates, receipt, abridged }, index) => (
          <li key={index}>
            <div className={classes.head}>
              <h2>{nameOf(elementId)}</h2>
              <Badge color={COLOURS[state]}>{t('effectState', { state })}</Badge>
              <span className={page.quiet}>{t('effectRole', { role })}</span>
              <RelativeTime className={classes.aside} time={since} />
            </div>
            <dl className={page.facts}>
              <Fact label={t('operationKey')}>
                <Copyable value={operationKey} what={t('theOperationKey')} />
              </Fact>
              {compensates && <Fact label={t('undoes')}>{stepOf(compensates)}</Fact>}
              {receipt !== undefined && (
                <Fact label={t('receipt')}>
                  <Literal value={receipt} abridged={abridged} />
                </Fact>
              )}
            </dl>
          </li>
        ))}
      </ol>
      {effectCount > effects.length && (
        <p className={classes.remark}>{t('listedOf', { listed: effects.length, count: effectCount })}</p>
      )}
    </>
  );
}
