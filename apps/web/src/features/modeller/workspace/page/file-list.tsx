import { ActionIcon, Menu } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { GitFork, Plus } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { useCommands } from '../../../../shared/keyboard/registry.ts';
import { useStore } from '../../../../shared/store.ts';
import { ProblemCount, useFileProblems } from '../../problems/index.ts';
import { useFiles, useWorkspace } from '../context.ts';
import { KINDS, stemOf, type FileKind, type WorkspaceFile } from '../files.ts';
import { KindIcon } from '../kind-icon.tsx';
import { t } from '../messages.ts';
import { NewFileDialog } from './new-file-dialog.tsx';
import classes from './page.module.css';

function FileLink({ file: { id, name, kind } }: { file: WorkspaceFile }): ReactNode {
  const workspace = useWorkspace();
  const { conflicts } = useStore(workspace.standing);
  const problems = useFileProblems(id);
  const marksId = useId();
  return (
    <Link
      to="/modeller/$project/$file"
      params={{ project: workspace.id, file: id }}
      activeOptions={{ includeSearch: false }}
      className={classes.file}
      title={name}
      aria-label={name}
      aria-describedby={marksId}
    >
      <KindIcon kind={kind} />
      <span>{stemOf(name)}</span>
      <div id={marksId}>
        {conflicts.some(({ mine }) => mine.id === id) && (
          <GitFork size={14} color="var(--app-warning)" aria-label={t('inConflict')} />
        )}
        <ProblemCount problems={problems} />
      </div>
    </Link>
  );
}

function FileGroup({ kind, files }: { kind: FileKind; files: WorkspaceFile[] }): ReactNode {
  if (files.length === 0) return null;
  const sorted = files.toSorted((one, other) =>
    stemOf(one.name).localeCompare(stemOf(other.name), undefined, { numeric: true }),
  );
  return (
    <>
      <h2 id={`files-${kind}`}>{t('kinds', { kind })}</h2>
      <ul aria-labelledby={`files-${kind}`}>
        {sorted.map((file) => (
          <li key={file.id}>
            <FileLink file={file} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** It stays mounted while it is hidden, for the sake of its commands. */
export function FileList({ isShown }: { isShown: boolean }): ReactNode {
  const workspace = useWorkspace();
  const files = useFiles();
  const [creating, setCreating] = useState<FileKind>();
  useCommands([
    ...KINDS.map((kind) => ({ label: t('newOfKind', { kind }), group: t('group'), run: () => setCreating(kind) })),
    ...files.map(({ id, name }) => ({
      label: t('openFile', { name }),
      group: t('files'),
      run: () => void workspace.open(id),
    })),
  ]);
  return (
    <nav className={classes.files} aria-label={t('files')} hidden={!isShown}>
      <div className={classes.filesHead}>
        <span>{t('files')}</span>
        <Menu position="bottom-start">
          <Menu.Target>
            <ActionIcon variant="subtle" color="gray" aria-label={t('newFile')} title={t('newFile')}>
              <Plus size={16} aria-hidden />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {KINDS.map((kind) => (
              <Menu.Item key={kind} leftSection={<KindIcon kind={kind} />} onClick={() => setCreating(kind)}>
                {t('newOfKind', { kind })}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </div>
      {KINDS.map((kind) => (
        <FileGroup key={kind} kind={kind} files={files.filter((file) => file.kind === kind)} />
      ))}
      {creating && <NewFileDialog kind={creating} close={() => setCreating(undefined)} />}
    </nav>
  );
}
