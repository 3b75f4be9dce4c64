import { Button, Group, Stack, Text } from '@mantine/core';
import type { ResponseOf, Variables } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { Link, useNavigate, useParams } from '@tanstack/react-router';
import { useRef, useState, type ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { FormView, type FormHandle } from '../../../shared/forms/form-view.tsx';
import { hasFields, takesFiles } from '../../../shared/forms/schema.ts';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { BackLink } from '../../../shared/ui/back-link.tsx';
import { Page } from '../../../shared/ui/page.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { t } from '../messages.ts';
import { useSending, type Sending } from './sending.ts';

function reasonFor(error: unknown): unknown {
  if (!isProblem(error)) return error;
  if (error.isPassing) return t('unsure', { reason: error.message });
  if (error.code === 'IDEMPOTENCY_KEY_REUSED') return t('alreadySent');
  if (error.code === 'STALE_VERSION') return t('formChanged');
  return error.fields.length > 0 ? t('correct') : error;
}

function StartForm({ type }: { type: ResponseOf<'getRequestType'> }): ReactNode {
  const navigate = useNavigate();
  const form = useRef<FormHandle>(null);
  const [draft, setDraft, clearDraft] = useStoredDraft<Variables | undefined>(
    `request:${type.workflowType}`,
    undefined,
  );
  const [timesCleared, setTimesCleared] = useState(0);
  const isBlank = !hasFields(type.form);
  const [isReady, setReady] = useState(isBlank);
  const sending = useSending(type, clearDraft);

  const send = (submission: Sending): void => {
    if (sending.isPending || sending.isSuccess) return;
    sending.mutate(submission, {
      onSuccess: (key) => {
        toast.done(t('sent'));
        void navigate({ to: '/requests/$key', params: { key }, replace: true });
      },
    });
  };
  const submit = (isAnother = false): void => {
    const submission = isBlank ? { variables: {}, files: [] } : form.current?.submit();
    if (submission) send({ ...submission, isAnother });
  };
  const startOver = (): void => {
    clearDraft();
    sending.reset();
    setTimesCleared(timesCleared + 1);
  };
  useCommands([{ label: t('send'), keys: 'mod+Enter', run: () => submit() }]);

  return (
    <Page title={type.name} leading={<BackLink to="/requests" label={t('back')} />} width={680}>
      <Stack gap="md">
        {type.description && (
          <Text c="dimmed" style={{ whiteSpace: 'pre-line', overflowWrap: 'anywhere' }}>
            {type.description}
          </Text>
        )}
        {isBlank ? (
          <Text>{t('nothingToEnter')}</Text>
        ) : (
          <FormView
            key={timesCleared}
            ref={form}
            label={type.name}
            schema={type.form}
            values={{}}
            draft={draft}
            fieldErrors={isProblem(sending.error) ? sending.error.fields : undefined}
            onChange={setDraft}
            onSubmit={send}
            onReady={() => setReady(true)}
          />
        )}
        <Refusal reason={reasonFor(sending.error)} />
        {isProblem(sending.error, 'IDEMPOTENCY_KEY_REUSED') && (
          <Group gap={8}>
            <Button component={Link} to="/requests" activeOptions={{ exact: true }} variant="default" size="xs">
              {t('seeRequests')}
            </Button>
            <Button variant="default" size="xs" onClick={() => submit(true)}>
              {t('sendAnother')}
            </Button>
          </Group>
        )}
        <Group gap={8}>
          <Button disabled={!isReady} loading={sending.isPending || sending.isSuccess} onClick={() => submit()}>
            {t('send')}
          </Button>
          {draft && (
            <Button variant="subtle" color="gray" disabled={sending.isPending} onClick={startOver}>
              {t('startOver')}
            </Button>
          )}
        </Group>
        <Text size="xs" c="dimmed">
          {!isBlank && t('draftKept')} {!takesFiles(type.form) && t('attachLater')}
        </Text>
      </Stack>
    </Page>
  );
}

export function NewRequestPage(): ReactNode {
  const { type } = useParams({ from: '/requests/new/$type' });
  const query = useQuery({
    queryKey: ['request-type', type],
    queryFn: () => api('getRequestType', { id: type }),
    // A form must not change unannounced under someone who is filling it in.
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  return <Loaded query={query}>{(found) => <StartForm key={type} type={found} />}</Loaded>;
}
