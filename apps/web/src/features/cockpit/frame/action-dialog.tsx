import { Textarea } from '@mantine/core';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { t } from './messages.ts';
import { COCKPIT } from './query-key.ts';

const MAX_REASON = 2000;

interface ActionDialogProps extends Omit<ComponentProps<typeof FormDialog>, 'submit'> {
  submit: (reason: string) => Promise<unknown>;
}

/** For whatever changes instances. Its children show what will happen, and it asks for the reason. */
export function ActionDialog({ submit, isReady = true, children, ...dialog }: ActionDialogProps): ReactNode {
  const [reason, setReason] = useState('');
  const act = async (): Promise<void> => {
    await submit(reason.trim());
    void refresh([COCKPIT]);
  };
  return (
    <FormDialog {...dialog} isReady={isReady && reason.trim() !== ''} submit={act}>
      {children}
      <Textarea
        label={t('reason')}
        description={t('reasonHint')}
        required
        autosize
        minRows={2}
        maxRows={6}
        maxLength={MAX_REASON}
        value={reason}
        onChange={(event) => setReason(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
