import { SegmentedControl } from '@mantine/core';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { useShortcuts } from '../../../shared/keyboard/registry.ts';
import { EditorBar } from '../editing/editor-bar.tsx';
import { ProblemStrip } from '../editing/problem-strip.tsx';
import { useSession } from '../editing/use-session.ts';
import { WithSource, type EditorProps } from '../editing/with-source.tsx';
import { useFileProblems } from '../problems/index.ts';
import { usePlace, useWorkspace, type WorkspaceFile } from '../workspace/index.ts';
import { Designer } from './designer.ts';
import { t } from './messages.ts';
import { Preview } from './preview.tsx';
import { DesignerStyles } from './styles.tsx';

const KEYS = { moveUp: 'alt+ArrowUp', moveDown: 'alt+ArrowDown', remove: 'Delete' } as const;

function Design({ file, toSource }: EditorProps): ReactNode {
  const { flush } = useWorkspace();
  const { ref, editor, failure } = useSession(Designer, file.id);
  const [{ panel, field }, setPlace] = usePlace();
  const isPreview = panel === 'preview';
  const problems = useFileProblems(file.id);

  const fail = useEffectEvent(toSource);
  useEffect(() => {
    if (failure) fail(failure);
  }, [failure]);
  // A problem that was clicked in another file's list names its code.
  const showAskedFor = useEffectEvent(() => {
    const problem = problems.find(({ code }) => code === field);
    if (problem) editor?.show(problem);
  });
  useEffect(() => showAskedFor(), [editor, field]);
  useShortcuts(
    (['moveUp', 'moveDown', 'remove'] as const).map((name) => {
      return { label: t(name), keys: KEYS[name], group: t('keys'), isLocal: true, run: () => {} };
    }),
  );

  return (
    <>
      <DesignerStyles />
      <EditorBar file={file} editor={editor}>
        <SegmentedControl
          size="xs"
          aria-label={t('view')}
          value={isPreview ? 'preview' : 'design'}
          data={[
            { value: 'design', label: t('design') },
            { value: 'preview', label: t('preview') },
          ]}
          onChange={(view) => void flush().then(() => setPlace({ panel: view === 'preview' ? view : undefined }))}
        />
      </EditorBar>
      <section ref={ref} className="form-design" aria-label={t('editor')} aria-busy={!editor} hidden={isPreview} />
      {isPreview && <Preview file={file} />}
      <ProblemStrip
        fileId={file.id}
        onOpen={(problem) => {
          setPlace({ panel: undefined });
          editor?.show(problem);
        }}
      />
    </>
  );
}

export const FormEditor = ({ file }: { file: WorkspaceFile }): ReactNode => <WithSource file={file} editor={Design} />;
