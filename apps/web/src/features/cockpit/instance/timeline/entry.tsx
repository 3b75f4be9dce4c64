import type { HistoryEvent, Json, TimelineEvent } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { RelativeTime } from '../../../../shared/ui/relative-time.tsx';
import page from '../instance.module.css';
import { t as words } from '../messages.ts';
import { InstanceLink, Iteration, Literal, ViewLink } from '../parts.tsx';
import { useNamesAt } from '../view.ts';
import { t } from './messages.ts';
import { remarksOn, sentenceOf, toneOf } from './sentences.ts';
import classes from './timeline.module.css';

/** Who sent a command, and why. */
function Sender({ command: { by, reason, operation } }: { command: HistoryEvent['command'] }): ReactNode {
  return (
    <p className={classes.sender}>
      {t('sentBy', { by })}
      {reason !== undefined && <> · {t('because', { reason })}</>}
      {operation && (
        <>
          {' · '}
          <Link className={page.link} to="/cockpit/operations/$id" params={{ id: operation.id }}>
            {t('operation')}
          </Link>{' '}
          {operation.approvedBy && t('approvedBy', { name: operation.approvedBy })}
        </>
      )}
    </p>
  );
}

interface EntryProps {
  item: TimelineEvent;
  /** It is the first of its command that is shown. */
  isFirst: boolean;
  /** The event that the slider is at. */
  at: number | undefined;
  /** It is the last one shown at or before that. */
  isCurrent: boolean;
}

export function Entry({
  item: { event, version, iteration, abridged },
  isFirst,
  at,
  isCurrent,
}: EntryProps): ReactNode {
  const nameOf = useNamesAt(version);
  const { number, command, type, from } = event;
  const hasSender = command.reason !== undefined || command.operation !== undefined;
  return (
    <li
      className={classes.entry}
      data-first={isFirst || undefined}
      data-tone={toneOf(event)}
      data-ahead={number > (at ?? number) || undefined}
      aria-current={isCurrent ? 'step' : undefined}
    >
      <span className={classes.number}>{number}</span>
      <div>
        <ViewLink
          change={{ event: number }}
          className={classes.sentence}
          title={words('stateAtEvent', { event: number })}
        >
          {sentenceOf(event, nameOf)}
          <Iteration of={iteration} />
        </ViewLink>
        {remarksOn(event, nameOf).map((remark, index) => (
          <p key={index}>{remark}</p>
        ))}
        {isFirst && hasSender && <Sender command={command} />}
        {type === 'InstanceReset' && typeof from === 'string' && (
          <p>
            <InstanceLink to={{ executionId: from }}>{t('openOrigin')}</InstanceLink>
          </p>
        )}
        {number === at && <Literal value={event as Json} abridged={abridged} label={t('fields')} />}
      </div>
      {isFirst && <RelativeTime className={classes.time} time={event.at} />}
    </li>
  );
}
