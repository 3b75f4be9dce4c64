import { Badge, Button, Stack, Text } from '@mantine/core';
import type { OpenSession, Page } from '@millrace/api';
import { useMutation, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Refusal } from '../ui/refusal.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import { Loaded } from '../ui/states.tsx';
import { toast } from '../ui/toast.tsx';
import classes from './accounts.module.css';
import { deviceName } from './device.ts';
import { t } from './messages.ts';

function SessionRow({ session, onEnd }: { session: OpenSession; onEnd: () => void }): ReactNode {
  const [device, { address }] = [deviceName(session.userAgent), session];
  return (
    <li>
      <div>
        <Text size="sm" fw={500}>
          {device}
        </Text>
        <Text size="xs" c="dimmed">
          {address} · {t('signedIn')} <RelativeTime time={session.createdAt} /> · {t('lastSeen')}{' '}
          <RelativeTime time={session.lastSeenAt} />
        </Text>
      </div>
      {session.isCurrent ? (
        <Badge color="green">{t('thisDevice')}</Badge>
      ) : (
        <Button variant="default" size="xs" aria-label={t('endSessionOf', { device, address })} onClick={onEnd}>
          {t('endSession')}
        </Button>
      )}
    </li>
  );
}

interface SessionListProps {
  sessions: UseQueryResult<Page<OpenSession>>;
  /** Without an id: all but this browser's. */
  end: (id: string | undefined) => Promise<unknown>;
  /** Offers to end all even when there is no session, since that also ends unused links. */
  mayHaveLinks?: boolean;
}

export function SessionList({ sessions, end, mayHaveLinks }: SessionListProps): ReactNode {
  const ending = useMutation({
    mutationFn: end,
    onSuccess: () => toast.done(t('sessionsEnded')),
    onSettled: () => sessions.refetch(),
  });
  return (
    <Loaded query={sessions} compact>
      {({ items }) => (
        <Stack gap="sm" align="flex-start">
          {items.length === 0 ? (
            <Text size="sm">{t('noSessions')}</Text>
          ) : (
            <ul className={classes.sessions} aria-label={t('sessions')}>
              {items.map((session) => (
                <SessionRow key={session.id} session={session} onEnd={() => ending.mutate(session.id)} />
              ))}
            </ul>
          )}
          <Refusal reason={ending.error} />
          {(mayHaveLinks || items.some(({ isCurrent }) => !isCurrent)) && (
            <Button variant="default" onClick={() => ending.mutate(undefined)}>
              {t('endOthers', { hasCurrent: items.some(({ isCurrent }) => isCurrent) })}
            </Button>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
