import type { CommentThread } from '@millrace/api';
import type { ReactNode } from 'react';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { nameOf } from '../diagram/model/names.ts';
import { useModeler } from '../diagram/use-modeler.ts';
import { useWorkspace } from '../workspace/context.ts';
import classes from './comments.module.css';
import { Composer } from './composer.tsx';
import { t } from './messages.ts';
import { Thread } from './thread.tsx';
import { api, useThreads } from './use-threads.ts';

/** The threads of the open diagram, those about the selected element first. */
export function CommentsPanel(): ReactNode {
  const workspace = useWorkspace();
  const { modeler, fileId, element, select } = useModeler();
  const selectedId = element.parent ? element.id : undefined;

  const start = async (text: string): Promise<unknown> => {
    modeler.get('eventBus').fire('editor.settleIds');
    // Others must have the element before they read about it. A file that cannot be saved says so itself.
    await workspace.save().catch(() => undefined);
    return api('startProjectThread', { id: workspace.id, body: { fileId, elementId: selectedId, text } });
  };
  const show = (thread: CommentThread): ReactNode => {
    const { elementId } = thread;
    const about = elementId === null ? undefined : modeler.get('elementRegistry').get(elementId);
    const name = about
      ? nameOf(about.businessObject)
      : elementId === null
        ? t('wholeDiagramTitle')
        : t('gone', { id: elementId });
    return (
      <Thread
        key={thread.id}
        thread={thread}
        name={name}
        isSelected={elementId === selectedId}
        show={about && (() => select(about.id))}
      />
    );
  };
  const list = (threads: CommentThread[]): ReactNode => {
    const rank = ({ elementId }: CommentThread): number => Number(elementId !== selectedId);
    const open = threads.filter(({ resolved }) => !resolved).sort((one, other) => rank(one) - rank(other));
    const closed = threads.filter(({ resolved }) => resolved);
    return (
      <>
        {open.length === 0 ? (
          <Empty compact title={t('none')} hint={selectedId ? undefined : t('noneHint')} />
        ) : (
          open.map(show)
        )}
        {closed.length > 0 && (
          <details>
            <summary>{t('showResolved', { count: closed.length })}</summary>
            {closed.map(show)}
          </details>
        )}
      </>
    );
  };
  return (
    <div className={classes.panel}>
      <Composer
        key={selectedId}
        subject={`${fileId}:${selectedId ?? ''}`}
        label={t('commentOn', { name: selectedId ? nameOf(element.businessObject) : t('wholeDiagram') })}
        post={start}
      />
      <Loaded query={useThreads(fileId)} compact>
        {list}
      </Loaded>
    </div>
  );
}
