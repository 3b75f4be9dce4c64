import { Textarea } from '@mantine/core';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { t } from './messages.ts';
import { COCKPIT } from './query-key.ts';

const MAX_REASON = 2000;

interface ActionDialogProps extends Omit<ComponentProps<typeof FormDialog>, 'submit'> {
  submit: (reason: string) => Promise<unknown>;
}

/** For whatever changes instances. Its children show what will happen, and it asks for the reason. */
export function ActionDialog({ submit, close, isReady = true, children, ...dialog }: ActionDialogProps): ReactNode {
  // Kept for this action on this page only, so that one instance's reason is never offered for another.
  const [draft] = useState(() => `reason:${location.pathname}${location.search}:${dialog.title}`);
  const [reason, setReason, forget] = useStoredDraft(draft, '');
  const leave = (): void => {
    forget();
    close();
  };
  const act = async (): Promise<void> => {
    await submit(reason.trim());
    void refresh([COCKPIT]);
  };
  return (
    <FormDialog {...dialog} isReady={isReady && reason.trim() !== ''} submit={act} close={leave}>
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
