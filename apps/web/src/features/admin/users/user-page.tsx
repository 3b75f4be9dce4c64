import { Button, Stack, Text } from '@mantine/core';
import type { User } from '@millrace/api';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { AbsenceForm, labelOf, Section, SessionList } from '../../../shared/accounts/index.ts';
import { queryClient } from '../../../shared/api/query-client.ts';
import { Page } from '../../../shared/ui/page.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { ADMIN, api, refreshAll } from '../api.ts';
import { ConfirmButton } from '../confirm-button.tsx';
import { t } from '../messages.ts';
import { Badges } from './badges.tsx';
import { DetailsForm } from './details-form.tsx';
import { SignInLink } from './sign-in-link.tsx';
import { BackToUsers } from './user-fields.tsx';

const keyOf = (username: string): string[] => [ADMIN, 'user', username.toLowerCase()];

function Enable({ user: { username: id, name } }: { user: User }): ReactNode {
  const enabling = useMutation({
    mutationFn: () => api('updateUser', { id, body: { disabled: false } }),
    onSuccess: () => refreshAll().then(() => toast.done(t('userEnabled', { name }))),
  });
  return (
    <Stack gap="sm" align="flex-start">
      <Text size="sm">{t('isDisabled')}</Text>
      <Refusal reason={enabling.error} />
      <Button variant="default" onClick={() => enabling.mutate()}>
        {t('enable')}
      </Button>
    </Stack>
  );
}

function WhileEnabled({ user }: { user: User }): ReactNode {
  const { username: id, name } = user;
  const sessions = useQuery({ queryKey: [...keyOf(id), 'sessions'], queryFn: () => api('listUserSessions', { id }) });
  const words = {
    question: t('disableQuestion', { name }),
    effect: t('disableEffect'),
    confirm: t('disable'),
    done: t('userDisabled', { name }),
  };
  return (
    <>
      <Section title={t('absence')} hint={t('absenceHint')}>
        <AbsenceForm
          user={user}
          save={(body) => api('setUserAbsence', { id, body })}
          end={() => api('endUserAbsence', { id })}
          onChanged={(changed) => queryClient.setQueryData(keyOf(id), changed)}
        />
      </Section>
      <Section title={t('sessions')} hint={t('sessionsHint')}>
        <SessionList
          mayHaveLinks={!user.isPersona}
          sessions={sessions}
          end={(session) => api('endUserSessions', { id, body: { id: session } })}
        />
      </Section>
      <Section title={t('access')} hint={t('accessHint')}>
        <ConfirmButton words={words} run={() => api('updateUser', { id, body: { disabled: true } })}>
          {t('disable')}
        </ConfirmButton>
      </Section>
    </>
  );
}

function Sections({ user }: { user: User }): ReactNode {
  return (
    <>
      <Section title={t('signIn')} hint={user.disabled || user.isPersona ? undefined : t('signInHint')}>
        {user.disabled ? <Enable user={user} /> : <SignInLink user={user} />}
      </Section>
      <Section title={t('account')} hint={t('accountHint')}>
        <DetailsForm user={user} />
      </Section>
      {!user.disabled && <WhileEnabled user={user} />}
    </>
  );
}

export function UserPage(): ReactNode {
  const { username } = useParams({ from: '/admin/users/$username' });
  const user = useQuery({ queryKey: keyOf(username), queryFn: () => api('getUser', { id: username }) });
  return (
    <Page
      title={user.data ? labelOf(user.data) : username}
      leading={<BackToUsers />}
      actions={user.data && <Badges user={user.data} />}
    >
      <Loaded query={user}>{(data) => <Sections key={data.username} user={data} />}</Loaded>
    </Page>
  );
}
