import type { JsonObject } from '@millrace/feel';
import type { Event, EventOf, TaskEvent } from '../events.ts';
import type { InstanceState } from '../state/instance.ts';
import { partNames, readPart } from '../state/parts.ts';
import { getOwn } from '../state/records.ts';
import type { TaskWait } from '../state/waits.ts';
import { notePerformer } from './performers.ts';
import { addWait, dropWait, factsOf, getWait } from './waits.ts';

export const isTaskEvent = (event: Event): event is TaskEvent => event.type.startsWith('Task');

/** What the event leaves out, the task no longer has. */
function replace<Key extends keyof TaskWait>(task: TaskWait, event: Partial<Pick<TaskWait, Key>>, keys: Key[]): void {
  for (const key of keys) {
    if (event[key] === undefined) delete task[key];
    else Object.assign(task, { [key]: event[key] });
  }
}

function create(state: InstanceState, { evidence, ...event }: EventOf<'TaskCreated'>): void {
  addWait(state, { kind: 'task', since: state.clock, ...factsOf(event) });
  if (evidence) state.parts[partNames.evidence(event.serial)] = evidence;
}

function revise(state: InstanceState, task: TaskWait, { revision, changes }: EventOf<'TaskRevised'>): void {
  task.revision = revision;
  if (changes.length === 0) return;
  const part = partNames.evidence(task.serial);
  const changed = Object.fromEntries(changes.map(({ name, after }) => [name, after]));
  state.parts[part] = { ...(readPart(state, part) as JsonObject), ...changed };
}

/** Evidence that is new starts as null, so that the revision which follows shows it as a change. */
function move(state: InstanceState, task: TaskWait, event: EventOf<'TaskMoved'>): void {
  const part = partNames.evidence(task.serial);
  const known = task.approval && (readPart(state, part) as JsonObject);
  const paths = event.approval?.evidence;
  if (known ?? paths)
    state.parts[part] = paths && Object.fromEntries(paths.map((path) => [path, getOwn(known, path) ?? null]));
  replace(task, event, ['name', 'headers', 'form', 'approval']);
}

function end(state: InstanceState, { serial, approval }: TaskWait): void {
  if (approval) state.parts[partNames.evidence(serial)] = undefined;
  dropWait(state, serial);
}

export function evolveTasks(state: InstanceState, event: TaskEvent): void {
  if (event.type === 'TaskCreated') return create(state, event);
  const task = getWait(state, 'task', event.serial);
  switch (event.type) {
    case 'TaskAssigned':
      return replace(task, event, ['assignee', 'delegatedBy']);
    case 'TaskScheduled':
      return replace(task, event, ['priority', 'dueAt', 'followUpAt']);
    case 'TaskMoved':
      return move(state, task, event);
    case 'TaskRelabeled':
      return replace(task, event, ['title', 'columns']);
    case 'TaskRestricted':
      task.excluded = event.excluded;
      if (event.candidateGroups) task.candidateGroups = event.candidateGroups;
      return;
    case 'TaskRevised':
      return revise(state, task, event);
    case 'TaskFellDue':
      return;
    case 'TaskCompleted':
      // A delegate's substitute acts for the delegate too, though the event names only the delegator.
      if (event.by) notePerformer(state, task, event.by, task.delegatedBy && [task.delegatedBy.id, task.assignee]);
      return end(state, task);
    case 'TaskCanceled':
      return end(state, task);
    default:
      throw new Error(`Unknown event ${JSON.stringify(event satisfies never)}: a newer Millrace wrote this history`);
  }
}
