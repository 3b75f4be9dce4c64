import { Button, Group, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { ActionForm } from '../../shared/accounts/index.ts';
import { isProblem } from '../../shared/api/problem.ts';
import { refresh } from '../../shared/api/query-client.ts';
import { refreshSession, useSession } from '../../shared/session/session.ts';
import { Refusal } from '../../shared/ui/refusal.tsx';
import { toast } from '../../shared/ui/toast.tsx';
import { api, PROFILE } from './api.ts';
import { t } from './messages.ts';

const SECRET = { type: 'password', required: true, withAsterisk: false, maxLength: 1024 };

export function PasswordForm(): ReactNode {
  const { username, needsPassword } = useSession();
  const [current, setCurrent] = useInputState('');
  const [password, setPassword] = useInputState('');
  const [repeated, setRepeated] = useInputState('');
  const [wasSent, setWasSent] = useState(false);
  const saving = useMutation({
    mutationFn: () => api('changePassword', { body: { password, current: needsPassword ? undefined : current } }),
    onSuccess: () => {
      for (const set of [setCurrent, setPassword, setRepeated]) set('');
      setWasSent(false);
      toast.done(t('passwordSaved'));
    },
    // Also after a refusal, which may mean that the hour after a link is over.
    onSettled: () => void Promise.allSettled([refreshSession(), refresh(PROFILE)]),
  });
  const submit = (): void => {
    setWasSent(true);
    if (password === repeated) saving.mutate();
  };
  const refusalAs = (code: string): string | undefined =>
    isProblem(saving.error, code) ? saving.error.message : undefined;
  const [wrong, weak] = [needsPassword ? undefined : refusalAs('WRONG_PASSWORD'), refusalAs('WEAK_PASSWORD')];
  const announced = { errorProps: { role: 'alert' } };
  return (
    <ActionForm action={{ isPending: saving.isPending, mutate: submit }}>
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={username} />
      {!needsPassword && (
        <TextInput
          {...SECRET}
          {...announced}
          label={t('currentPassword')}
          autoComplete="current-password"
          error={wrong}
          value={current}
          onChange={setCurrent}
        />
      )}
      <TextInput
        {...SECRET}
        {...announced}
        label={t('newPassword')}
        description={t('newPasswordHint')}
        autoComplete="new-password"
        error={weak}
        value={password}
        onChange={setPassword}
      />
      <TextInput
        {...SECRET}
        {...announced}
        label={t('repeatPassword')}
        autoComplete="new-password"
        error={wasSent && password !== repeated && t('passwordsDiffer')}
        value={repeated}
        onChange={setRepeated}
      />
      <Refusal reason={!wrong && !weak && saving.error} />
      <Group>
        <Button type="submit" variant={needsPassword ? 'filled' : 'default'} loading={saving.isPending}>
          {t('savePassword')}
        </Button>
      </Group>
    </ActionForm>
  );
}
