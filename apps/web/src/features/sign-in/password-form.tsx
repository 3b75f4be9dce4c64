import { Button, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { isProblem } from '../../shared/api/problem.ts';
import { formatDuration } from '../../shared/i18n/format.ts';
import { startSession } from '../../shared/session/session.ts';
import { Refusal } from '../../shared/ui/refusal.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';

function reasonFor(error: unknown): unknown {
  const seconds = isProblem(error) && error.status === 429 ? error.retryAfterSeconds : undefined;
  return seconds && seconds > 1 ? t('throttled', { wait: formatDuration(seconds * 1000) }) : error;
}

interface PasswordFormProps {
  knownUsername?: string;
  /** Why an earlier way of signing in failed. */
  earlierError?: unknown;
}

export function PasswordForm({ knownUsername = '', earlierError }: PasswordFormProps): ReactNode {
  const [username, setUsername] = useState(knownUsername);
  const [password, setPassword] = useState('');
  const signIn = useMutation({
    mutationFn: () => api('signIn', { body: { username: username.trim(), password }, signedOutIsFine: true }),
    onSuccess: startSession,
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!signIn.isPending) signIn.mutate();
      }}
    >
      <Stack gap="sm">
        <Refusal reason={signIn.isIdle ? earlierError : reasonFor(signIn.error)} />
        <TextInput
          label={t('username')}
          name="username"
          autoComplete="username"
          autoCapitalize="none"
          spellCheck={false}
          autoFocus={!knownUsername}
          required
          withAsterisk={false}
          maxLength={255}
          value={username}
          onChange={({ currentTarget }) => setUsername(currentTarget.value)}
        />
        <TextInput
          label={t('password')}
          name="password"
          type="password"
          autoComplete="current-password"
          data-autofocus
          required
          withAsterisk={false}
          maxLength={1024}
          value={password}
          onChange={({ currentTarget }) => setPassword(currentTarget.value)}
        />
        <Button type="submit" mt={4} loading={signIn.isPending}>
          {t('submit')}
        </Button>
        <Text size="xs" c="dimmed" ta="center">
          {t('lostPassword')}
        </Text>
      </Stack>
    </form>
  );
}
