import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import type { Operation } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useStoredDraft } from '../stored-draft.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Refusal } from '../ui/refusal.tsx';
import { toast } from '../ui/toast.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';

const MAX_REASON = 2000;

interface DecisionProps {
  operation: Operation;
  onDecided: () => void;
}

function RejectDialog({ operation: { id }, onDecided, close }: DecisionProps & { close: () => void }): ReactNode {
  const [reason, setReason, forget] = useStoredDraft(`operation-rejection-${id}`, '');
  const reject = async (): Promise<void> => {
    await api('rejectOperation', { id, body: { reason } });
    forget();
    toast.done(t('rejected'));
    onDecided();
  };
  return (
    <FormDialog
      title={t('rejectTitle')}
      action={t('reject')}
      isReady={reason.trim() !== ''}
      submit={reject}
      close={close}
    >
      <Textarea
        label={t('reason')}
        description={t('reasonHint')}
        required
        autosize
        data-autofocus
        minRows={2}
        maxRows={6}
        maxLength={MAX_REASON}
        value={reason}
        onChange={(event) => setReason(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

/** The second person's buttons, or why this operator is not one. */
export function Decision({ operation, onDecided }: DecisionProps): ReactNode {
  const [isRejecting, setRejecting] = useState(false);
  const approval = useMutation({
    mutationFn: () => api('approveOperation', { id: operation.id }),
    onSuccess: () => {
      toast.done(t('approved'));
      onDecided();
    },
  });
  if (operation.ownRole) {
    return (
      <Text size="sm" fw={500}>
        {t(`own.${operation.ownRole}`)}
      </Text>
    );
  }
  return (
    <Stack gap={8}>
      <Refusal reason={approval.error} />
      <Group gap={8}>
        {/* The second half of a double click may land on the next operation. */}
        <Button miw="7rem" loading={approval.isPending} onClick={({ detail }) => detail < 2 && approval.mutate()}>
          {t('approve')}
        </Button>
        <Button miw="7rem" variant="default" onClick={() => setRejecting(true)}>
          {t('reject')}
        </Button>
      </Group>
      {isRejecting && <RejectDialog operation={operation} onDecided={onDecided} close={() => setRejecting(false)} />}
    </Stack>
  );
}
