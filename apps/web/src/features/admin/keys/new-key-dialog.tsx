import { Button, Group, Modal, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import type { Role } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ActionForm } from '../../../shared/accounts/index.ts';
import { roleName } from '../../../shared/session/session.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import classes from '../admin.module.css';
import { api, refreshAll } from '../api.ts';
import { t } from '../messages.ts';
import { ALL_ROLES } from '../roles.ts';

export function NewKeyDialog({ isOpen, onClose }: { isOpen: boolean; onClose: () => void }): ReactNode {
  const [draft, setDraft, forget] = useStoredDraft<{ name: string; role: Role }>('new-key', {
    name: '',
    role: 'worker',
  });
  const making = useMutation({
    mutationFn: () => api('createApiKey', { body: draft }),
    gcTime: 0,
    onSuccess: () => {
      forget();
      void refreshAll();
    },
  });
  const made = making.data;
  return (
    <Modal
      opened={isOpen}
      // A stray click must not take away the one sight of the key.
      closeOnClickOutside={making.isIdle}
      onClose={onClose}
      onExitTransitionEnd={making.reset}
      title={t(made ? 'keyMade' : 'addKey')}
    >
      {made ? (
        <Stack gap="sm">
          <Text size="sm">{t('keyShownOnce')}</Text>
          <output className={classes.secret}>
            <Copyable value={made.key} what={t('theKey')} />
          </output>
          <Group justify="flex-end">
            <Button autoFocus onClick={onClose}>
              {t('done')}
            </Button>
          </Group>
        </Stack>
      ) : (
        <ActionForm action={making}>
          <TextInput
            label={t('keyName')}
            description={t('keyNameHint')}
            required
            withAsterisk={false}
            maxLength={255}
            data-autofocus
            value={draft.name}
            onChange={({ currentTarget }) => setDraft({ ...draft, name: currentTarget.value })}
          />
          <NativeSelect
            label={t('role')}
            description={t(`key.${draft.role}`)}
            inputWrapperOrder={['label', 'input', 'description']}
            data={ALL_ROLES.map((value) => ({ value, label: roleName(value) }))}
            value={draft.role}
            onChange={({ currentTarget }) => setDraft({ ...draft, role: currentTarget.value as Role })}
          />
          <Refusal reason={making.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {t('cancel')}
            </Button>
            <Button type="submit">{t('addKey')}</Button>
          </Group>
        </ActionForm>
      )}
    </Modal>
  );
}
