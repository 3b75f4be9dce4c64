import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { fileDefining, useWorkspace } from '../workspace/index.ts';
import classes from './diagram.module.css';
import { t } from './messages.ts';
import { extensionOf } from './model/elements.ts';
import { Overlay } from './overlay.tsx';
import { useModeler } from './use-modeler.ts';

/** On each call activity whose process is in the project, a way into that process. */
export function CalledProcesses(): ReactNode {
  const { modeler, fileId, select } = useModeler();
  const { files, open } = useWorkspace();
  // Finding a process reads each file that has changed. The open one changes all the time, and is at hand.
  const others = files.get().filter(({ id }) => id !== fileId);
  const isHere = (id: string): boolean =>
    modeler
      .getDefinitions()
      .get<{ id?: string }[]>('rootElements')
      .some((root) => root.id === id);

  return modeler
    .get('elementRegistry')
    .filter(({ type }) => type === 'bpmn:CallActivity')
    .map(({ id, businessObject }) => {
      const called = extensionOf(businessObject, 'zeebe:CalledElement')?.processId ?? businessObject.calledElement;
      if (typeof called !== 'string') return null;
      const file = isHere(called) ? undefined : fileDefining(others, 'process', called);
      if (!file && !isHere(called)) return null;
      const label = t('openCalled', { name: file?.name ?? called });
      return (
        <Overlay key={id} modeler={modeler} elementId={id} corner="bottom-right">
          <button
            type="button"
            className={classes.drill}
            aria-label={label}
            title={label}
            onClick={() => (file ? void open(file.id, { element: called }) : select(called))}
          >
            <ArrowUpRight size={14} strokeWidth={2.5} aria-hidden />
          </button>
        </Overlay>
      );
    });
}
