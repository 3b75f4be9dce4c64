import type { CompleteTaskRequest, InboxItem, TaskDetail } from '@millrace/api';
import { isProblem } from '../../../shared/api/problem.ts';
import { api } from '../api.ts';
import { t } from '../messages.ts';
import { obstacleTo } from '../task/standing.ts';

/** A task as it is shown before it is decided, and either what will be sent for it or why nothing will. */
export interface Previewed {
  item: InboxItem;
  task?: TaskDetail;
  request?: CompleteTaskRequest & { key: string };
  obstacle?: string;
}

function previewOf(task: TaskDetail, label: string): Previewed {
  const answer = task.answers.find((each) => each.label === label);
  const obstacle = obstacleTo(task);
  if (obstacle || !answer) return { item: task, task, obstacle: obstacle ?? t('answerGone') };
  return { item: task, task, request: { key: task.key, revision: task.revision, variables: answer.variables } };
}

/** A row does not show the evidence, so each task is read. The decision is bound to the revision that is read here. */
export async function preview(item: InboxItem, label: string, signal: AbortSignal): Promise<Previewed> {
  try {
    return previewOf(await api('getTask', { id: item.key, signal }), label);
  } catch (error) {
    if (isProblem(error) && error.status === 404) return { item, obstacle: t('noLongerYours') };
    throw error;
  }
}
