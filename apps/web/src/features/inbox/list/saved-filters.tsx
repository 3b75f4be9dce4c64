import { Menu, TextInput } from '@mantine/core';
import type { InboxFilter } from '@millrace/api';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Bookmark, BookmarkCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { queryClient } from '../../../shared/api/query-client.ts';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { t } from '../messages.ts';
import { usePlace } from '../place.ts';
import { identityOf } from '../selection.ts';
import { OptionItem, ToolMenu } from './tool-menu.tsx';

const queryKey = ['inbox', 'filters'];
const reload = (): Promise<void> => queryClient.invalidateQueries({ queryKey });

export function SavedFilters(): ReactNode {
  const { selection, select } = usePlace();
  const query = useQuery({ queryKey, queryFn: ({ signal }) => api('listInboxFilters', { signal }) });
  const filters = query.data?.items ?? [];
  const inUse = filters.filter((filter) => identityOf(filter.selection) === identityOf(selection));
  const [isNaming, setNaming] = useState(false);
  const remove = useMutation({
    mutationFn: ({ id }: InboxFilter) => api('removeInboxFilter', { id }),
    onSuccess: (_, { name }) => toast.done(t('filterRemoved', { name })),
    onError: toast.failed,
    onSettled: reload,
  });
  useCommands([
    ...filters.map((filter) => ({ group: t('savedFilters'), label: filter.name, run: () => select(filter.selection) })),
    { group: t('savedFilters'), label: t('saveFilter'), run: () => setNaming(true) },
  ]);

  return (
    <>
      <ToolMenu label={t('savedFilters')} icon={inUse.length > 0 ? BookmarkCheck : Bookmark}>
        {filters.map((filter) => (
          <OptionItem
            key={filter.id}
            label={filter.name}
            isOn={inUse.includes(filter)}
            onClick={() => select(filter.selection)}
          />
        ))}
        {query.isError && <Menu.Item onClick={() => void reload()}>{t('filtersFailed')}</Menu.Item>}
        {filters.length > 0 && <Menu.Divider />}
        <Menu.Item onClick={() => setNaming(true)}>{t('saveFilter')}</Menu.Item>
        {inUse.map((filter) => (
          <Menu.Item key={filter.id} onClick={() => remove.mutate(filter)}>
            {t('forgetFilter', { name: filter.name })}
          </Menu.Item>
        ))}
      </ToolMenu>
      {isNaming && <SaveDialog taken={filters.map(({ name }) => name)} close={() => setNaming(false)} />}
    </>
  );
}

function SaveDialog({ taken, close }: { taken: string[]; close: () => void }): ReactNode {
  const { selection } = usePlace();
  const [name, setName] = useState('');
  const save = async (): Promise<void> => {
    await api('saveInboxFilter', { body: { name, selection } });
    await reload();
    toast.done(t('filterSaved', { name }));
  };
  return (
    <FormDialog
      title={t('saveFilterTitle')}
      action={t(taken.includes(name.trim()) ? 'replace' : 'save')}
      isReady={name.trim() !== ''}
      submit={save}
      close={close}
    >
      <TextInput
        data-autofocus
        label={t('filterName')}
        description={t('saveFilterHint')}
        maxLength={60}
        value={name}
        onChange={(event) => setName(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
