import { Link, useNavigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { Page } from '../../../shared/ui/page.tsx';
import { TabLinks } from '../../../shared/ui/tabs.tsx';
import { t } from './messages.ts';
import { useMayMend } from './rights.ts';

const TABS = ['overview', 'instances', 'incidents', 'operations', 'queues', 'messages', 'alerts', 'audit'] as const;
type Tab = (typeof TABS)[number];

const pathOf = (tab: Tab): '/cockpit' | `/cockpit/${Exclude<Tab, 'overview'>}` =>
  tab === 'overview' ? '/cockpit' : `/cockpit/${tab}`;

interface CockpitFrameProps {
  tab: Tab;
  /** Defaults to the tab's name. */
  title?: string;
  leading?: ReactNode;
  actions?: ReactNode;
  /** They lay themselves out, in a flex column. */
  children?: ReactNode;
}

export function CockpitFrame({ tab, title = t(tab), leading, actions, children }: CockpitFrameProps): ReactNode {
  const navigate = useNavigate();
  const mayMend = useMayMend();
  const tabs = TABS.filter((name) => mayMend || name !== 'audit');
  useCommands(
    tabs.map((name) => ({ label: t(name), group: t('title'), run: () => void navigate({ to: pathOf(name) }) })),
  );
  return (
    <Page title={title} leading={leading} actions={actions} width="full">
      <TabLinks label={t('title')}>
        {tabs.map((name) => (
          <Link
            key={name}
            to={pathOf(name)}
            activeOptions={{ exact: true, includeSearch: false }}
            aria-current={name === tab || undefined}
          >
            {t(name)}
          </Link>
        ))}
      </TabLinks>
      {children}
    </Page>
  );
}
