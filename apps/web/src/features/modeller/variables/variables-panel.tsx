import { Button, Checkbox, TextInput, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { ChevronRight, Search, TriangleAlert, Variable as VariableIcon } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { Empty } from '../../../shared/ui/states.tsx';
import { useModeler } from '../diagram/use-modeler.ts';
import { SampleButton } from '../feel/sample-dialog.tsx';
import { usePlace, useWorkspace } from '../workspace/index.ts';
import type { Variable } from './analysis/analysis.ts';
import { groupBy } from './analysis/group-by.ts';
import type { Knowledge } from './analysis/knowledge.ts';
import { idOf, type Listed, listVariables } from './listing.ts';
import { t } from './messages.ts';
import type { Rename } from './rename/plan.ts';
import { RenameDialog } from './rename/rename-dialog.tsx';
import { useKnowledge, useStep } from './use-knowledge.ts';
import { VariableDetails } from './variable-details.tsx';
import classes from './variables.module.css';
import { nameOfStep } from './wording.ts';

interface RowProps extends Listed {
  knowledge: Knowledge;
  isOpen: boolean;
  onToggle: () => void;
  onRename: () => void;
}

function Row({ knowledge, variable, uses, isSuspect, isOpen, onToggle, onRename }: RowProps): ReactNode {
  const { fileId } = useModeler();
  const owner = variable.owner === '' ? undefined : knowledge.analysis.stepIn(fileId, variable.owner);
  const writes = uses.filter(({ mention }) => mention.access === 'write').length;
  return (
    <li className={classes.row} data-open={isOpen || undefined}>
      <UnstyledButton className={classes.summary} aria-expanded={isOpen} onClick={onToggle}>
        <ChevronRight size={14} aria-hidden />
        <span>
          <code>{variable.name}</code> {owner && <small>{t('localTo', { name: nameOfStep(owner) })}</small>}
        </span>{' '}
        {isSuspect ? (
          <small data-suspect>
            <TriangleAlert size={12} aria-hidden /> {t('neverWritten')}
          </small>
        ) : (
          <small>{t('counts', { writes, reads: uses.length - writes })}</small>
        )}
      </UnstyledButton>
      {isOpen && <VariableDetails knowledge={knowledge} variable={variable} onRename={onRename} />}
    </li>
  );
}

interface Done {
  rename: Rename;
  canUndo: boolean;
  undone: () => void;
}

/** Stays until the diagram changes again, after which its Undo would take back something else. */
function Renamed({ rename, canUndo, undone, close }: Done & { close: () => void }): ReactNode {
  const { modeler } = useModeler();
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => {
    modeler.on('commandStack.changed', close);
    return () => modeler.off('commandStack.changed', close);
  }, [modeler, close]);
  // The button that opened the dialog went with the old name.
  useEffect(() => notice.current?.focus(), []);
  const undo = (): void => {
    modeler.get('commandStack').undo();
    undone();
  };
  return (
    <div ref={notice} className={classes.done} tabIndex={-1}>
      <span>{t('renamed', { from: rename.from, to: rename.to })}</span>
      {canUndo && (
        <Button variant="default" size="compact-xs" onClick={undo}>
          {t('undoRename')}
        </Button>
      )}
    </div>
  );
}

export function VariablesPanel(): ReactNode {
  const [{ fileId, element, selection }, { flush }, knowledge] = [useModeler(), useWorkspace(), useKnowledge()];
  const [{ variable: openId }, setPlace] = usePlace();
  const [search, setSearch] = useState('');
  const [isOnlySelected, setOnlySelected] = useState(false);
  const [renaming, setRenaming] = useState<Variable>();
  const [done, setDone] = useState<Done>();
  const finder = useRef<HTMLInputElement>(null);
  const { analysis } = knowledge;
  const all = useMemo(() => listVariables(knowledge, fileId), [knowledge, fileId]);
  const processId = useStep(knowledge, element.id)?.processId;

  const isSelected = ({ uses }: Listed): boolean => uses.some(({ step }) => selection.some(({ id }) => id === step.id));
  const shown = all
    .filter(({ variable }) => variable.name.toLowerCase().includes(search.trim().toLowerCase()))
    .filter((listed) => !isOnlySelected || selection.length === 0 || isSelected(listed));
  const hasSeveral = analysis.steps.filter((step) => step.fileId === fileId && !step.parent).length > 1;
  const unreadable = analysis.unreadableFiles.map(({ name }) => t('quoted', { name }));

  const onRenamed = (variable: Variable, rename: Rename, canUndo: boolean): void => {
    const undone = (): void => {
      void flush();
      setPlace({ variable: idOf(variable) });
      finder.current?.focus();
    };
    setSearch('');
    setDone({ rename, canUndo, undone });
    setPlace({ variable: idOf({ ...variable, name: rename.to }) });
  };

  return (
    <div className={classes.panel}>
      <VisuallyHidden component="h2">{t('title')}</VisuallyHidden>
      <div className={classes.tools}>
        <TextInput
          ref={finder}
          size="xs"
          type="search"
          aria-label={t('find')}
          placeholder={t('find')}
          leftSection={<Search size={13} aria-hidden />}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
        {processId !== undefined && <SampleButton processId={processId} variant="default" size="xs" />}
        <Checkbox
          size="xs"
          label={t('onlySelected')}
          checked={isOnlySelected}
          onChange={(event) => setOnlySelected(event.currentTarget.checked)}
        />
      </div>
      {done && <Renamed {...done} close={() => setDone(undefined)} />}
      {unreadable.length > 0 && (
        <p className={classes.remark}>{t('unreadableFiles', { names: formatList(unreadable) })}</p>
      )}
      {all.length === 0 && <Empty icon={VariableIcon} title={t('none')} hint={t('noneHint')} />}
      {all.length > 0 && shown.length === 0 && <p className={classes.remark}>{t('noMatch')}</p>}
      {[...groupBy(shown, ({ variable }) => variable.processId)].map(([id, listed]) => (
        <div key={id}>
          {hasSeveral && <h3 className={classes.process}>{analysis.stepIn(fileId, id)?.name ?? id}</h3>}
          <ul className={classes.plain} aria-label={t('title')}>
            {listed.map((each) => (
              <Row
                key={each.id}
                {...each}
                knowledge={knowledge}
                isOpen={each.id === openId}
                onToggle={() => setPlace({ variable: each.id === openId ? undefined : each.id })}
                onRename={() => void flush().then(() => setRenaming(each.variable))}
              />
            ))}
          </ul>
        </div>
      ))}
      {renaming && (
        <RenameDialog
          knowledge={knowledge}
          variable={analysis.variables.get(renaming.key) ?? renaming}
          onRenamed={(rename, canUndo) => onRenamed(renaming, rename, canUndo)}
          close={() => setRenaming(undefined)}
        />
      )}
    </div>
  );
}
