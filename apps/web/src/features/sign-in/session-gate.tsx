import { Modal, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useEffect, type ReactNode } from 'react';
import { isProblem } from '../../shared/api/problem.ts';
import { NAMESPACE } from '../../shared/namespace.ts';
import { sessionState } from '../../shared/session/session-state.ts';
import { refreshSession, startSession } from '../../shared/session/session.ts';
import { useStore } from '../../shared/store.ts';
import { Failed, Loading } from '../../shared/ui/states.tsx';
import { toast } from '../../shared/ui/toast.tsx';
import { api } from './api.ts';
import { Card } from './card.tsx';
import { t } from './messages.ts';
import { PasswordForm } from './password-form.tsx';

const tokenInAddress = (): string | null => new URLSearchParams(location.hash.slice(1)).get('token');

/** Signs in by the link in the address, if there is one, or else finds out who is signed in. */
async function arrive(): Promise<{ linkError?: unknown }> {
  const token = tokenInAddress();
  let linkError: unknown;
  if (token) {
    try {
      startSession(await api('signInByLink', { body: { token }, signedOutIsFine: true }));
    } catch (error) {
      if (!isProblem(error) || error.isPassing) throw error;
      linkError = error;
    }
    history.replaceState(history.state, '', location.pathname + location.search);
    if (!linkError) return {};
  }
  await refreshSession();
  // Whoever was signed in still is, and may take themselves for the link's owner.
  if (linkError && sessionState.get().session) toast.failed(linkError);
  return { linkError };
}

/** Pasting a link into a tab that shows the sign-in page changes only the fragment, which loads nothing. */
function useReloadOnNewLink(): void {
  useEffect(() => {
    const onHashChange = (): void => {
      if (tokenInAddress()) location.reload();
    };
    addEventListener('hashchange', onHashChange);
    return () => removeEventListener('hashchange', onHashChange);
  }, []);
}

/** Shows the sign-in form in place of the app, at whichever address was asked for, or over it once a session ends. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const { status, session } = useStore(sessionState);
  const arrival = useQuery({ queryKey: ['arrival'], queryFn: arrive, staleTime: 'static' });
  useReloadOnNewLink();

  if (arrival.error) return <Failed error={arrival.error} compact />;
  if (!arrival.data) return <Loading />;
  if (!session) {
    return (
      <Card title={t('title')} hint={NAMESPACE === 'default' ? undefined : t('inNamespace', { namespace: NAMESPACE })}>
        <PasswordForm earlierError={arrival.data.linkError} />
      </Card>
    );
  }
  return (
    <>
      {children}
      <Modal
        opened={status === 'expired'}
        onClose={() => undefined}
        withCloseButton={false}
        title={t('expired')}
        size={380}
        zIndex={1000}
        overlayProps={{ blur: 8 }}
        centered
      >
        <Text size="sm" c="dimmed" mb="sm">
          {t('expiredHint')}
        </Text>
        <PasswordForm knownUsername={session.username} />
      </Modal>
    </>
  );
}
