import { MAX_TASK_PRIORITY, parseTaskDate, splitList, TimeError, type Dynamic, type UserTask } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import { Evaluator, isStorable, MAX_NAME_LENGTH } from '../run/expressions.ts';
import { ownerOf } from '../run/incidents.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import type { TaskFacts } from '../state/waits.ts';
import { hasCandidates, isExcluded, type Audience } from './rights.ts';

const MAX_CANDIDATES = 200;

/** An id may be a number in the data. */
function toName(value: Json): string | undefined {
  const text = typeof value === 'number' ? String(value) : value;
  return typeof text === 'string' && isStorable(text, MAX_NAME_LENGTH) ? text.trim().toLowerCase() : undefined;
}

function toNames(value: Json): string[] | undefined {
  const entries = typeof value === 'string' ? splitList(value) : value;
  if (!Array.isArray(entries) || entries.length > MAX_CANDIDATES) return undefined;
  const names = entries.map(toName);
  return names.every((name) => name !== undefined) ? [...new Set(names)].filter((name) => name !== '') : undefined;
}

export const isPriority = (value: Json): value is number =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_TASK_PRIORITY;

/** The group that gets a task which no one else could do. */
export const groupsOfLastResort = (run: Run, step: Activation): string[] => [ownerOf(run, step).owner.toLowerCase()];

export function audienceOf(run: Run, step: Activation, { id, assignment }: UserTask, excluded: string[]): Audience {
  const evaluator = new Evaluator(run, step);
  const list = (source: Dynamic | undefined, what: string): string[] =>
    evaluator.optional(
      source,
      `the candidate ${what} of "${id}"`,
      `a list of up to ${MAX_CANDIDATES} names`,
      toNames,
    ) ?? [];
  const assignee = evaluator.optional(assignment.assignee, `the assignee of "${id}"`, 'a username', toName);
  const [candidateUsers, candidateGroups] = [
    list(assignment.candidateUsers, 'users'),
    list(assignment.candidateGroups, 'groups'),
  ];
  const audience: Audience = {
    ...(assignee && !isExcluded({ excluded }, assignee) && { assignee }),
    ...(candidateUsers.length > 0 && { candidateUsers }),
    ...(candidateGroups.length > 0 && { candidateGroups }),
    ...(excluded.length > 0 && { excluded }),
  };
  const isForSomeone = audience.assignee !== undefined || hasCandidates(audience);
  return isForSomeone ? audience : { ...audience, candidateGroups: groupsOfLastResort(run, step) };
}

export type TaskSchedule = Pick<TaskFacts, 'priority' | 'dueAt' | 'followUpAt'>;

export function scheduleOf(run: Run, step: Activation, node: UserTask): TaskSchedule {
  const evaluator = new Evaluator(run, step);
  const date = (source: Dynamic | undefined, what: string): number | undefined =>
    evaluator.optional(source, `the ${what} of "${node.id}"`, 'a date and time, or a duration,', (value) => {
      try {
        return typeof value === 'string' ? parseTaskDate(value, run.now) : undefined;
      } catch (error) {
        if (error instanceof TimeError) return undefined;
        throw error;
      }
    });
  const [dueAt, followUpAt] = [date(node.dueDate, 'due date'), date(node.followUpDate, 'follow-up date')];
  const wanted = `a whole number from 0 to ${MAX_TASK_PRIORITY}`;
  const priority =
    typeof node.priority === 'number'
      ? node.priority
      : evaluator.optional(node.priority, `the priority of "${node.id}"`, wanted, (value) =>
          isPriority(value) ? value : undefined,
        );
  return {
    ...(priority !== undefined && { priority }),
    ...(dueAt !== undefined && { dueAt }),
    ...(followUpAt !== undefined && { followUpAt }),
  };
}
