import { ActionIcon, Menu, Text } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { Ellipsis } from 'lucide-react';
import { Fragment, useRef, useState, type ReactNode } from 'react';
import { useCommands, type Action } from '../../../../shared/keyboard/registry.ts';
import { FormDialog } from '../../../../shared/ui/dialog.tsx';
import { toast } from '../../../../shared/ui/toast.tsx';
import { exportZip } from '../../transfer/export.ts';
import { Importer, type ImporterHandle } from '../../transfer/importer.tsx';
import { useWorkspace } from '../context.ts';
import { download } from '../download.ts';
import { stemOf, type NamedContent, type WorkspaceFile } from '../files.ts';
import { t } from '../messages.ts';
import { NameDialog } from '../name-dialog.tsx';

type Question = 'renameFile' | 'deleteFile' | 'renameProject';

function Asking({
  question,
  file,
  close,
}: {
  question: Question;
  file: WorkspaceFile | undefined;
  close: () => void;
}): ReactNode {
  const workspace = useWorkspace();
  if (question === 'renameProject') {
    const rename = (name: string): Promise<void> =>
      workspace.change((api, id) => api('renameProject', { id, body: { name } }));
    return (
      <NameDialog
        title={t(question)}
        action={t('rename')}
        initial={workspace.standing.get().name}
        submit={rename}
        close={close}
      />
    );
  }
  if (!file) return null;
  if (question === 'renameFile') {
    const rename = async (stem: string): Promise<void> =>
      (await import('../rename-file.ts')).renameFile(workspace, file, stem);
    return (
      <NameDialog
        title={t(question)}
        action={t('rename')}
        hint={t('renameFileHint')}
        initial={stemOf(file.name)}
        submit={rename}
        close={close}
      />
    );
  }
  const remove = async (): Promise<void> => {
    await workspace.change((api, id) => api('deleteProjectFile', { id, body: { id: file.id } }));
    close();
    await workspace.open(undefined);
  };
  return (
    <FormDialog
      title={t('deleteFileTitle', { name: file.name })}
      action={t('delete')}
      isDangerous
      submit={remove}
      close={close}
    >
      <Text size="sm">{t('deleteFileHint')}</Text>
    </FormDialog>
  );
}

/** What is done seldom, to the open file or to the project. */
export function ProjectMenu({ file }: { file: WorkspaceFile | undefined }): ReactNode {
  const workspace = useWorkspace();
  const navigate = useNavigate();
  const importer = useRef<ImporterHandle>(null);
  const [question, setQuestion] = useState<Question>();

  const exportFile = async (): Promise<void> => {
    const typed = (await workspace.flush()).find(({ id }) => id === file?.id);
    if (typed) download(typed.name, typed.content);
  };
  const exportProject = async (): Promise<void> => exportZip(workspace.standing.get().name, await workspace.flush());
  const moveToBin = async (): Promise<void> => {
    await workspace.change((api, id) => api('deleteProject', { id }));
    toast.info(t('projectDeleted', { name: workspace.standing.get().name }));
    await navigate({ to: '/modeller' });
  };
  const add = async (files: NamedContent[], { replace }: { replace: boolean }): Promise<void> => {
    const added = await workspace.add(files, replace);
    await workspace.open((added.find(({ kind }) => kind === 'bpmn') ?? added[0])?.id);
  };

  const asking = (which: Question): Action => ({ label: t(which), run: () => setQuestion(which) });
  const doing = (label: string, work: () => Promise<void>): Action => ({
    label,
    run: () => void work().catch(toast.failed),
  });
  const sections: Action[][] = [
    file?.kind === 'bpmn' ? [doing(t('start'), () => workspace.open(file.id, { dialog: 'start' }))] : [],
    file ? [asking('renameFile'), doing(t('exportFile'), exportFile), asking('deleteFile')] : [],
    [
      { label: t('import'), run: () => importer.current?.pick() },
      doing(t('exportProject'), exportProject),
      asking('renameProject'),
      doing(t('deleteProject'), moveToBin),
    ],
  ].filter((section) => section.length > 0);
  useCommands(sections.flat().map((action) => ({ ...action, group: t('group') })));

  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={t('more')} title={t('more')}>
            <Ellipsis size={16} aria-hidden />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {sections.map((section, index) => (
            <Fragment key={index}>
              {index > 0 && <Menu.Divider />}
              {section.map(({ label, run }) => (
                <Menu.Item key={label} onClick={run}>
                  {label}
                </Menu.Item>
              ))}
            </Fragment>
          ))}
        </Menu.Dropdown>
      </Menu>
      <Importer ref={importer} present={workspace.flush} add={add} />
      {question && <Asking question={question} file={file} close={() => setQuestion(undefined)} />}
    </>
  );
}
