import { Button, Group, Modal, Text, type ButtonProps } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ActionForm } from '../../shared/accounts/index.ts';
import { Refusal } from '../../shared/ui/refusal.tsx';
import { toast } from '../../shared/ui/toast.tsx';
import { refreshAll } from './api.ts';
import { t } from './messages.ts';

interface ConfirmButtonProps extends ButtonProps {
  'aria-label'?: string;
  words: { question: string; effect: string; confirm: string; done: string };
  run: () => Promise<unknown>;
}

/** Says what will be lost before it takes something away. */
export function ConfirmButton({ words, run, ...button }: ConfirmButtonProps): ReactNode {
  const [isOpen, { open, close }] = useDisclosure(false);
  const action = useMutation({
    mutationFn: () => run(),
    onSuccess: () => {
      close();
      toast.done(words.done);
      void refreshAll();
    },
  });
  return (
    <>
      <Button variant="default" c="var(--app-danger)" {...button} onClick={open} />
      <Modal opened={isOpen} onClose={close} onExitTransitionEnd={action.reset} title={words.question}>
        <ActionForm action={action}>
          <Text size="sm">{words.effect}</Text>
          <Refusal reason={action.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" data-autofocus onClick={close}>
              {t('cancel')}
            </Button>
            <Button type="submit" color="red">
              {words.confirm}
            </Button>
          </Group>
        </ActionForm>
      </Modal>
    </>
  );
}
