import { Text } from '@mantine/core';
import type { ParkedDetail } from '@millrace/api';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Facts, ItemLayout, Notice, Obstacle, Section, type Onward } from '../item/layout.tsx';
import classes from '../item/item.module.css';
import { t } from '../messages.ts';
import { Attempts, Effects } from './record.tsx';
import { ResolveForm } from './resolve-form.tsx';

interface ParkedViewProps {
  parked: ParkedDetail;
  /** Why it can no longer be read, if it cannot. `parked` is then what was read last. */
  lost: string | undefined;
  onward: Onward;
}

export function ParkedView({ parked, lost, onward }: ParkedViewProps): ReactNode {
  const { code, name: step, attemptCount, attempts, effect } = parked;
  // Under any other code, the attempts are not why it is parked.
  const hasGivenUp = code === 'JOB_FAILED' || code === 'EFFECT_UNKNOWN';
  const [count, lastMessage] = hasGivenUp ? [attemptCount, attempts.at(-1)?.message] : [0, undefined];
  return (
    <ItemLayout
      item={parked}
      isClosed={lost !== undefined}
      footer={lost && <Obstacle reason={lost} onward={onward} />}
      byline={
        <>
          <span>{t('parkedFor', { groups: formatList(parked.groups) })}</span>
          <RelativeTime time={parked.createdAt} />
        </>
      }
    >
      <Notice icon={TriangleAlert} tone="warning" title={t('failure', { code, step, count })}>
        <Text inherit>{lastMessage ?? parked.message}</Text>
        {parked.isUndoing && (
          <Text inherit>{parked.undoes ? t('wasUndoing', { step: parked.undoes }) : t('wasUndoingSome')}</Text>
        )}
        <Text inherit c="dimmed">
          {t('failureHint', { code, step: effect?.name ?? step })}
        </Text>
      </Notice>
      <Facts facts={parked.columns} />
      <div className={classes.pair}>
        {code !== 'SET_ASIDE' && (
          <Section title={t('tried')}>
            <Attempts parked={parked} />
          </Section>
        )}
        <Section title={t('effects')}>
          <Effects parked={parked} />
        </Section>
      </div>
      {!lost && (
        <Section title={t('whatNow')}>
          <ResolveForm parked={parked} onward={onward} />
        </Section>
      )}
    </ItemLayout>
  );
}
