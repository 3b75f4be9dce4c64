import { Button } from '@mantine/core';
import type { Problem } from '@millrace/xml';
import { TriangleAlert } from 'lucide-react';
import { useRef, useState, type ComponentType, type ReactNode } from 'react';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { useWorkspace, type WorkspaceFile } from '../workspace/index.ts';
import classes from './editing.module.css';
import { t } from './messages.ts';
import { ProblemStrip } from './problem-strip.tsx';

export function Notice({ children, action }: { children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <div className={classes.notice} role="note">
      <TriangleAlert size={15} aria-hidden />
      <div>{children}</div>
      {action}
    </div>
  );
}

function Source({ file, reason, onLeave }: { file: WorkspaceFile; reason?: string; onLeave: () => void }): ReactNode {
  const { edit } = useWorkspace();
  const area = useRef<HTMLTextAreaElement>(null);
  const showLine = ({ line = 1 }: Problem): void => {
    const offset = area.current?.value.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, 0) ?? 0;
    area.current?.setSelectionRange(offset, offset);
    area.current?.focus();
  };
  const leave = (
    <Button variant="default" size="xs" onClick={onLeave}>
      {t('toEditor')}
    </Button>
  );
  return (
    <>
      <Notice action={leave}>{reason ? t('cannotOpen', { reason }) : t('sourceHint')}</Notice>
      <textarea
        ref={area}
        className={classes.source}
        aria-label={t('source', { name: file.name })}
        spellCheck={false}
        value={file.content}
        onChange={({ currentTarget }) => edit(file.id, currentTarget.value)}
      />
      <ProblemStrip fileId={file.id} onOpen={showLine} />
    </>
  );
}

export interface EditorProps {
  file: WorkspaceFile;
  /** Shows the file as text, with the reason if the editor has failed. */
  toSource: (reason?: string) => void;
}

/** A file that its editor cannot show can still be mended, as text. */
export function WithSource({
  file,
  editor: Editor,
}: {
  file: WorkspaceFile;
  editor: ComponentType<EditorProps>;
}): ReactNode {
  const [source, setSource] = useState<{ reason?: string }>();
  useCommands([{ label: t('asText'), enabled: !source, run: () => setSource({}) }]);
  if (source) return <Source file={file} reason={source.reason} onLeave={() => setSource(undefined)} />;
  return <Editor file={file} toSource={(reason) => setSource({ reason })} />;
}
