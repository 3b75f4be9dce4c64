import { Button } from '@mantine/core';
import { ArrowUpRight, Plus } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { toast } from '../../../shared/ui/toast.tsx';
import { newFile, useWorkspace, type NewFile } from '../workspace/index.ts';
import { isFormula } from './formulas.ts';
import { t } from './messages.ts';
import { usePanel } from './panel-context.ts';
import classes from './properties.module.css';
import type { FileLink } from './settings/items.ts';

const KINDS = {
  form: { kind: 'form', names: 'forms' },
  decision: { kind: 'dmn', names: 'decisions' },
  process: { kind: 'bpmn', names: 'processes' },
} as const;

/** A form that cannot be read is not carried over. It stays in the diagram. */
function withForm(file: NewFile, embedded: string): NewFile {
  try {
    const form = {
      ...(JSON.parse(file.content) as object),
      ...(JSON.parse(embedded) as object),
      id: file.definitionId,
    };
    return { ...file, content: `${JSON.stringify(form, null, 2)}\n` };
  } catch {
    return file;
  }
}

/** Goes to the form, decision or process that a step uses, or makes it first. */
export function FileLinkView({ link }: { link: FileLink }): ReactNode {
  const { shown, edits, known } = usePanel();
  const workspace = useWorkspace();
  const [isBusy, setBusy] = useState(false);
  const current = useRef<FileLink>(undefined);
  useEffect(() => {
    current.current = link;
    return () => (current.current = undefined);
  });

  const { to, embedded } = link;
  const { kind, names } = KINDS[to];
  const id = link.id.trim();
  const named = known[names].find((each) => each.id === id);
  if (isFormula(id)) return null;

  const create = async (): Promise<void> => {
    const { name, id: ownId = '', $parent } = shown.businessObject;
    // A start event seldom has a name, and its form is that of the process.
    const title = id || name || (shown.type === 'bpmn:StartEvent' && $parent?.name) || ownId;
    const blank = newFile(
      kind,
      title,
      workspace.files.get(),
      known[names].map((each) => each.id),
    );
    const { name: fileName, content, definitionId } = embedded ? withForm(blank, embedded) : blank;
    const file = await workspace.create(fileName, content);
    const stillShown = current.current;
    if (!stillShown) return toast.failed(t('notLinked', { name: file.name }));
    edits.run(shown, (editor) => stillShown.connect(editor, definitionId));
    await workspace.open(file.id);
  };

  const { fileId } = named ?? {};
  if (fileId) {
    return (
      <div className={classes.link}>
        <Button
          size="compact-xs"
          variant="default"
          leftSection={<ArrowUpRight size={12} />}
          onClick={() => void workspace.open(fileId, to === 'form' ? {} : { element: id })}
        >
          {t('open', { to })}
        </Button>
      </div>
    );
  }
  if (named) return <p className={classes.dimmed}>{t('onServer')}</p>;
  return (
    <div className={classes.link}>
      <Button
        size="compact-xs"
        variant="default"
        leftSection={<Plus size={12} />}
        loading={isBusy}
        onClick={() => {
          setBusy(true);
          create()
            .catch(toast.failed)
            .finally(() => setBusy(false));
        }}
      >
        {embedded ? t('extract') : t('create', { to })}
      </Button>
      {id !== '' && <span className={classes.dimmed}>{t('nowhere')}</span>}
    </div>
  );
}
