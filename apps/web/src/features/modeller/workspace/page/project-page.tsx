import { useLocalStorage, useMediaQuery } from '@mantine/hooks';
import { Navigate, useBlocker, useParams } from '@tanstack/react-router';
import { useEffect, useState, type ReactNode } from 'react';
import { refresh } from '../../../../shared/api/query-client.ts';
import { useLive } from '../../../../shared/live.ts';
import { Loaded } from '../../../../shared/ui/states.tsx';
import { useFile, useFiles, usePlace, useWorkspace, WorkspaceContext } from '../context.ts';
import { readPlace } from '../place.ts';
import { ToolbarSlot } from '../toolbar-items.tsx';
import { Dialogs } from './dialogs.tsx';
import { FileView } from './editors.tsx';
import { FileList } from './file-list.tsx';
import { NoFile } from './no-file.tsx';
import { Notices } from './notices.tsx';
import { useOpenWorkspace } from './open-workspace.ts';
import classes from './page.module.css';
import { Toolbar } from './toolbar.tsx';

function useKeepingUp(): void {
  const workspace = useWorkspace();
  // A reading that fails is made up for when the connection is back.
  const pull = (): void => void workspace.pull().catch(() => undefined);
  useEffect(pull, [workspace]);
  useLive((keys) => {
    if (keys.length > 0 && !keys.includes(`project:${workspace.id}`)) return;
    pull();
    void refresh(['modeller', workspace.id]);
  });
}

/** It blocks nothing: it only lets an editor hand over what it holds back, before it is taken off the page. */
function useFlushBeforeLeaving(): void {
  const { flush } = useWorkspace();
  useBlocker({
    enableBeforeUnload: false,
    shouldBlockFn: async ({ current, next }) => {
      const isSameMode = readPlace({ ...current.search }).mode === readPlace({ ...next.search }).mode;
      if (current.pathname !== next.pathname || !isSameMode) await flush();
      return false;
    },
  });
}

/** Beside the editor on a wide screen, where the choice is remembered. Over it on a narrow one. */
function useFileListToggle(fileId: string | undefined): [boolean, () => void] {
  const isNarrow = useMediaQuery('(max-width: 64em)', false, { getInitialValueInEffect: false });
  const [isBeside, setBeside] = useLocalStorage({
    key: 'millrace:file-list',
    defaultValue: true,
    getInitialValueInEffect: false,
  });
  const [over, setOver] = useState<{ fileId: string | undefined }>();
  if (over && over.fileId !== fileId) setOver(undefined);
  return isNarrow
    ? [over !== undefined, () => setOver(over ? undefined : { fileId })]
    : [isBeside, () => setBeside(!isBeside)];
}

function Content({ fileId }: { fileId: string | undefined }): ReactNode {
  const { id: project } = useWorkspace();
  const [place] = usePlace();
  const [file, files] = [useFile(fileId), useFiles()];
  const first = files.find(({ kind }) => kind === 'bpmn') ?? files[0];
  if (file) return <FileView file={file} mode={place.mode} />;
  if (fileId !== undefined || !first) return <NoFile isMissing={fileId !== undefined} />;
  return <Navigate to="/modeller/$project/$file" params={{ project, file: first.id }} search={place} replace />;
}

function OpenProject(): ReactNode {
  const { file: fileId } = useParams({ strict: false });
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  const [hasList, toggleList] = useFileListToggle(fileId);
  useKeepingUp();
  useFlushBeforeLeaving();
  return (
    <div className={classes.page}>
      <Toolbar fileId={fileId} hasList={hasList} toggleList={toggleList} slotRef={setSlot} />
      <Notices />
      <div className={classes.body}>
        <FileList isShown={hasList} />
        <div className={classes.editor}>
          <ToolbarSlot value={slot}>
            <Content fileId={fileId} />
          </ToolbarSlot>
        </div>
      </div>
      <Dialogs fileId={fileId} />
    </div>
  );
}

export function ProjectPage(): ReactNode {
  const { project } = useParams({ from: '/modeller/$project' });
  return (
    <Loaded query={useOpenWorkspace(project)}>
      {(workspace) => (
        <WorkspaceContext key={workspace.id} value={workspace}>
          <OpenProject />
        </WorkspaceContext>
      )}
    </Loaded>
  );
}
