import { Equal } from 'lucide-react';
import { lazy, useId, useMemo, useState, type ReactNode } from 'react';
import { Boundary } from '../../../shared/ui/boundary.tsx';
import { Empty, Loading } from '../../../shared/ui/states.tsx';
import { KindIcon } from '../workspace/kind-icon.tsx';
import { ChangeList, FoldedList, type Selection } from './change-list.tsx';
import type { Change, ComparedFile, FileChanges } from './changes.ts';
import { compareFiles } from './compare-files.ts';
import classes from './comparison.module.css';
import { t } from './messages.ts';

export type { ComparedFile } from './changes.ts';

const Diagrams = lazy(async () => ({ default: (await import('./diagrams.tsx')).Diagrams }));

const fileOf = ({ before, after }: FileChanges): ComparedFile => (after ?? before) as ComparedFile;
const isDiagram = (file: FileChanges): boolean => fileOf(file).kind === 'bpmn';

function notesOn({ kind, before, after, changes, layout, unreadable }: FileChanges): string[] {
  const isSameText = before?.content === after?.content;
  return [
    before && after && before.name !== after.name && t('renamed', { name: before.name }),
    unreadable && t('unreadable', { reason: unreadable }),
    kind === 'changed' && !isSameText && changes.length === 0 && t(layout.length > 0 ? 'onlyLayout' : 'onlyFormatting'),
  ].filter((note) => typeof note === 'string');
}

function FileSection({
  file,
  onShow,
  ...selection
}: Selection & { file: FileChanges; onShow?: () => void }): ReactNode {
  const { kind, changes, layout } = file;
  const { name, kind: fileKind } = fileOf(file);
  const id = useId();
  return (
    <div role="group" aria-labelledby={id} className={classes.file}>
      <div className={classes.fileHead}>
        <KindIcon kind={fileKind} />
        {onShow ? (
          <button id={id} type="button" title={t('showDiagram', { name })} onClick={onShow}>
            {name}
          </button>
        ) : (
          <strong id={id}>{name}</strong>
        )}
        <span className={classes.type}>{t('fileKind', { kind, count: changes.length })}</span>
      </div>
      {notesOn(file).map((note) => (
        <p key={note} className={classes.note}>
          {note}
        </p>
      ))}
      {kind === 'changed' ? (
        <ChangeList changes={changes} {...selection} />
      ) : (
        <FoldedList label={t('contents', { count: changes.length })} changes={changes} {...selection} />
      )}
      <FoldedList label={t('layoutChanges', { count: layout.length })} changes={layout} {...selection} />
    </div>
  );
}

interface ComparisonProps {
  before: readonly ComparedFile[];
  after: readonly ComparedFile[];
  beforeLabel?: string;
  afterLabel?: string;
}

/** What differs between two sets of files, as a list and on the diagrams. It fills a flex column. */
export function Comparison({ before, after, beforeLabel, afterLabel }: ComparisonProps): ReactNode {
  const files = useMemo(() => compareFiles(before, after), [before, after]);
  const [picked, setPicked] = useState<{ name: string; change?: Change }>();
  if (files.length === 0) return <Empty icon={Equal} title={t('same')} hint={t('sameHint')} />;

  const diagrams = files.filter(isDiagram);
  const shown =
    diagrams.find((file) => fileOf(file).name === picked?.name) ??
    diagrams.find(({ changes }) => changes.length > 0) ??
    diagrams[0];
  const selected = shown && [...shown.changes, ...shown.layout].find((change) => change === picked?.change);
  const pick = (file: FileChanges, change?: Change): void => setPicked({ name: fileOf(file).name, change });

  return (
    <div className={classes.frame}>
      <div className={classes.comparison} data-diagrams={shown ? '' : undefined}>
        <section className={classes.files} aria-label={t('changes')} tabIndex={0}>
          {files.map((file) => (
            <FileSection
              key={`${file.kind} ${fileOf(file).name}`}
              file={file}
              selected={selected}
              onSelect={isDiagram(file) ? (change) => pick(file, change) : undefined}
              onShow={isDiagram(file) && diagrams.length > 1 ? () => pick(file) : undefined}
            />
          ))}
        </section>
        {shown && (
          <div className={classes.diagrams}>
            <Boundary key={fileOf(shown).name} placeholder={<Loading />}>
              <Diagrams
                file={shown}
                labels={{ before: beforeLabel ?? t('before'), after: afterLabel ?? t('after') }}
                selected={selected}
                onSelect={(change) => pick(shown, change)}
              />
            </Boundary>
          </div>
        )}
      </div>
    </div>
  );
}
