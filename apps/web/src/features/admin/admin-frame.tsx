import { Button } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommands } from '../../shared/keyboard/registry.ts';
import { Page } from '../../shared/ui/page.tsx';
import { TabLinks } from '../../shared/ui/tabs.tsx';
import { t } from './messages.ts';

const TABS = ['users', 'groups', 'roles', 'keys'] as const;

interface AdminFrameProps {
  tab: (typeof TABS)[number];
  add?: { label: string; run: () => void };
  children: ReactNode;
}

export function AdminFrame({ tab, add, children }: AdminFrameProps): ReactNode {
  useCommands(add ? [{ ...add, keys: 'n', group: t('title') }] : []);
  const button = add && (
    <Button size="xs" leftSection={<Plus size={14} aria-hidden />} onClick={add.run}>
      {add.label}
    </Button>
  );
  return (
    <Page title={t(tab)} actions={button} width="full">
      <TabLinks label={t('title')}>
        {TABS.map((name) => (
          <Link key={name} to={`/admin/${name}`} activeOptions={{ includeSearch: false }}>
            {t(name)}
          </Link>
        ))}
      </TabLinks>
      {children}
    </Page>
  );
}
