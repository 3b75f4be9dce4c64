import type { InstanceWait } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useMayMend } from '../../frame/rights.ts';
import page from '../instance.module.css';
import { MendButton } from '../mend-button.tsx';
import { t } from '../messages.ts';
import { ViewLink } from '../parts.tsx';

/** What can be done about a wait that is still open. */
export function WaitActions({ wait }: { wait: InstanceWait }): ReactNode {
  const mayMend = useMayMend();
  if (wait.kind === 'join') return null;
  const { elementId, key } = wait;
  switch (wait.kind) {
    case 'incident':
      return <MendButton action={{ type: 'resolve', action: 'retry', elementId, key }}>{t('resolve')}</MendButton>;
    case 'job':
      return wait.retryAt && <MendButton action={{ type: 'fireTimer', elementId }}>{t('retryNow')}</MendButton>;
    case 'timer':
      return (
        <>
          <MendButton action={{ type: 'fireTimer', elementId, key }}>{t('fireNow')}</MendButton>
          <MendButton action={{ type: 'rescheduleTimer', elementId, key, dueAt: wait.dueAt }}>
            {t('reschedule')}
          </MendButton>
        </>
      );
    case 'message':
      return <MendButton action={{ type: 'signal', name: wait.name }}>{t('sendMessage')}</MendButton>;
    case 'child':
      return <ViewLink change={{ tab: 'related', element: elementId }}>{t('showChild')}</ViewLink>;
    case 'task':
      return (
        mayMend && (
          <Link className={page.link} to="/inbox/$key" params={{ key }}>
            {t('openTask')}
          </Link>
        )
      );
    default:
      return null;
  }
}
