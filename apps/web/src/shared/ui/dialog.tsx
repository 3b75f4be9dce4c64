import { Button, Group, Modal, Stack, type ModalProps } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { t } from '../messages.ts';
import { Refusal } from './refusal.tsx';

/** Open for as long as it is rendered. Mantine gives the focus back only to a dialog that closes before it goes. */
export function Dialog(props: Omit<ModalProps, 'opened'>): ReactNode {
  const [opener] = useState(document.activeElement);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
  return <Modal opened returnFocus={false} closeOnClickOutside={false} {...props} />;
}

interface FormDialogProps {
  title: string;
  action: string;
  isReady?: boolean;
  isDangerous?: boolean;
  size?: ModalProps['size'];
  submit: () => Promise<unknown>;
  close: () => void;
  children: ReactNode;
}

/** Closes once `submit` has succeeded. Otherwise it says why not, and keeps what was typed. */
export function FormDialog({
  title,
  action,
  isReady = true,
  isDangerous,
  size,
  submit,
  close,
  children,
}: FormDialogProps): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: submit, onSuccess: close });
  return (
    <Dialog title={title} size={size} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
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
            <Button type="submit" color={isDangerous ? 'red' : undefined} disabled={!isReady} loading={isPending}>
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}
