import type { NearSubscription, UnmatchedMessage } from '@millrace/api';
import { Text } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatDateTime } from '../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { tableClasses } from '../../../shared/ui/table.tsx';
import { t } from './messages.ts';
import classes from './unmatched.module.css';

/** Spaces are often the whole difference, so each is shown. */
export const Exact = ({ children }: { children: string }): ReactNode => (
  <span className={classes.exact}>{children}</span>
);

export const keyWords = ({ correlationKey: key }: UnmatchedMessage): string =>
  t(key === '' ? 'withoutKey' : 'withKey', { key });

export const waitWords = ({ differsIn, name, correlationKey: key }: NearSubscription): string =>
  t(`waits.${differsIn}`, { name, key });

export const Near = ({ near }: { near: NearSubscription }): ReactNode => (
  <>
    <Link className={tableClasses.link} to="/cockpit/instances/$key" params={{ key: near.executionId }}>
      {near.workflowId}
    </Link>{' '}
    <Exact>{waitWords(near)}</Exact>
  </>
);

/** Which message a dialog is about. */
export const Summary = ({ message }: { message: UnmatchedMessage }): ReactNode => (
  <Text size="sm" className={classes.summary}>
    {t('published')} <RelativeTime time={message.publishedAt} /> <Exact>{keyWords(message)}</Exact>.{' '}
    {message.buffered ? t('bufferedUntil', { time: formatDateTime(message.expiresAt) }) : t('notBuffered')}{' '}
    {message.messageId !== null && t('senderId', { id: message.messageId })}
  </Text>
);
