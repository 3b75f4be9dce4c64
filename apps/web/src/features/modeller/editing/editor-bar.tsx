import { ActionIcon, Tooltip } from '@mantine/core';
import { Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore, type Store } from '../../../shared/store.ts';
import { ToolbarItems, type WorkspaceFile } from '../workspace/index.ts';
import classes from './editing.module.css';
import { t } from './messages.ts';
import { UsedBy } from './used-by.tsx';

export interface CommandStack {
  canUndo(): boolean;
  canRedo(): boolean;
  undo(): void;
  redo(): void;
}

export interface Undoable {
  /** A new object after each command. It is absent where nothing can be edited. */
  readonly history: Store<{ stack: CommandStack } | undefined>;
  commit(): void;
}

function History({ editor }: { editor: Undoable }): ReactNode {
  const stack = useStore(editor.history)?.stack;
  const steps = [
    { step: 'undo', Icon: Undo2, isPossible: stack?.canUndo() },
    { step: 'redo', Icon: Redo2, isPossible: stack?.canRedo() },
  ] as const;
  return steps.map(({ step, Icon, isPossible }) => (
    <Tooltip key={step} label={t(step)}>
      <ActionIcon
        variant="subtle"
        color="gray"
        aria-label={t(step)}
        disabled={!isPossible}
        bg={isPossible ? undefined : 'none'}
        onClick={() => {
          editor.commit();
          stack?.[step]();
        }}
      >
        <Icon size={15} aria-hidden />
      </ActionIcon>
    </Tooltip>
  ));
}

interface Props {
  file: WorkspaceFile;
  editor: Undoable | undefined;
  /** What chooses the view. */
  children: ReactNode;
}

export const EditorBar = ({ file, editor, children }: Props): ReactNode => (
  <div className={classes.bar}>
    <div>{children}</div>
    <UsedBy file={file} />
    <ToolbarItems>{editor && <History editor={editor} />}</ToolbarItems>
  </div>
);
