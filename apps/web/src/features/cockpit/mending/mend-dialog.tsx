import { Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { InstanceAction } from '@millrace/api';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Loaded, Loading } from '../../../shared/ui/states.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { useNames } from '../diagram/index.ts';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { ActionFields } from './action-fields.tsx';
import { api, useMoment, type Mended } from './api.ts';
import { Consequences } from './consequences.tsx';
import { isComplete, type ActionType } from './drafts.ts';
import classes from './mending.module.css';
import { t } from './messages.ts';
import { TokenDiagram } from './token-diagram.tsx';

const TYPING_MS = 200;

interface MendDialogProps {
  instance: Mended;
  /** What the fields begin with. */
  action: InstanceAction;
  close: () => void;
}

export function titleOf(action: InstanceAction): ActionType | 'variables' | 'tokens' {
  if (action.type !== 'modify') return action.type;
  return action.variables ? 'variables' : 'tokens';
}

/** Edits one action, shows what it would do to the instance, and carries it out. */
export function MendDialog({ instance, action: preset, close }: MendDialogProps): ReactNode {
  const { workflowId: id, executionId, workflowType: processId, version } = instance;
  const [title, definition] = [titleOf(preset), { processId, version }];
  const [navigate, nameOf] = [useNavigate(), useNames(definition)];
  const moment = useMoment(instance, title === 'variables' ? 'whole' : 'abridged');
  const [{ action, isFilled }, setDraft] = useState({ action: preset, isFilled: isComplete(preset) });
  const edit = (changed: InstanceAction, isReady = isComplete(changed)): void =>
    setDraft({ action: changed, isFilled: isReady });

  const [tried] = useDebouncedValue(action, TYPING_MS);
  const isSettled = isFilled && tried === action;
  const query = useQuery({
    queryKey: ['action-preview', executionId, tried],
    queryFn: ({ signal }) => api('previewAction', { id, body: { action: tried, executionId }, signal }),
    enabled: isSettled,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const isCurrent = isSettled && !query.isFetching && !query.error;

  const perform = async (reason: string): Promise<void> => {
    const result = await api('performAction', { id, body: { action, executionId, reason } }).catch((error: unknown) => {
      void query.refetch();
      throw error;
    });
    toast.done(t('done', { title }));
    if (result.executionId !== executionId)
      await navigate({ to: '/cockpit/instances/$key', params: { key: result.executionId } });
  };
  const isFinal = title === 'cancel' || title === 'terminate' || title === 'reset';
  return (
    <ActionDialog
      title={t(`title.${title}`)}
      action={t('submit', { title })}
      size={title === 'tokens' ? '56rem' : 'lg'}
      isReady={isCurrent && query.data?.possible === true}
      isDangerous={isFinal || Boolean(query.data?.guards.length)}
      submit={perform}
      close={close}
    >
      {(isFinal || title === 'tokens') && <Text inherit>{t(`about.${title}`)}</Text>}
      <Loaded query={moment} compact>
        {(data) => (
          <>
            {title === 'tokens' && action.type === 'modify' && (
              <TokenDiagram definition={definition} moment={data} action={action} onChange={edit} />
            )}
            <ActionFields action={action} definition={definition} moment={data} onChange={edit} />
          </>
        )}
      </Loaded>
      <section className={classes.preview} aria-label={t('preview')} aria-busy={isFilled && !isCurrent && !query.error}>
        <h3>{t('preview')}</h3>
        {!isFilled && <p className={classes.quiet}>{t('fillIn')}</p>}
        {isFilled && <Refusal reason={query.error} />}
        {isFilled && !query.error && !query.data && <Loading compact />}
        {isFilled && !query.error && query.data && (
          <Consequences
            preview={query.data}
            nameOf={nameOf}
            despite={(action.type === 'modify' && action.despite) || []}
            onDespite={(despite) => action.type === 'modify' && edit({ ...action, despite })}
          />
        )}
      </section>
    </ActionDialog>
  );
}
