import { Button, Group, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Refusal } from '../../shared/ui/refusal.tsx';
import { Dialog } from './dialog.tsx';
import { t } from './messages.ts';

interface FormDialogProps {
  title: string;
  action: string;
  isReady: boolean;
  submit: () => Promise<void>;
  close: () => void;
  children: ReactNode;
}

/** Closes once `submit` has succeeded. Otherwise it says why not, and keeps what was typed. */
export function FormDialog({ title, action, isReady, submit, close, children }: FormDialogProps): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: submit, onSuccess: close });
  return (
    <Dialog title={title} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (isReady && !isPending) mutate();
        }}
      >
        <Stack gap="sm">
          {children}
          <Refusal reason={error} />
          <Group justify="flex-end" gap="xs" mt={4}>
            <Button variant="default" onClick={close}>
              {t('cancel')}
            </Button>
            <Button type="submit" disabled={!isReady} loading={isPending}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}
