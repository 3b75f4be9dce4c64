import { Button, Menu, TextInput } from '@mantine/core';
import type { SavedView } from '@millrace/api';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Bookmark, BookmarkCheck, Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';
import classes from './search.module.css';
import { useSelection } from './selection.ts';

const queryKey = ['saved-views'];

const commonViews = (): SavedView[] => [
  { name: t('view.running'), filter: "status = 'running'", order: 'oldest' },
  { name: t('view.parked'), filter: 'parked', order: 'oldest' },
  { name: t('view.overdue'), filter: "target = 'overdue'", order: 'oldest' },
  { name: t('view.inDoubt'), filter: "effectState IN ('unknown', 'partial')", order: 'oldest' },
];

function SaveDialog({ taken, close }: { taken: SavedView[]; close: () => void }): ReactNode {
  const [selection] = useSelection();
  const [typed, setTyped] = useState('');
  const name = typed.trim();
  const save = async (): Promise<void> => {
    await api('saveView', { body: { name, ...selection } });
    await refresh(queryKey);
    toast.done(t('viewSaved', { name }));
  };
  const action = t(taken.some((view) => view.name === name) ? 'replace' : 'save');
  return (
    <FormDialog title={t('saveView')} action={action} isReady={name !== ''} submit={save} close={close}>
      <TextInput
        data-autofocus
        label={t('viewName')}
        description={t('viewHint')}
        maxLength={80}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
    </FormDialog>
  );
}

export function ViewsMenu(): ReactNode {
  const [selection, select] = useSelection();
  const query = useQuery({ queryKey, queryFn: ({ signal }) => api('listViews', { signal }) });
  const [common, own] = [commonViews(), query.data?.items ?? []];
  const isShown = ({ filter, order }: SavedView): boolean =>
    filter.trim() === selection.filter.trim() && order === selection.order;
  const [isNaming, setNaming] = useState(false);
  const remove = useMutation({
    mutationFn: (name: string) => api('removeView', { body: { name } }),
    onSuccess: (_, name) => toast.done(t('viewRemoved', { name })),
    onError: toast.failed,
    onSettled: () => refresh(queryKey),
  });
  useCommands([
    ...[...own, ...common].map((view) => ({ group: t('views'), label: view.name, run: () => select(view) })),
    { group: t('views'), label: t('saveView'), run: () => setNaming(true) },
  ]);
  const itemOf = (view: SavedView): ReactNode => (
    <Menu.Item
      key={view.name}
      aria-current={isShown(view) || undefined}
      rightSection={isShown(view) && <Check size={14} aria-hidden />}
      onClick={() => select(view)}
    >
      {view.name}
    </Menu.Item>
  );
  const Icon = own.some(isShown) ? BookmarkCheck : Bookmark;
  return (
    <>
      <Menu position="bottom-end" withinPortal={false} classNames={{ dropdown: classes.views }}>
        <Menu.Target>
          <Button variant="default" size="xs" leftSection={<Icon size={14} aria-hidden />}>
            {t('views')}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          {own.length > 0 && <Menu.Label>{t('ownViews')}</Menu.Label>}
          {own.map(itemOf)}
          {query.isError && <Menu.Item onClick={() => void query.refetch()}>{t('viewsFailed')}</Menu.Item>}
          <Menu.Label>{t('commonViews')}</Menu.Label>
          {common.map(itemOf)}
          <Menu.Divider />
          <Menu.Item onClick={() => setNaming(true)}>{t('saveView')}</Menu.Item>
          {own.filter(isShown).map(({ name }) => (
            <Menu.Item key={name} onClick={() => remove.mutate(name)}>
              {t('removeView', { name })}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
      {isNaming && <SaveDialog taken={own} close={() => setNaming(false)} />}
    </>
  );
}
