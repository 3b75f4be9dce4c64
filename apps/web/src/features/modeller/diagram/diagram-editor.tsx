import { Button, VisuallyHidden } from '@mantine/core';
import type { Problem } from '@millrace/xml';
import { FileWarning } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import { toast } from '../../../shared/ui/toast.tsx';
import { Empty } from '../../../shared/ui/states.tsx';
import { CommentMarks } from '../comments/comment-marks.tsx';
import { useFileProblems } from '../problems/index.ts';
import { ProblemMarkers } from '../problems/markers.tsx';
import { ToolbarItems, useFlush, useWorkspace, type WorkspaceFile } from '../workspace/index.ts';
import { CalledProcesses } from './called-processes.tsx';
import classes from './diagram.module.css';
import { EditorTools, ExportMenu } from './editor-tools.tsx';
import { Editor } from './editor.ts';
import { exportDiagram } from './export.ts';
import { describe } from './labels/index.ts';
import { t } from './messages.ts';
import { LossNote, ReadingNotes } from './notes.tsx';
import { SidePanel } from './side-panel.tsx';
import { reasonOf, type Shown } from './stage.ts';
import { useEditing } from './use-editing.ts';
import { EditingContext } from './use-modeler.ts';
import { useStage } from './use-stage.ts';
import { DiagramViewer } from './viewer/diagram-viewer.tsx';

interface SurroundingsProps {
  editor: Editor;
  file: WorkspaceFile;
  shown: Shown;
  isReadOnly: boolean;
}

/** Everything around the canvas, once a diagram is on it. */
function Surroundings({ editor, file, shown, isReadOnly }: SurroundingsProps): ReactNode {
  const problems = useFileProblems(file.id);
  const editing = useEditing(editor, file.id, problems);
  const { select, selection, element } = editing;
  const openProblem = useCallback((problem: Problem) => select(problem.elementId, problem.code, problem), [select]);
  const commands = editor.modeler.get('commandStack');
  const name = describe(element.businessObject);
  return (
    <EditingContext value={editing}>
      <div className={classes.over} data-read-only={isReadOnly || undefined}>
        {isReadOnly ? (
          <DiagramViewer xml={file.content} selected={selection[0]?.id} onSelect={select} />
        ) : (
          <EditorTools editor={editor} shown={shown} canUndo={commands.canUndo()} canRedo={commands.canRedo()} />
        )}
        <VisuallyHidden aria-live="polite">{t('selected', { count: selection.length, name })}</VisuallyHidden>
      </div>
      <SidePanel file={file} isReadOnly={isReadOnly} onProblem={openProblem} onLeaveTab={editing.forgetWanted} />
      <ProblemMarkers key={shown.sheet.diagram.id} stage={editor} problems={problems} onOpen={openProblem} />
      <CommentMarks />
      <CalledProcesses />
      <ToolbarItems>
        <ExportMenu editor={editor} fileId={file.id} />
      </ToolbarItems>
    </EditingContext>
  );
}

function Unreadable({ file, error }: { file: WorkspaceFile; error: unknown }): ReactNode {
  const action = (
    <Button variant="default" size="xs" onClick={() => void exportDiagram(file, 'bpmn').catch(toast.failed)}>
      {t('download')}
    </Button>
  );
  return <Empty role="alert" icon={FileWarning} title={t('unreadable')} hint={reasonOf(error)} action={action} />;
}

export function DiagramEditor({ file }: { file: WorkspaceFile }): ReactNode {
  const workspace = useWorkspace();
  const { id } = file;
  const create = useCallback(
    (container: HTMLElement) =>
      new Editor(container, {
        fileId: id,
        onWritten: (xml, epoch) => workspace.edit(id, xml, epoch),
        isMentioned: (text) => workspace.files.get().some((other) => other.id !== id && other.content.includes(text)),
      }),
    [workspace, id],
  );
  const { ref, stage: editor, shown, error } = useStage(create);
  const [accepted, setAccepted] = useState<object>();
  const isReadOnly = shown !== undefined && shown.file.losses.length > 0 && accepted !== shown.file;

  useEffect(() => {
    // Straight from the store: a rendering may come after the editor has written again.
    const follow = (): void => {
      const now = workspace.file(id);
      if (now) editor?.follow(now);
    };
    follow();
    return workspace.files.subscribe(follow);
  }, [workspace, id, editor]);
  useFlush(() => editor?.flush());

  return (
    <div className={classes.editor}>
      <div className={classes.notes}>
        {shown && isReadOnly && <LossNote losses={shown.file.losses} onAccept={() => setAccepted(shown.file)} />}
        {shown && <ReadingNotes shown={shown} />}
      </div>
      <div className={classes.canvas} data-hidden={isReadOnly || error !== undefined || undefined}>
        <div ref={ref} className="millrace-canvas" aria-busy={!shown && error === undefined} />
      </div>
      {error !== undefined && (
        <div className={classes.failure}>
          <Unreadable file={file} error={error} />
        </div>
      )}
      {editor && shown && <Surroundings editor={editor} file={file} shown={shown} isReadOnly={isReadOnly} />}
    </div>
  );
}
