import type { InstanceWait } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useMayMend } from '../../frame/rights.ts';
import page from '../instance.module.css';
import { t } from '../messages.ts';
import { ViewLink } from '../parts.tsx';

/** What can be done about a wait that is still open. */
export function WaitActions({ wait }: { wait: InstanceWait }): ReactNode {
  const mayMend = useMayMend();
  if (wait.kind === 'child')
    return <ViewLink change={{ tab: 'related', element: wait.elementId }}>{t('showChild')}</ViewLink>;
  if (!mayMend) return null;
  if (wait.kind === 'task') {
    return (
      <Link className={page.link} to="/inbox/$key" params={{ key: wait.key }}>
        {t('openTask')}
      </Link>
    );
  }
  return null;
}
