import { Button } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isProblem, messageOf, noAnswer } from '../../../../shared/api/problem.ts';
import { useSession } from '../../../../shared/session/session.ts';
import { useStore } from '../../../../shared/store.ts';
import { toast } from '../../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { useWorkspace } from '../context.ts';
import { t } from '../messages.ts';
import type { Conflict } from '../workspace.ts';
import { ConflictDialog } from './conflict-dialog.tsx';
import classes from './page.module.css';

function Notice({ text, action, run }: { text: string; action: string; run: () => void }): ReactNode {
  return (
    <div className={classes.notice} role="alert">
      <TriangleAlert size={15} aria-hidden />
      <span>{text}</span>
      <Button size="compact-xs" variant="default" onClick={run}>
        {action}
      </Button>
    </div>
  );
}

function ConflictNotice({ conflict }: { conflict: Conflict }): ReactNode {
  const { username } = useSession();
  const { flush } = useWorkspace();
  const [isChoosing, setChoosing] = useState(false);
  const by = conflict.theirs?.updatedBy;
  const message = !by ? 'conflictDeleted' : by.id === username ? 'conflictWithMe' : 'conflict';
  return (
    <>
      <Notice
        text={t(message, { name: conflict.mine.name, who: by?.name })}
        action={t('choose')}
        run={() => void flush().then(() => setChoosing(true))}
      />
      {isChoosing && <ConflictDialog {...conflict} close={() => setChoosing(false)} />}
    </>
  );
}

/** Whatever keeps typed work from being saved. */
export function Notices(): ReactNode {
  const workspace = useWorkspace();
  const { isDeleted, failure, areDraftsKept, conflicts } = useStore(workspace.standing);
  const recover = (): Promise<void> => api('recoverProject', { id: workspace.id }).then(workspace.pull);
  const reason = messageOf(isProblem(failure) ? failure : noAnswer());
  return (
    <>
      {isDeleted && <Notice text={t('inBin')} action={t('recover')} run={() => void recover().catch(toast.failed)} />}
      {!isDeleted && failure !== undefined && (
        <Notice
          text={`${t('failure', { reason })} ${t(areDraftsKept ? 'keptHere' : 'notKeptHere')}`}
          action={t('retry')}
          run={() => void workspace.save().catch(toast.failed)}
        />
      )}
      {conflicts.map((conflict) => (
        <ConflictNotice key={conflict.mine.id} conflict={conflict} />
      ))}
    </>
  );
}
