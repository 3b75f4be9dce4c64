import { Button, Text } from '@mantine/core';
import type { ActionOf, MigrationCheck } from '@millrace/api';
import { useNavigate } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { BulkDialog } from '../bulk/bulk-dialog.tsx';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { useMayMend } from '../frame/rights.ts';
import { api, type Migration } from './api.ts';
import { t } from './messages.ts';
import type { DryRun } from './use-dry-run.ts';

interface OneProps {
  check: MigrationCheck;
  action: ActionOf<'migrate'>;
  close: () => void;
}

function OneDialog({ check, action, close }: OneProps): ReactNode {
  const { workflowId, executionId, fromVersion, version, notes } = check;
  const navigate = useNavigate();
  const move = async (reason: string): Promise<void> => {
    await api('performAction', { id: workflowId, body: { action, executionId, reason } });
    await navigate({ to: '/cockpit/instances/$key', params: { key: executionId } });
  };
  return (
    <ActionDialog title={t('moveTitle', { id: workflowId })} action={t('move')} submit={move} close={close}>
      <Text inherit>{t('moveHint', { from: fromVersion, to: version })}</Text>
      {notes.map(({ message }) => (
        <Text key={message} inherit c="dimmed">
          {message}
        </Text>
      ))}
    </ActionDialog>
  );
}

/** One instance moves at once, like any mending. Several are a bulk operation. */
export function MigrateButton({ migration, dryRun }: { migration: Migration; dryRun: DryRun }): ReactNode {
  const { to: version, mapping, filter } = migration;
  const { total, findings, hasMore } = dryRun;
  const [open, setOpen] = useState<MigrationCheck | 'many'>();
  if (!useMayMend()) return null;
  const action: ActionOf<'migrate'> = { type: 'migrate', version, ...(Object.keys(mapping).length > 0 && { mapping }) };
  const only = total === 1 && findings?.checked === 1 ? findings.checks[0] : undefined;
  const close = (): void => setOpen(undefined);
  return (
    <>
      <Button size="xs" disabled={!total || !(hasMore || findings?.movable)} onClick={() => setOpen(only ?? 'many')}>
        {t('migrate')}
      </Button>
      {open === 'many' && <BulkDialog filter={filter} action={action} close={close} />}
      {typeof open === 'object' && <OneDialog check={open} action={action} close={close} />}
    </>
  );
}
