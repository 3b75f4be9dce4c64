import { Text } from '@mantine/core';
import type { AlertRule } from '@millrace/api';
import type { ReactNode } from 'react';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';

/** What is done to a rule with nothing but a reason. */
export type Step = 'turnOff' | 'turnOn' | 'rotate' | 'delete';

interface StepDialogProps {
  rule: AlertRule;
  step: Step;
  onSecret: (secret: string) => void;
  close: () => void;
}

export function StepDialog({ rule: { id, name }, step, onSecret, close }: StepDialogProps): ReactNode {
  const submit = async (reason: string): Promise<unknown> => {
    if (step === 'rotate') return onSecret((await api('rotateAlertSecret', { id, body: { reason } })).secret);
    if (step === 'delete') return api('deleteAlertRule', { id, body: { reason } });
    return api('changeAlertRule', { id, body: { enabled: step === 'turnOn', reason } });
  };
  return (
    <ActionDialog
      title={t(`${step}Title`, { name })}
      action={t(step)}
      isDangerous={step !== 'turnOn'}
      submit={submit}
      close={close}
    >
      <Text size="sm">{t(`${step}Effect`)}</Text>
    </ActionDialog>
  );
}
