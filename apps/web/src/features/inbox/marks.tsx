import { VisuallyHidden } from '@mantine/core';
import type { Column } from '@millrace/api';
import { ArrowDown, ArrowUp, Bell, ChevronsUp, Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { columnWords } from '../../shared/forms/plain-words.ts';
import { formatExactTime, formatRelativeTime } from '../../shared/i18n/format.ts';
import { useNow } from '../../shared/ui/relative-time.tsx';
import classes from './marks.module.css';
import { t } from './messages.ts';
import { levelOf } from './words.ts';

const SOON_MS = 86_400_000;

const PRIORITY_LOOKS = {
  urgent: { Icon: ChevronsUp, tone: 'danger' },
  high: { Icon: ArrowUp, tone: 'warning' },
  low: { Icon: ArrowDown, tone: undefined },
};

/** Shows nothing for a normal one. */
export function PriorityMark({ priority }: { priority: number }): ReactNode {
  const level = levelOf(priority);
  if (level === 'normal') return null;
  const { Icon, tone } = PRIORITY_LOOKS[level];
  return (
    <span className={classes.mark} data-tone={tone} title={t('exactPriority', { priority })}>
      <Icon size={13} aria-hidden />
      {t(`priority.${level}`)}
    </span>
  );
}

export function DueMark({ time }: { time: string }): ReactNode {
  const now = useNow();
  const left = Date.parse(time) - now;
  const tone = left < 0 ? 'danger' : left < SOON_MS ? 'warning' : undefined;
  return (
    <time className={classes.mark} data-tone={tone} dateTime={time} title={formatExactTime(time)}>
      <Clock size={12} aria-hidden />
      {t(left < 0 ? 'wasDue' : 'isDue', { when: formatRelativeTime(time, now) })}
    </time>
  );
}

/** A brief one leaves the room to a row's columns until its time has come. */
export function FollowUpMark({ time, isBrief }: { time: string; isBrief?: boolean }): ReactNode {
  const now = useNow();
  const isReached = Date.parse(time) <= now;
  const words = isReached ? t('followUpNow') : t('followUpThen', { when: formatRelativeTime(time, now) });
  const isBellOnly = isBrief && !isReached;
  const title = isBellOnly ? t('followUpThen', { when: formatExactTime(time) }) : formatExactTime(time);
  return (
    <time className={classes.mark} data-tone={isReached && 'accent'} dateTime={time} title={title}>
      <Bell size={12} aria-hidden />
      {isBellOnly ? <VisuallyHidden>{words}</VisuallyHidden> : words}
    </time>
  );
}

export function Columns({ columns }: { columns: Column[] }): ReactNode {
  return columns.map((column, index) => (
    <span key={index} className={classes.column} data-number={typeof column.value === 'number' || undefined}>
      {column.name} <bdi>{columnWords(column)}</bdi>{' '}
    </span>
  ));
}
