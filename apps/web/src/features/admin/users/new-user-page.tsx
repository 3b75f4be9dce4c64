import { Button, Group, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { ActionForm, Section } from '../../../shared/accounts/index.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Page } from '../../../shared/ui/page.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { t } from '../messages.ts';
import { faultOfUsername } from '../names.ts';
import { BackToUsers, isComplete, UserFields, type Details } from './user-fields.tsx';

const BLANK: Details & { username: string } = { username: '', name: '', email: '', roles: ['requester'], groups: [] };

export function NewUserPage(): ReactNode {
  const navigate = useNavigate();
  const [draft, setDraft, forget] = useStoredDraft('new-user', BLANK);
  const adding = useMutation({
    mutationFn: () => api('createUser', { body: draft }),
    onSuccess: async ({ username, name }) => {
      toast.done(t('userAdded', { name }));
      await navigate({ to: '/admin/users/$username', params: { username }, replace: true });
      forget();
    },
  });
  const cancel = (): void => {
    forget();
    void navigate({ to: '/admin/users' });
  };
  return (
    <Page title={t('addUser')} leading={<BackToUsers />}>
      <Section title={t('account')} hint={t('newAccountHint')}>
        <ActionForm action={adding}>
          <TextInput
            label={t('username')}
            description={t('usernameHint')}
            required
            withAsterisk={false}
            maxLength={100}
            autoFocus
            autoComplete="off"
            autoCapitalize="none"
            spellCheck={false}
            error={faultOfUsername(draft.username)}
            value={draft.username}
            onChange={({ currentTarget }) => setDraft({ ...draft, username: currentTarget.value })}
          />
          <UserFields value={draft} onChange={(part) => setDraft({ ...draft, ...part })} />
          <Refusal reason={adding.error} />
          <Group gap="xs">
            <Button type="submit" disabled={!isComplete(draft) || faultOfUsername(draft.username) !== undefined}>
              {t('addUser')}
            </Button>
            <Button variant="default" onClick={cancel}>
              {t('cancel')}
            </Button>
          </Group>
        </ActionForm>
      </Section>
    </Page>
  );
}
