import { useQuery } from '@tanstack/react-query';
import { CirclePause } from 'lucide-react';
import type { ReactNode } from 'react';
import { defineApi } from '../../shared/api/client.ts';
import { formatDateTime } from '../../shared/i18n/format.ts';
import { hasRole, useSession } from '../../shared/session/session.ts';
import { t } from '../messages.ts';
import classes from './shell.module.css';

const api = defineApi({ getRestoration: 'GET /restoration' });

const LOOK_AGAIN_MS = 5000;

export function RestoreBanner(): ReactNode {
  const session = useSession();
  const { data } = useQuery({
    queryKey: ['restoration'],
    queryFn: ({ signal }) => api('getRestoration', { signal }),
    enabled: session.roles.length > 0,
    refetchInterval: ({ state }) => (state.data?.paused ? LOOK_AGAIN_MS : false),
  });
  return (
    <div aria-live="polite">
      {data?.paused && (
        <div className={classes.banner}>
          <CirclePause size={14} aria-hidden />
          <span>
            <strong>
              {data.exportedAt ? t('restoredFrom', { time: formatDateTime(data.exportedAt) }) : t('restored')}
            </strong>{' '}
            {t('restoredRisk')}
            {hasRole(session, 'admin') && (
              <>
                {' '}
                {t('restoredResume')} <code>millrace db resume</code>
              </>
            )}
          </span>
        </div>
      )}
    </div>
  );
}
