import type { TaskDetail, Variables } from '@millrace/api';
import { overlaid } from '@millrace/forms';
import { useMutation } from '@tanstack/react-query';
import { useRef, useState, type RefObject } from 'react';
import { messageOf } from '../../../shared/api/problem.ts';
import { attach } from '../../../shared/case/index.ts';
import type { FormHandle } from '../../../shared/forms/form-view.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { refreshAll } from '../cache.ts';
import type { Onward } from '../item/layout.tsx';
import { useFinish, useIsShown } from '../item/use-finish.ts';
import { t } from '../messages.ts';
import { titleOf } from '../words.ts';
import { hasFields } from '../../../shared/forms/schema.ts';
import type { Work } from './use-work.ts';

type Answer = TaskDetail['answers'][number];

interface Decision {
  answer: Answer | undefined;
  revision: number;
  variables: Variables;
  files: File[];
}

export interface Completion {
  complete: (answer: Answer | undefined) => void;
  isPending: boolean;
  /** The one that is being sent. */
  answer: Answer | undefined;
  /** What was thrown, or a sentence. */
  error: unknown;
}

export function useCompletion(
  task: TaskDetail,
  work: Work,
  form: RefObject<FormHandle | null>,
  onward: Onward,
): Completion {
  const finish = useFinish(task.key, onward);
  const isShown = useIsShown();
  const attached = useRef(new WeakSet<File>());
  const [isIncomplete, setIncomplete] = useState(false);
  const title = titleOf(task);

  const send = useMutation({
    mutationFn: async ({ revision, variables, files }: Decision) => {
      for (const file of files.filter((each) => !attached.current.has(each))) {
        await attach(task.key, file, true);
        attached.current.add(file);
      }
      await api('completeTask', { id: task.key, body: { revision, variables } });
    },
    onSuccess: (_, { answer }) => {
      work.draft.forget();
      toast.done(answer ? t('answered', { answer: answer.label, title }) : t('completed', { title }));
      finish();
    },
    onError: (error) => {
      if (!isShown()) toast.failed(t('notCompleted', { title, reason: messageOf(error) }));
      void refreshAll();
    },
  });

  const complete = (answer: Answer | undefined): void => {
    if (work.isStale || send.isPending || send.isSuccess) return;
    const entered = hasFields(work.seen.form) ? form.current?.submit() : { variables: {}, files: [] };
    setIncomplete(!entered);
    if (!entered) return;
    const variables = overlaid(entered.variables, answer?.variables ?? {});
    send.mutate({ answer, revision: work.seen.revision, variables, files: entered.files });
  };
  const isCurrent = send.variables?.revision === work.seen.revision;
  return {
    complete,
    isPending: send.isPending || send.isSuccess,
    answer: send.variables?.answer,
    error: isIncomplete ? t('formIncomplete') : isCurrent ? send.error : null,
  };
}
