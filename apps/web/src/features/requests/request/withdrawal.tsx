import { Button, Group, List, Modal, Stack, Textarea } from '@mantine/core';
import type { RequestDetail } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode, type SyntheticEvent } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { t } from '../messages.ts';
import { titleOf } from '../state.tsx';
import { whomOf } from './waiting.ts';

const MAX_REASON_LENGTH = 2000;

function Preview({ request, close }: { request: RequestDetail; close: () => void }): ReactNode {
  const { key, waitingFor, canWithdraw } = request;
  const [reason, setReason, clearReason] = useStoredDraft(`withdrawal:${key}`, '');
  const [isMissing, setMissing] = useState(false);
  const withdraw = useMutation({
    mutationFn: () => api('withdrawRequest', { id: key, body: { reason } }),
    onSuccess: () => {
      clearReason();
      close();
      toast.done(t('withdrawn'));
    },
    onSettled: () => void refresh(['request', key]),
  });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    setMissing(reason.trim() === '');
    if (reason.trim() !== '' && !withdraw.isPending) withdraw.mutate();
  };
  const isTooLate = !canWithdraw && withdraw.isIdle;
  const effects = new Set(waitingFor.map((wait) => t('withdrawStep', { step: wait.step, whom: whomOf(wait) })));
  return (
    <form onSubmit={submit}>
      <Stack gap="sm">
        <List size="sm" spacing={4} style={{ overflowWrap: 'anywhere' }}>
          {[...effects, t('withdrawUndo'), t('withdrawFinal')].map((effect) => (
            <List.Item key={effect}>{effect}</List.Item>
          ))}
        </List>
        <Textarea
          label={t('reason')}
          description={t('reasonHint')}
          error={isMissing && t('reasonMissing')}
          data-autofocus
          autosize
          minRows={2}
          maxRows={8}
          maxLength={MAX_REASON_LENGTH}
          value={reason}
          onChange={({ currentTarget }) => {
            setReason(currentTarget.value);
            setMissing(false);
          }}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !isTooLate) submit(event);
          }}
        />
        <Refusal reason={isTooLate ? t('tooLate') : withdraw.error} />
        <Group justify="end" gap={8}>
          <Button variant="default" onClick={close}>
            {t('keep')}
          </Button>
          <Button type="submit" color="red" loading={withdraw.isPending} disabled={isTooLate}>
            {t('withdrawConfirm')}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function Withdrawal({ request }: { request: RequestDetail }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  useCommands([{ label: t('withdrawCommand'), enabled: request.canWithdraw, run: () => setOpen(true) }]);
  return (
    <>
      {request.canWithdraw && (
        <Button variant="default" size="xs" onClick={() => setOpen(true)}>
          {t('withdraw')}
        </Button>
      )}
      <Modal opened={isOpen} onClose={close} title={t('withdrawTitle', { title: titleOf(request) })}>
        <Preview request={request} close={close} />
      </Modal>
    </>
  );
}
