import type { TaskDetail, Variables } from '@millrace/api';
import { useRef, useState } from 'react';
import { askingOf, type Asking } from './answer-field.ts';
import { changesSince } from './changes.ts';
import { pathsIn, withoutPaths, type Difference } from './edits.ts';
import { useDraft, type DraftKeeper } from './use-draft.ts';

interface Seen extends Asking {
  task: TaskDetail;
  /** Older than the task's own, if a draft was written before it changed. */
  revision: number;
  /** The edits that the form starts with. */
  draft: Variables | undefined;
  /** The changes that were last acknowledged. */
  changes: Difference[];
  count: number;
}

/** What someone has seen of a task and entered into it. Only `acknowledge` moves it on to a newer revision. */
export interface Work {
  seen: Seen;
  isStale: boolean;
  unseen: Difference[];
  draft: DraftKeeper;
  enter: (edits: Variables) => void;
  acknowledge: () => void;
}

export function useWork(task: TaskDetail): Work {
  const draft = useDraft(task);
  const edits = useRef(draft.initial?.variables ?? {});
  const [seen, setSeen] = useState<Seen>(() => ({
    task,
    revision: draft.initial?.revision ?? task.revision,
    ...askingOf(task),
    draft: draft.initial?.variables,
    changes: [],
    count: 0,
  }));
  const unseen = task.ending ? [] : changesSince(task, seen.task, seen.revision);

  const enter = (variables: Variables): void => {
    edits.current = variables;
    draft.keep({ variables, revision: seen.revision });
  };

  const acknowledge = (): void => {
    // An answer that was picked before the change is not an answer to the task as it is now.
    const answered = task.answers.flatMap(({ variables }) => pathsIn(variables));
    edits.current = withoutPaths(edits.current, [...unseen.map(({ path }) => path), ...answered]);
    if (draft.status !== 'none') draft.keep({ variables: edits.current, revision: task.revision });
    setSeen({
      task,
      revision: task.revision,
      ...askingOf(task),
      draft: edits.current,
      changes: unseen,
      count: seen.count + 1,
    });
  };

  return {
    seen,
    isStale: !task.ending && (task.revision !== seen.revision || unseen.length > 0),
    unseen,
    draft,
    enter,
    acknowledge,
  };
}
