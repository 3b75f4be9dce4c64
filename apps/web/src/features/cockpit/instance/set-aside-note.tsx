import { Button, Group, Text } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from '../../../shared/ui/toast.tsx';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { useMayMend } from '../frame/rights.ts';
import { MendDialog } from '../mending/index.ts';
import { Note } from '../releases/index.ts';
import { api } from './api.ts';
import { t } from './messages.ts';
import { useInstance } from './view.ts';

/** No event says that an instance is set aside, so nothing else on its page would. */
export function SetAsideNote(): ReactNode {
  const [instance, mayMend] = [useInstance(), useMayMend()];
  const [dialog, setDialog] = useState<'retry' | 'terminate'>();
  const incident = instance.incidents.find(({ code }) => code === 'SET_ASIDE');
  if (!incident) return null;
  const close = (): void => setDialog(undefined);
  const retry = async (reason: string): Promise<void> => {
    await api('resolveIncident', { id: incident.key, body: { action: 'retry', reason } });
    toast.done(t('takenBack'));
  };
  return (
    <>
      <Note icon={TriangleAlert} title={t('setAside', { owner: incident.owner })} hint={incident.message}>
        {mayMend && (
          <Group gap={8}>
            <Button size="xs" variant="default" onClick={() => setDialog('retry')}>
              {t('retryAside')}
            </Button>
            {instance.status === 'running' && (
              <Button size="xs" variant="default" onClick={() => setDialog('terminate')}>
                {t('terminateAside')}
              </Button>
            )}
          </Group>
        )}
      </Note>
      {dialog === 'retry' && (
        <ActionDialog title={t('rebuildTitle')} action={t('rebuild')} submit={retry} close={close}>
          <Text inherit>{t('rebuildHint')}</Text>
        </ActionDialog>
      )}
      {dialog === 'terminate' && <MendDialog instance={instance} action={{ type: 'terminate' }} close={close} />}
    </>
  );
}
