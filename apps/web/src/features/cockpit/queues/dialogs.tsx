import { Group, Text, TextInput, type TextInputProps } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { toast } from '../../../shared/ui/toast.tsx';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { Signed } from '../releases/signed.tsx';
import { api } from './api.ts';
import { nameOf, readLimits, typedLimits, type Line, type TypedLimits } from './figures.ts';
import { t } from './messages.ts';

export interface Change {
  kind: 'pause' | 'resume' | 'limit';
  line: Line;
}

interface DialogProps {
  line: Line;
  close: () => void;
}

const Backlog = ({ line: { available, leased } }: { line: Line }): ReactNode => (
  <Text size="sm" fw={600}>
    {t('backlog', { available, leased })}
  </Text>
);

function PauseDialog({ kind, line, close }: DialogProps & { kind: 'pause' | 'resume' }): ReactNode {
  const name = nameOf(line);
  const submit = async (reason: string): Promise<void> => {
    await api(`${kind}JobType`, { body: { type: name, reason } });
    toast.done(t(`${kind}.done`));
  };
  return (
    <ActionDialog
      title={t(`${kind}.title`, { name })}
      action={t(`${kind}.action`)}
      isDangerous={kind === 'pause'}
      submit={submit}
      close={close}
    >
      <Backlog line={line} />
      <Text size="sm">{t(`${kind}.effect`)}</Text>
    </ActionDialog>
  );
}

function LimitDialog({ line, close }: DialogProps): ReactNode {
  const [typed, setTyped] = useState(() => typedLimits(line));
  const { limits, invalid } = readLimits(typed);
  const name = nameOf(line);
  const submit = async (reason: string): Promise<void> => {
    if ('type' in line) await api('limitJobType', { body: { type: name, ...limits, reason } });
    else await api('limitTaskQueue', { body: { taskQueue: name, ...limits, reason } });
    toast.done(t('limited'));
  };
  const field = (which: keyof TypedLimits): TextInputProps => ({
    label: t(which),
    value: typed[which],
    error: invalid.includes(which) && t(which === 'per' ? 'badPer' : 'badAmount'),
    onChange: ({ currentTarget }) => setTyped({ ...typed, [which]: currentTarget.value }),
  });
  return (
    <ActionDialog
      title={t('type' in line ? 'limitType' : 'limitQueue', { name })}
      action={t('saveLimits')}
      isReady={invalid.length === 0}
      submit={submit}
      close={close}
    >
      <Backlog line={line} />
      <TextInput {...field('concurrency')} inputMode="numeric" placeholder={t('noLimit')} />
      <Group grow align="start" gap="sm">
        <TextInput {...field('count')} inputMode="numeric" placeholder={t('noLimit')} />
        <TextInput {...field('per')} autoCapitalize="none" disabled={typed.count.trim() === ''} />
      </Group>
      <Text size="sm" c="dimmed">
        {t('limitEffect')}{' '}
        {line.limitsChanged && (
          <>
            {t('lastSet')} <Signed {...line.limitsChanged} />
          </>
        )}
      </Text>
    </ActionDialog>
  );
}

export const ChangeDialog = ({ kind, ...props }: Change & DialogProps): ReactNode =>
  kind === 'limit' ? <LimitDialog {...props} /> : <PauseDialog kind={kind} {...props} />;
