import { Button } from '@mantine/core';
import type { AlertRule } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { useSearch } from '@tanstack/react-router';
import { BellRing } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { useMayMend } from '../frame/rights.ts';
import { ALERTS, api } from './api.ts';
import { Deliveries } from './deliveries.tsx';
import { FiringAlerts } from './firing-alerts.tsx';
import { t } from './messages.ts';
import { Part } from './part.tsx';
import { RuleDialog } from './rule-dialog.tsx';
import { RuleTable } from './rule-table.tsx';
import { SecretDialog } from './secret-dialog.tsx';
import { StepDialog, type Step } from './step-dialog.tsx';

type Opened = { step: 'edit'; rule?: AlertRule } | { step: Step; rule: AlertRule };

export function AlertsPage(): ReactNode {
  const { rule: chosen } = useSearch({ from: '/cockpit/alerts' });
  const mayMend = useMayMend();
  const [opened, setOpened] = useState<Opened>();
  const [secret, setSecret] = useState<string>();
  const rules = useQuery({
    queryKey: [...ALERTS, 'rules'],
    queryFn: ({ signal }) => api('listAlertRules', { signal }),
  });
  useCockpitLive(ALERTS);
  const dialog = { onSecret: setSecret, close: () => setOpened(undefined) };
  const add = mayMend && (
    <Button size="xs" onClick={() => setOpened({ step: 'edit' })}>
      {t('add')}
    </Button>
  );
  return (
    <CockpitFrame tab="alerts" actions={add}>
      <Loaded query={rules}>
        {({ items }) => (
          <>
            <FiringAlerts rules={items} />
            {items.length === 0 ? (
              <Empty icon={BellRing} title={t('none')} hint={t(mayMend ? 'noneHint' : 'noneHintReader')} />
            ) : (
              <Part title={t('rules')}>
                <RuleTable rules={items} open={mayMend ? (rule, step) => setOpened({ rule, step }) : undefined} />
              </Part>
            )}
            <Deliveries rule={items.find(({ id }) => id === chosen)} isHiddenIfEmpty={items.length === 0} />
          </>
        )}
      </Loaded>
      {opened?.step === 'edit' && <RuleDialog rule={opened.rule} {...dialog} />}
      {opened && opened.step !== 'edit' && <StepDialog {...opened} {...dialog} />}
      {!opened && secret && <SecretDialog secret={secret} close={() => setSecret(undefined)} />}
    </CockpitFrame>
  );
}
