import { FACTS_NAME, MAX_TASK_PRIORITY } from '@millrace/bpmn';
import { amendGrant, grant } from '../approvals/granting.ts';
import type { EventOf } from '../events.ts';
import { abridge } from '../run/incidents.ts';
import { advance } from '../run/lifecycle.ts';
import { about, type Run } from '../run/run.ts';
import { disarm, LAST_TIME } from '../run/timers.ts';
import { acceptResult } from '../run/variables.ts';
import type { Actor, Who } from '../state/people.ts';
import type { TaskWait } from '../state/waits.ts';
import { isPriority } from '../tasks/assignment.ts';
import { armDates } from '../tasks/dates.ts';
import { evidenceOf } from '../tasks/evidence.ts';
import { restrictOpenTasks } from '../tasks/four-eyes.ts';
import { mayReceive, partsIn, personOf, rightsOn } from '../tasks/rights.ts';
import { Rejected, requireWait } from './rejection.ts';
import { permit, unfitRecipient } from './task-refusals.ts';
import type { CommandOf } from './types.ts';

const MAX_NOTE_LENGTH = 2000;

type Assignment = Pick<EventOf<'TaskAssigned'>, 'how' | 'by' | 'assignee' | 'delegatedBy' | 'note'>;

function assign(run: Run, task: TaskWait, { note, ...assignment }: Assignment): void {
  run.emit({
    type: 'TaskAssigned',
    ...about(task),
    ...assignment,
    ...(note && { note: abridge(note, MAX_NOTE_LENGTH) }),
  });
}

/** A substitute claims it for the one who is away, so it is theirs again when they are back. */
export function claimTask(run: Run, { serial, actor }: CommandOf<'ClaimTask'>): void {
  const task = requireWait(run.state, 'task', serial);
  if (partsIn(task, actor).holder) return;
  const by = permit(task, actor, 'claim');
  assign(run, task, { how: 'claimed', by, assignee: (by.for ?? by).id });
}

/** A delegated task goes back to its delegator. Releasing one that no one holds changes nothing. */
export function releaseTask(run: Run, { serial, actor }: CommandOf<'ReleaseTask'>): void {
  const task = requireWait(run.state, 'task', serial);
  if (task.assignee === undefined && rightsOn(task, actor).see) return;
  const by = permit(task, actor, 'release');
  assign(run, task, { how: 'released', by, ...(task.delegatedBy && { assignee: task.delegatedBy.id }) });
}

export function reassignTask(run: Run, { serial, actor, to, note }: CommandOf<'ReassignTask'>): void {
  const task = requireWait(run.state, 'task', serial);
  const by = permit(task, actor, 'reassign');
  if (!mayReceive(task, to, actor.supervises ? 'delegate' : 'reassign')) throw unfitRecipient(task, to);
  assign(run, task, { how: 'reassigned', by, assignee: to.id, note });
}

export function delegateTask(run: Run, { serial, actor, to, note }: CommandOf<'DelegateTask'>): void {
  const task = requireWait(run.state, 'task', serial);
  const by = permit(task, actor, 'delegate');
  const delegatedBy = personOf(by.for ?? by);
  if (!mayReceive(task, to, 'delegate')) throw unfitRecipient(task, to);
  if (to.id === delegatedBy.id) {
    throw new Rejected(
      'invalid',
      'INVALID_RECIPIENT',
      `${to.name} already answers for this task. Choose someone else.`,
    );
  }
  assign(run, task, { how: 'delegated', by, assignee: to.id, delegatedBy, note });
}

const isTime = (time: number | null | undefined): boolean =>
  time == null || (Number.isInteger(time) && time >= 0 && time <= LAST_TIME);

export function scheduleTask(run: Run, command: CommandOf<'ScheduleTask'>): void {
  const task = requireWait(run.state, 'task', command.serial);
  const by = permit(task, command.actor, 'schedule');
  if (!isPriority(command.priority ?? 0) || !isTime(command.dueAt) || !isTime(command.followUpAt)) {
    const message = `Give a priority from 0 to ${MAX_TASK_PRIORITY}, and dates from 1970 to 9999.`;
    throw new Rejected('invalid', 'INVALID_SCHEDULE', message);
  }
  const before = { ...task };
  const { priority = task.priority, dueAt = task.dueAt, followUpAt = task.followUpAt } = command;
  if (
    priority === task.priority &&
    (dueAt ?? undefined) === task.dueAt &&
    (followUpAt ?? undefined) === task.followUpAt
  )
    return;
  run.emit({
    type: 'TaskScheduled',
    ...about(task),
    by,
    ...(priority !== undefined && { priority }),
    ...(dueAt != null && { dueAt }),
    ...(followUpAt != null && { followUpAt }),
  });
  armDates(run, task, before);
}

function checkRevision(task: TaskWait, revision: number | undefined, actor: Actor | undefined): void {
  if (revision === undefined && task.approval && actor && !actor.isProgram) {
    const message = 'An approval is decided on one revision of its evidence. Send the `revision` that you have read.';
    throw new Rejected('invalid', 'REVISION_REQUIRED', message);
  }
  if (revision !== undefined && revision !== task.revision) {
    const message = `The task is at revision ${task.revision}, not ${revision}. Read it again before you decide.`;
    throw new Rejected('conflict', 'STALE_REVISION', message);
  }
}

/** What follows once the history says that someone did a step. */
export function afterPerformed(run: Run, elementId: string, by: Who): void {
  restrictOpenTasks(run, elementId, by);
  if (run.changed !== 'all') run.changed.add(FACTS_NAME);
}

export function completeTask(run: Run, { serial, actor, revision, variables }: CommandOf<'CompleteTask'>): void {
  const task = requireWait(run.state, 'task', serial);
  const by = actor && permit(task, actor, 'complete');
  checkRevision(task, revision, actor);
  const activation = run.activation(task.activation);
  const evidence = task.approval && evidenceOf(run.state, task);
  disarm(run, task);
  run.emit({
    type: 'TaskCompleted',
    ...about(task),
    ...(by && { by }),
    revision: task.revision,
    variables,
    ...(evidence && { evidence }),
  });
  if (by) afterPerformed(run, task.elementId, by);
  grant(run, task);
  acceptResult(run, activation, variables);
  advance(run, activation, { stage: 'output' });
  amendGrant(run, task);
}
