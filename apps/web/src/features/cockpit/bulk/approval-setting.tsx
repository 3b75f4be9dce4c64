import { Button, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ShieldCheck, ShieldOff } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { hasRole, useSession } from '../../../shared/session/session.ts';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { api, OPERATIONS } from './api.ts';
import classes from './bulk.module.css';
import { t } from './messages.ts';

export function ApprovalSetting(): ReactNode {
  const { data } = useQuery({ queryKey: [...OPERATIONS, 'settings'], queryFn: () => api('getOperationSettings') });
  const isAdministrator = hasRole(useSession(), 'admin');
  // Fixed when the dialog opens, so that someone else's change cannot turn its meaning around.
  const [wanted, setWanted] = useState<boolean>();
  const Icon = data?.requiresApproval ? ShieldCheck : ShieldOff;
  return (
    <div className={classes.setting}>
      {data && (
        <>
          <Icon size={15} aria-hidden />
          <span>{t(`approval.${data.requiresApproval}`)}</span>
          {isAdministrator && (
            <Button variant="default" size="compact-xs" onClick={() => setWanted(!data.requiresApproval)}>
              {t(`turn.${!data.requiresApproval}`)}
            </Button>
          )}
        </>
      )}
      {wanted !== undefined && (
        <ActionDialog
          title={t(`turn.${wanted}`)}
          action={t(`turn.${wanted}`)}
          isDangerous={!wanted}
          submit={(reason) => api('setOperationSettings', { body: { requiresApproval: wanted, reason } })}
          close={() => setWanted(undefined)}
        >
          <Text size="sm">{t(`turnHint.${wanted}`)}</Text>
        </ActionDialog>
      )}
    </div>
  );
}
