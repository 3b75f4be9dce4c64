import { useDebouncedCallback } from '@mantine/hooks';
import type { Draft, TaskDetail } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { queryClient } from '../../../shared/api/query-client.ts';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { api } from '../api.ts';

const PAUSE_MS = 600;
const RETRY_MS = 3000;

export type Entered = Pick<Draft, 'variables' | 'revision'>;

export interface DraftKeeper {
  /** What had been entered when the task was opened. */
  initial: Entered | undefined;
  status: 'none' | 'saving' | 'saved' | 'onlyHere';
  keep: (entered: Entered) => void;
  forget: () => void;
}

/** A draft goes to the browser's storage at once, and stays there until the server has it. */
export function useDraft(task: TaskDetail): DraftKeeper {
  const [unsent, store, clear] = useStoredDraft<Entered | undefined>(`task:${task.key}`, undefined);
  const savedKey = ['inbox', 'draft', task.key];
  const [initial] = useState(() => {
    // The task may have been read while this page's last save of it was on its way.
    const saved = queryClient.getQueryData<Draft>(savedKey);
    return unsent ?? (saved && saved.savedAt > (task.draft?.savedAt ?? '') ? saved : (task.draft ?? undefined));
  });
  const latest = useRef(unsent);

  const save = useMutation({
    scope: { id: savedKey.join(':') },
    mutationFn: async () => {
      const sent = latest.current;
      if (!sent) return;
      const { savedAt } = await api('saveDraft', { id: task.key, body: sent });
      queryClient.setQueryData<Draft>(savedKey, { ...sent, savedAt });
      if (latest.current === sent) forget();
    },
    retry: (_, error) => isProblem(error) && error.isPassing,
    retryDelay: RETRY_MS,
  });
  const saveSoon = useDebouncedCallback(() => save.mutate(), { delay: PAUSE_MS, flushOnUnmount: true });
  function forget(): void {
    latest.current = undefined;
    clear();
  }

  const isOver = task.ending !== null;
  const settle = useEffectEvent(() => {
    if (isOver) forget();
    else if (latest.current) saveSoon();
  });
  useEffect(() => settle(), [isOver]);

  const keep = (entered: Entered): void => {
    latest.current = entered;
    store(entered);
    saveSoon();
  };
  if (unsent) return { initial, status: save.failureCount > 0 ? 'onlyHere' : 'saving', keep, forget };
  return { initial, status: initial || save.isSuccess ? 'saved' : 'none', keep, forget };
}
