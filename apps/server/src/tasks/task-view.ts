import type { Task } from '@millrace/api';
import type { InstanceState, TaskWait } from '@millrace/engine';
import { NORMAL_PRIORITY } from '../inbox/task-rows.ts';
import { waitView } from '../instances/wait-view.ts';
import { toRfc3339 } from '../time/clock.ts';

const timeOrNull = (time: number | undefined): string | null => (time === undefined ? null : toRfc3339(time));

/** Its variables depend on who asks. */
export const taskView = (executionId: string, state: InstanceState, task: TaskWait): Omit<Task, 'variables'> => ({
  ...waitView(executionId, state, task),
  name: task.name,
  revision: task.revision,
  title: task.title ?? null,
  assignee: task.assignee ?? null,
  candidateUsers: task.candidateUsers ?? [],
  candidateGroups: task.candidateGroups ?? [],
  priority: task.priority ?? NORMAL_PRIORITY,
  dueAt: timeOrNull(task.dueAt),
  followUpAt: timeOrNull(task.followUpAt),
  headers: task.headers ?? {},
});
