import type { UnmatchedMessage } from '@millrace/api';
import { Badge, Button } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatDateTime } from '../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { tableClasses } from '../../../shared/ui/table.tsx';
import { t } from './messages.ts';
import { Exact, keyWords, Near } from './parts.tsx';

export interface Change {
  kind: 'deliver' | 'dismiss';
  message: UnmatchedMessage;
}

interface MessageRowProps {
  message: UnmatchedMessage;
  /** Absent for those who only look. */
  open?: (change: Change) => void;
}

export function MessageRow({ message, open }: MessageRowProps): ReactNode {
  const { key, name, correlationKey, publishedAt, expiresAt, buffered } = message;
  const [near, ...others] = message.nearest;
  const button = (kind: Change['kind'], label: string): ReactNode => (
    <Button
      size="compact-sm"
      fz="xs"
      variant="default"
      aria-label={t(`${kind}One`, { name, key: correlationKey })}
      onClick={() => open?.({ kind, message })}
    >
      {label}
    </Button>
  );
  return (
    <tr>
      <th scope="row">
        <Link
          className={tableClasses.link}
          from="/cockpit/messages"
          to="/cockpit/messages"
          search={(search) => ({ ...search, message: key })}
          resetScroll={false}
        >
          <Exact>{t('quoted', { text: name })}</Exact>
        </Link>{' '}
        <Exact>{keyWords(message)}</Exact>
      </th>
      <td>
        {near ? <Near near={near} /> : <span className={tableClasses.quiet}>{t('nothingNear')}</span>}{' '}
        {others.length > 0 && <span className={tableClasses.quiet}>{t('more', { count: others.length })}</span>}
      </td>
      <td className={tableClasses.quiet}>
        <RelativeTime time={publishedAt} />{' '}
        {buffered && (
          <Badge color="gray" title={t('bufferedUntil', { time: formatDateTime(expiresAt) })}>
            {t('buffered')}
          </Badge>
        )}
      </td>
      {open && (
        <td>
          <div className={tableClasses.actions}>
            {near && button('deliver', t('openDeliver'))}
            {button('dismiss', t('openDismiss'))}
          </div>
        </td>
      )}
    </tr>
  );
}
