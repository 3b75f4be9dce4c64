import { Button, Group, Text } from '@mantine/core';
import type { User } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ActionForm } from '../../../shared/accounts/index.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api, refreshAll } from '../api.ts';
import { t } from '../messages.ts';
import { isComplete, UserFields, type Details } from './user-fields.tsx';

/** It sends only the fields that were touched, so it does not undo what another administrator did to the others. */
export function DetailsForm({ user }: { user: User }): ReactNode {
  const [changes, setChanges, forget] = useStoredDraft<Partial<Details>>(`user:${user.username}`, {});
  const saving = useMutation({
    mutationFn: () => api('updateUser', { id: user.username, body: changes }),
    onSuccess: async ({ name }) => {
      await refreshAll();
      forget();
      toast.done(t('userSaved', { name }));
    },
  });
  const value = { ...user, email: user.email ?? '', ...changes };
  const discard = (): void => {
    forget();
    saving.reset();
  };
  return (
    <ActionForm action={saving}>
      <UserFields value={value} onChange={(part) => setChanges({ ...changes, ...part })} />
      <Refusal reason={saving.error} />
      <Group gap="xs">
        <Button type="submit" disabled={!isComplete(value)}>
          {t('saveChanges')}
        </Button>
        {Object.keys(changes).length > 0 && (
          <>
            <Button variant="default" onClick={discard}>
              {t('discard')}
            </Button>
            <Text size="sm" c="var(--app-warning)">
              {t('unsaved')}
            </Text>
          </>
        )}
      </Group>
    </ActionForm>
  );
}
