import { Button, Stack, Text } from '@mantine/core';
import type { User } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { formatDateTime } from '../../../shared/i18n/format.ts';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import classes from '../admin.module.css';
import { api } from '../api.ts';
import { t } from '../messages.ts';

export function SignInLink({ user: { username, hasPassword, isPersona } }: { user: User }): ReactNode {
  const making = useMutation({ mutationFn: () => api('createSignInLink', { id: username }), gcTime: 0 });
  if (isPersona) return <Text size="sm">{t('personaSignIn')}</Text>;
  return (
    <Stack gap="sm" align="flex-start">
      <Text size="sm">{hasPassword ? t('hasPassword', { username }) : t('hasNoPassword')}</Text>
      <Button variant={hasPassword || making.data ? 'default' : 'filled'} onClick={() => making.mutate()}>
        {t('makeLink')}
      </Button>
      <Refusal reason={making.error} />
      {making.data && (
        <output className={classes.secret}>
          <Copyable value={making.data.url} what={t('theLink')} />
          <Text component="span" display="block" size="xs" c="dimmed">
            {t('linkExpires', { time: formatDateTime(making.data.expiresAt) })}
          </Text>
        </output>
      )}
    </Stack>
  );
}
