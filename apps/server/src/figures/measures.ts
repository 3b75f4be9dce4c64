import { activeElements, outcomeOf, type Event, type InstanceState, type JobWait } from '@millrace/engine';
import { minuteOf } from './periods.ts';
import { isSuperseded, targetTimeOf } from './target.ts';

// What is counted. The write path adds these up as it goes, and `verify` adds them up again from the histories.

/** These are counted over time, for a process as a whole. */
export const HAPPENINGS = [
  'started',
  'completed',
  'compensated',
  'failed',
  'metTarget',
  'missedTarget',
  'incidents',
  'jobWait',
  'attemptsCompleted',
  'attemptsFailed',
] as const;

/** These are counted over time, for each element. */
export const PASSAGES = ['visits', 'stay'] as const;

/**
 * These count instances as they are now. `due` is by the minute in which their target runs out, `activeAt` and
 * `parkedAt` are by element, and `queuedIn` is by `queueName`.
 */
export type Level = 'running' | 'parked' | 'inDoubt' | 'due' | 'activeAt' | 'parkedAt' | 'queuedIn';

/** `changes` moves with every commit, so that `verify` can tell which tallies stood still while it read. */
export type Measure = (typeof HAPPENINGS)[number] | (typeof PASSAGES)[number] | Level | 'changes';

export interface Amount {
  count: number;
  /** Of durations in milliseconds, or of the effects in doubt. */
  total: number;
  longest: number;
}

export interface Entry extends Amount {
  definition: string;
  measure: Measure;
  subject: string;
  minute: number;
}

/** A name may hold any character, so the queue's length tells where it ends. */
const queueName = (taskQueue: string, jobType: string): string => `${taskQueue.length} ${taskQueue}${jobType}`;

export function splitQueueName(name: string): { taskQueue: string; jobType: string } {
  const from = name.indexOf(' ') + 1;
  const until = from + Number.parseInt(name);
  return { taskQueue: name.slice(from, until), jobType: name.slice(until) };
}

export const entryOf = (state: InstanceState, measure: Measure, at = 0, subject = ''): Entry => ({
  definition: state.identity.definition.key,
  measure,
  subject,
  minute: minuteOf(at),
  count: 1,
  total: 0,
  longest: 0,
});

function timed(entry: Entry, ms: number): Entry {
  entry.total = entry.longest = Math.max(0, Math.round(ms));
  return entry;
}

/** Most instances wait for one thing, which needs no set to be counted once. */
const eachOnce = (names: string[]): Iterable<string> => (names.length > 1 ? new Set(names) : names);

function addWaiting(entries: Entry[], state: InstanceState): void {
  const parkedAt: string[] = [];
  const jobTypes: string[] = [];
  for (const wait of Object.values(state.waits)) {
    if (wait.kind === 'incident') parkedAt.push(wait.elementId);
    else if (wait.kind === 'job' && wait.status === 'ready') jobTypes.push(wait.jobType);
  }
  if (parkedAt.length > 0) entries.push(entryOf(state, 'parked'));
  for (const id of eachOnce(parkedAt)) entries.push(entryOf(state, 'parkedAt', 0, id));
  for (const id of eachOnce(activeElements(state))) entries.push(entryOf(state, 'activeAt', 0, id));
  for (const type of eachOnce(jobTypes))
    entries.push(entryOf(state, 'queuedIn', 0, queueName(state.identity.taskQueue, type)));
}

/**
 * What an instance in this state adds to the tallies. A change takes back what its former state added, so whatever
 * becomes of an instance, a migration included, it is counted once.
 */
export function standingOf(state: InstanceState): Entry[] {
  const entries = [entryOf(state, 'started', state.startedAt)];
  addWaiting(entries, state);
  const targetTime = targetTimeOf(state);
  if (state.ledger?.doubtful) entries.push({ ...entryOf(state, 'inDoubt'), total: state.ledger.doubtful });
  if (state.status === 'running') {
    entries.push(entryOf(state, 'running'));
    if (targetTime !== null) entries.push(entryOf(state, 'due', targetTime));
  } else if (!isSuperseded(state)) {
    const outcome = outcomeOf(state);
    entries.push(entryOf(state, outcome ?? 'failed', state.clock));
    if (targetTime === null) return entries;
    entries.push(entryOf(state, outcome && state.clock <= targetTime ? 'metTarget' : 'missedTarget', state.clock));
  }
  return entries;
}

/** Adds what an event counts for. `state` is as it was before the event. */
export function countEvent(into: Entry[], state: InstanceState, event: Event, at: number): void {
  switch (event.type) {
    case 'ElementEntered':
    case 'FlowTaken':
      return void into.push(entryOf(state, 'visits', at, event.elementId));
    case 'ElementCompleted':
    case 'ElementTerminated': {
      const since = state.activations[event.activation]?.since;
      if (since !== undefined) into.push(timed(entryOf(state, 'stay', at, event.elementId), at - since));
      return;
    }
    case 'IncidentRaised':
      return void into.push(entryOf(state, 'incidents', at));
    case 'JobCompleted':
    case 'JobThrew':
    case 'JobFailed': {
      const job = state.waits[event.serial] as JobWait | undefined;
      // A late answer belongs to an attempt that was counted when its lease ran out.
      if (!job || event.attempt < job.attempt) return;
      into.push(entryOf(state, event.type === 'JobFailed' ? 'attemptsFailed' : 'attemptsCompleted', at));
      // A lease from before a reset ended a wait of the old run's.
      const isInherited = state.reset !== undefined && event.leasedAt < job.since;
      if (event.attempt === 1 && !isInherited)
        into.push(timed(entryOf(state, 'jobWait', at), event.leasedAt - job.since));
      return;
    }
    default:
      return;
  }
}
