import type { XmlElement } from '@millrace/xml';
import type { UserTask } from '../../model/nodes.ts';
import { MAX_TASK_PRIORITY, type Assignment } from '../../model/people.ts';
import type { Dynamic } from '../../model/values.ts';
import { parseTaskDate } from '../../time/task-date.ts';
import { TimeError } from '../../time/time-error.ts';
import { readDynamic, readDynamicCount } from '../expressions.ts';
import { readApproval } from '../extensions/approval.ts';
import { readFormChoice } from '../extensions/form.ts';
import { readHeaders } from '../extensions/headers.ts';
import { readLabel } from '../extensions/label.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { reportInvalid } from '../values.ts';
import { readActivity } from './activity.ts';
import type { Scope } from './node.ts';

function readAssignment(source: Source): Assignment {
  const at = source.extension(ZEEBE, 'assignmentDefinition');
  if (!at) return {};
  const assignee = readDynamic(source, at, 'assignee');
  if (typeof assignee === 'string' && assignee.includes(',')) {
    reportInvalid(source, at, 'assignee', 'one username, or list several as candidateUsers');
  }
  return {
    assignee,
    candidateUsers: readDynamic(source, at, 'candidateUsers'),
    candidateGroups: readDynamic(source, at, 'candidateGroups'),
  };
}

function readDate(source: Source, at: XmlElement, attribute: string): Dynamic | undefined {
  const value = readDynamic(source, at, attribute);
  try {
    if (typeof value === 'string') parseTaskDate(value, 0);
  } catch (error) {
    if (!(error instanceof TimeError)) throw error;
    reportInvalid(
      source,
      at,
      attribute,
      'a time such as 2030-01-31T09:00:00Z, a duration such as P3D, or an expression',
    );
  }
  return value;
}

function readTaskPriority(source: Source): UserTask['priority'] {
  const at = source.extension(ZEEBE, 'priorityDefinition');
  const priority = at && readDynamicCount(source, at, 'priority', 0);
  if (at && typeof priority === 'number' && priority > MAX_TASK_PRIORITY) {
    reportInvalid(source, at, 'priority', `a whole number from 0 to ${MAX_TASK_PRIORITY}`);
  }
  return priority;
}

export function readUserTask(source: Source, scope: Scope): UserTask {
  const headers = readHeaders(source, source.extension(ZEEBE, 'taskHeaders'));
  const schedule = source.extension(ZEEBE, 'taskSchedule');
  return {
    kind: 'userTask',
    ...readActivity(source, scope),
    headers,
    assignment: readAssignment(source),
    dueDate: schedule && readDate(source, schedule, 'dueDate'),
    followUpDate: schedule && readDate(source, schedule, 'followUpDate'),
    priority: readTaskPriority(source),
    ...readFormChoice(source),
    approval: readApproval(source),
    label: readLabel(source),
  };
}
