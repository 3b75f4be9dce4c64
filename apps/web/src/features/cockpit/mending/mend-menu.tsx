import { Button, Menu } from '@mantine/core';
import type { InstanceAction } from '@millrace/api';
import { useNavigate } from '@tanstack/react-router';
import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useMayMend } from '../frame/rights.ts';
import { filterOf } from '../search/link.ts';
import type { Mended } from './api.ts';
import { blankAction } from './drafts.ts';
import { MendDialog, titleOf } from './mend-dialog.tsx';
import { t } from './messages.ts';

const SMALL_CHANGES: InstanceAction[] = [
  { type: 'modify', variables: {} },
  { type: 'modify', activate: [], terminate: [] },
  blankAction('fireTimer'),
  blankAction('rescheduleTimer'),
  blankAction('signal'),
];

export function MendMenu({ instance }: { instance: Mended }): ReactNode {
  const [mayMend, navigate] = [useMayMend(), useNavigate()];
  const [chosen, setChosen] = useState<InstanceAction>();
  if (!mayMend) return null;
  const { workflowType: process, version, executionId, status, parked } = instance;
  const migrate = (): void => {
    const filter = filterOf`executionId = ${executionId}`;
    void navigate({ to: '/cockpit/migrate', search: { process, from: String(version), filter } });
  };
  const item = (action: InstanceAction, color?: string): ReactNode => (
    <Menu.Item key={titleOf(action)} c={color} onClick={() => setChosen(action)}>
      {t('item', { title: t(`title.${titleOf(action)}`) })}
    </Menu.Item>
  );
  return (
    <>
      <Menu position="bottom-end" withinPortal={false}>
        <Menu.Target>
          <Button variant="default" size="xs" rightSection={<ChevronDown size={14} aria-hidden />}>
            {t('mend')}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {status === 'running' && (
            <>
              {parked && item(blankAction('resolve'))}
              {SMALL_CHANGES.map((action) => item(action))}
              <Menu.Divider />
              <Menu.Item onClick={migrate}>{t('item', { title: t('title.migrate') })}</Menu.Item>
            </>
          )}
          {item(blankAction('reset'))}
          {status === 'running' && (
            <>
              <Menu.Divider />
              {item(blankAction('cancel'), 'var(--app-danger)')}
              {item(blankAction('terminate'), 'var(--app-danger)')}
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      {chosen && <MendDialog instance={instance} action={chosen} close={() => setChosen(undefined)} />}
    </>
  );
}
