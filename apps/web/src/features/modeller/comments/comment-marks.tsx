import { MessageSquare } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../shared/i18n/format.ts';
import { nameOf } from '../diagram/model/names.ts';
import { Overlay } from '../diagram/overlay.tsx';
import { useModeler } from '../diagram/use-modeler.ts';
import { usePlace } from '../workspace/context.ts';
import classes from './comments.module.css';
import { t } from './messages.ts';
import { useOpenThreads } from './use-threads.ts';

/** A mark on each element that has an open thread. It leads to the thread. */
export function CommentMarks(): ReactNode {
  const { modeler, fileId } = useModeler();
  const [, setPlace] = usePlace();
  const counts = new Map<string, number>();
  for (const { elementId, comments } of useOpenThreads(fileId)) {
    if (elementId !== null) counts.set(elementId, (counts.get(elementId) ?? 0) + comments.length);
  }
  return [...counts].map(([elementId, count]) => {
    const element = modeler.get('elementRegistry').get(elementId);
    const label = element && t('mark', { count, name: nameOf(element.businessObject) });
    return (
      <Overlay key={elementId} modeler={modeler} elementId={elementId} corner="top-left">
        <button
          type="button"
          className={classes.mark}
          aria-label={label}
          title={label}
          onClick={() => setPlace({ element: elementId, panel: 'comments' })}
        >
          <MessageSquare size={11} aria-hidden />
          {formatNumber(count)}
        </button>
      </Overlay>
    );
  });
}
