import { NativeSelect, Text } from '@mantine/core';
import type { ProjectVersion } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { useFiles, useWorkspace } from '../workspace/context.ts';
import type { NamedContent } from '../workspace/files.ts';
import { t } from './messages.ts';
import { labelOf, refreshVersions, useVersion } from './use-versions.ts';

type Files = readonly (NamedContent & { id: string })[];

const WHOLE = '';

function consequences(draft: Files, kept: Files): string[] {
  const twinOf = (files: Files, { id }: Files[number]): Files[number] | undefined =>
    files.find((file) => file.id === id);
  const isReplaced = (file: Files[number]): boolean => {
    const { name, content } = twinOf(kept, file) ?? file;
    return name !== file.name || content !== file.content;
  };
  const changes = [
    ['willReplace', draft.filter(isReplaced)],
    ['willBringBack', kept.filter((file) => !twinOf(draft, file))],
    ['willRemove', draft.filter((file) => !twinOf(kept, file))],
  ] as const;
  return changes.flatMap(([key, files]) =>
    files.length > 0 ? t(key, { names: formatList(files.map(({ name }) => name)) }) : [],
  );
}

export function RestoreDialog({ version, close }: { version: ProjectVersion; close: () => void }): ReactNode {
  const workspace = useWorkspace();
  const draft = useFiles();
  const query = useVersion(version.id);
  const [chosen, setChosen] = useState<string>();
  const kept = query.data?.files ?? [];
  const isAboutOneFile = version.cause === 'beforeDelete' || version.cause === 'conflict';
  const fileId = chosen ?? (isAboutOneFile ? kept.find(({ name }) => name === version.name)?.id : undefined) ?? WHOLE;
  const inScope = (files: Files): Files => files.filter(({ id }) => fileId === WHOLE || id === fileId);
  const changes = consequences(inScope(draft), inScope(kept));

  const restore = async (): Promise<void> => {
    await workspace.change((api, id) =>
      api('restoreProjectVersion', { id, body: { id: version.id, fileId: fileId || undefined } }),
    );
    toast.done(t('restored'));
    void refreshVersions(workspace.id);
  };
  return (
    <FormDialog
      title={t('restoreTitle', { label: labelOf(version) })}
      action={t('restore')}
      isReady={query.isSuccess && changes.length > 0}
      submit={restore}
      close={close}
    >
      <Loaded query={query} compact>
        {() => (
          <>
            <NativeSelect
              label={t('restoreWhat')}
              data={[
                { value: WHOLE, label: t('wholeProject') },
                ...kept.map(({ id, name }) => ({ value: id, label: name })),
              ]}
              value={fileId}
              onChange={(event) => setChosen(event.target.value)}
            />
            <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
              {changes.join(' ') || t('noChange')}
            </Text>
            <Text size="sm" c="dimmed">
              {t('restoreHint')}
            </Text>
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
