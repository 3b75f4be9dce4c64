import type { ReactNode } from 'react';
import { useWorkspace } from '../context.ts';
import type { FileKind } from '../files.ts';
import { useKnownNames } from '../known-names.ts';
import { t } from '../messages.ts';
import { NameDialog } from '../name-dialog.tsx';
import { newFile } from '../templates.ts';

export function NewFileDialog({ kind, close }: { kind: FileKind; close: () => void }): ReactNode {
  const workspace = useWorkspace();
  const { processes, decisions, forms } = useKnownNames();
  const submit = async (title: string): Promise<void> => {
    // With the id of something deployed, deploying this would replace that.
    const taken = { bpmn: processes, dmn: decisions, form: forms, scenario: [] }[kind].map(({ id }) => id);
    const { name, content } = newFile(kind, title, await workspace.flush(), taken);
    await workspace.open((await workspace.create(name, content)).id);
  };
  return <NameDialog title={t('newOfKind', { kind })} action={t('create')} submit={submit} close={close} />;
}
