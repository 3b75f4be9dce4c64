import { Code, NumberInput, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { InstanceAction, OperationPreview } from '@millrace/api';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { ActionFacts, Processes, Trials } from '../../../shared/operations/index.ts';
import { operationTitle } from '../../../shared/operations/titles.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Loading } from '../../../shared/ui/states.tsx';
import type { DefinitionId } from '../diagram/index.ts';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { ActionFields, blankAction } from '../mending/index.ts';
import { api } from './api.ts';
import classes from './bulk.module.css';
import { t } from './messages.ts';

const DEFAULT_RATE = 100;
const HIGHEST_RATE = 10_000;
const TYPING_MS = 300;

interface BulkDialogProps {
  filter: string;
  /** Without it, the operator chooses one. */
  action?: InstanceAction;
  close: () => void;
}

function Preview({ preview: { total, processes, trials, approvers } }: { preview: OperationPreview }): ReactNode {
  if (total === 0) return <Refusal reason={t('noMatch')} />;
  return (
    <>
      <Processes processes={processes} />
      <Trials trials={trials} processes={processes} />
      <Text inherit c={approvers ? 'dimmed' : 'var(--app-warning)'}>
        {t(approvers === null ? 'runsAtOnce' : approvers > 0 ? 'needsApproval' : 'noApprover')}
      </Text>
    </>
  );
}

/** If all are on one version, its elements can be chosen by name. It outlasts a preview that fails, so the fields stay. */
function useOnlyVersion(preview: OperationPreview | undefined): DefinitionId | undefined {
  const [known, setKnown] = useState<OperationPreview['processes']>();
  if (!known && preview) setKnown(preview.processes);
  const [only, other] = known ?? [];
  return only && !other ? { processId: only.workflowType, version: only.version } : undefined;
}

/** Previews an action on all that a filter selects, proposes it, and goes to the operation's page. */
export function BulkDialog({ filter, action: given, close }: BulkDialogProps): ReactNode {
  const navigate = useNavigate();
  const [{ action, isComplete }, setDraft] = useState({ action: given ?? blankAction('resolve'), isComplete: true });
  const [rate, setRate] = useState<number | string>(DEFAULT_RATE);
  const [tried] = useDebouncedValue(action, TYPING_MS);
  const isSettled = isComplete && tried === action;
  const query = useQuery({
    // Not under the cockpit's key: what was previewed must not change by itself while the reason is typed.
    queryKey: ['operation-preview', filter, tried],
    queryFn: ({ signal }) => api('previewOperation', { body: { filter, action: tried }, signal }),
    enabled: isSettled,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const preview = isComplete && !query.error ? query.data : undefined;
  const isCurrent = isSettled && !query.isFetching;
  const definition = useOnlyVersion(query.data);

  const propose = async (reason: string): Promise<void> => {
    // An approver sees the count that was frozen. Without one, it must be no more than was shown here.
    const atMost = preview?.approvers === null ? preview.total : undefined;
    try {
      const { id } = await api('proposeOperation', { body: { filter, action, reason, rate: Number(rate), atMost } });
      await navigate({ to: '/cockpit/operations/$id', params: { id } });
    } catch (error) {
      if (isProblem(error, 'MORE_THAN_EXPECTED', 'NO_INSTANCES')) void query.refetch();
      throw error;
    }
  };
  return (
    <ActionDialog
      title={preview?.total ? operationTitle(action.type, preview.total) : t('dialogTitle')}
      action={t(preview?.approvers === null ? 'start' : 'propose')}
      size="lg"
      isReady={isCurrent && Boolean(preview?.total) && Number(rate) >= 1}
      isDangerous={preview?.approvers === null}
      submit={propose}
      close={close}
    >
      <div className={classes.preview}>
        <Code block className={classes.filter}>
          {filter}
        </Code>
        {given && <ActionFacts action={action} processes={preview?.processes} />}
      </div>
      {!given && (
        <ActionFields
          action={action}
          definition={definition}
          canChooseType
          onChange={(changed, isFilled) => setDraft({ action: changed, isComplete: isFilled })}
        />
      )}
      <section className={classes.preview} aria-label={t('preview')} aria-busy={isComplete && !isCurrent}>
        {!given && (action.type === 'cancel' || action.type === 'terminate') && <ActionFacts action={action} />}
        {!isComplete && (
          <Text inherit c="dimmed">
            {t('chooseAction')}
          </Text>
        )}
        {isComplete && <Refusal reason={query.error} />}
        {isComplete && !query.error && (preview ? <Preview preview={preview} /> : <Loading compact />)}
      </section>
      <NumberInput
        label={t('rate')}
        description={t('rateHint')}
        min={1}
        max={HIGHEST_RATE}
        clampBehavior="strict"
        allowDecimal={false}
        allowNegative={false}
        hideControls
        styles={{ wrapper: { maxWidth: '8rem' } }}
        value={rate}
        onChange={setRate}
      />
    </ActionDialog>
  );
}
