import { conflict, type ApiError } from '../http/api-error.ts';
import { completionOf, type EndedTask } from '../inbox/task-records.ts';

export function taskGone(task: EndedTask): ApiError {
  const completion = completionOf(task);
  const how = completion
    ? `it was completed${completion.by ? ` by ${completion.by.name}` : ''}`
    : 'its step was interrupted, or its workflow has ended';
  return conflict(
    'TASK_GONE',
    `This task of workflow "${task.workflow_id}" is no longer open: ${how}. The history shows what happened.`,
  );
}
