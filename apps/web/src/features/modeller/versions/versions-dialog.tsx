import { ActionIcon, Button, Group, Menu, Stack, Text, TextInput } from '@mantine/core';
import type { ProjectVersion } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { Ellipsis, History, Rocket, Tag } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Dialog, FormDialog } from '../../../shared/ui/dialog.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { exportZip } from '../transfer/export.ts';
import { api } from '../workspace/api.ts';
import { usePlace, useWorkspace } from '../workspace/context.ts';
import { t } from './messages.ts';
import { RestoreDialog } from './restore-dialog.tsx';
import { labelOf, refreshVersions, useVersions } from './use-versions.ts';
import classes from './versions.module.css';

interface Asking {
  action: 'restore' | 'delete';
  version: ProjectVersion;
}

function NewVersion(): ReactNode {
  const workspace = useWorkspace();
  const [name, setName, clearName] = useStoredDraft(`version-name:${workspace.id}`, '');
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => {
      // A version that lacked a refused edit would not be what its author sees.
      await workspace.save();
      await api('createProjectVersion', { id: workspace.id, body: { name } });
    },
    onSuccess: () => {
      clearName();
      return refreshVersions(workspace.id);
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (name.trim() && !isPending) mutate();
      }}
    >
      <Stack gap={8}>
        <Group gap={8} align="flex-end" wrap="nowrap">
          <TextInput
            flex={1}
            label={t('newName')}
            placeholder={t('newNameExample')}
            maxLength={120}
            value={name}
            onChange={(event) => setName(event.target.value)}
            data-autofocus
          />
          <Button type="submit" variant="default" disabled={!name.trim()} loading={isPending}>
            {t('keep')}
          </Button>
        </Group>
        <Refusal reason={error} />
      </Stack>
    </form>
  );
}

function VersionRow({ version, ask }: { version: ProjectVersion; ask: (asking: Asking) => void }): ReactNode {
  const { id } = useWorkspace();
  const [, setPlace] = usePlace();
  const label = labelOf(version);
  const Icon = version.cause === 'named' ? Tag : version.cause === 'deployed' ? Rocket : History;
  const compare = (): void =>
    setPlace({ dialog: undefined, mode: 'compare', before: version.id, after: 'draft' }, { push: true });
  const download = async (): Promise<void> =>
    exportZip(label, (await api('getProjectVersion', { id, query: { id: version.id } })).files);
  return (
    <li data-cause={version.cause}>
      <Icon size={15} aria-hidden />
      <div>
        <strong>{label}</strong>
        <small>
          {version.by.name} · <RelativeTime time={version.at} />
        </small>
      </div>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={t('actions', { label })}>
            <Ellipsis size={16} aria-hidden />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={compare}>{t('compareWithDraft')}</Menu.Item>
          <Menu.Item onClick={() => ask({ action: 'restore', version })}>{t('restoreAction')}</Menu.Item>
          <Menu.Item onClick={() => void download().catch(toast.failed)}>{t('export')}</Menu.Item>
          <Menu.Item c="var(--app-danger)" onClick={() => ask({ action: 'delete', version })}>
            {t('deleteAction')}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </li>
  );
}

function DeleteDialog({ version, close }: { version: ProjectVersion; close: () => void }): ReactNode {
  const { id } = useWorkspace();
  const remove = (): Promise<void> =>
    api('deleteProjectVersion', { id, body: { id: version.id } }).then(() => refreshVersions(id));
  return (
    <FormDialog
      title={t('deleteTitle', { label: labelOf(version) })}
      action={t('delete')}
      isDangerous
      submit={remove}
      close={close}
    >
      <Text size="sm">{t('deleteHint')}</Text>
    </FormDialog>
  );
}

export function VersionsDialog({ close }: { close: () => void }): ReactNode {
  const query = useVersions();
  const [asking, setAsking] = useState<Asking>();
  if (asking) {
    const Question = asking.action === 'restore' ? RestoreDialog : DeleteDialog;
    return <Question version={asking.version} close={() => setAsking(undefined)} />;
  }
  return (
    <Dialog title={t('title')} size={520} onClose={close}>
      <Stack gap="md">
        <NewVersion />
        <Loaded query={query} compact>
          {(versions) =>
            versions.length === 0 ? (
              <Empty compact title={t('none')} hint={t('noneHint')} />
            ) : (
              <ol className={classes.list} aria-label={t('title')}>
                {versions.map((version) => (
                  <VersionRow key={version.id} version={version} ask={setAsking} />
                ))}
              </ol>
            )
          }
        </Loaded>
      </Stack>
    </Dialog>
  );
}
