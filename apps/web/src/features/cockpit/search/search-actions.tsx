import { Button, Group } from '@mantine/core';
import { Download, Layers } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { toast } from '../../../shared/ui/toast.tsx';
import { BulkDialog } from '../bulk/bulk-dialog.tsx';
import { useMayMend } from '../frame/rights.ts';
import { api } from './api.ts';
import { t } from './messages.ts';
import { useSelection } from './selection.ts';
import { ViewsMenu } from './views-menu.tsx';

/** What can be done with all the instances that match. */
export function SearchActions({ hasMatches }: { hasMatches: boolean }): ReactNode {
  const [selection] = useSelection();
  const mayMend = useMayMend();
  const [actingOn, setActingOn] = useState<string>();
  const act = (): void => (selection.filter.trim() ? setActingOn(selection.filter) : toast.info(t('actNeedsFilter')));
  useCommands([{ group: t('title'), label: t('actOnAll'), run: act, enabled: mayMend && hasMatches }]);
  const exporting = {
    variant: 'default',
    size: 'xs',
    leftSection: <Download size={14} aria-hidden />,
    children: t('export'),
  };
  return (
    <Group gap={8}>
      <ViewsMenu />
      {hasMatches ? (
        <Button {...exporting} component="a" href={api.url('exportWorkflows', { query: selection })} download />
      ) : (
        <Button {...exporting} disabled />
      )}
      {mayMend && (
        <Button size="xs" leftSection={<Layers size={14} aria-hidden />} disabled={!hasMatches} onClick={act}>
          {t('actOnAll')}
        </Button>
      )}
      {actingOn !== undefined && <BulkDialog filter={actingOn} close={() => setActingOn(undefined)} />}
    </Group>
  );
}
