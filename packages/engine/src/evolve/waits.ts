import type { EventOf, JobEvent, WaitEvent } from '../events.ts';
import { activationOf, findWait, type InstanceState } from '../state/instance.ts';
import { must, remove } from '../state/records.ts';
import type { JobStatus, Wait, WaitOf } from '../state/waits.ts';

function add(state: InstanceState, wait: Wait): void {
  state.waits[wait.serial] = wait;
  state.serials = wait.serial;
  activationOf(state, wait.activation).waits.push(wait.serial);
}

function drop(state: InstanceState, serial: number): void {
  remove(activationOf(state, state.waits[serial]?.activation).waits, serial);
  delete state.waits[serial];
}

const get = <Kind extends Wait['kind']>(state: InstanceState, kind: Kind, serial: number): WaitOf<Kind> =>
  must(findWait(state, kind, serial), `such ${kind}`);

function factsOf<Opened extends { type: string }>({ type: _type, ...facts }: Opened): Omit<Opened, 'type'> {
  return facts;
}

function endAttempt(state: InstanceState, event: EventOf<'JobFailed' | 'JobThrew'>, status: JobStatus): void {
  const job = get(state, 'job', event.serial);
  job.status = status;
  // A late answer belongs to an attempt that was counted when its lease ran out.
  if (event.attempt < job.attempt) return;
  job.attempt++;
  job.failures++;
}

function fireTimer(state: InstanceState, { serial, nextDueAt, cycle }: EventOf<'TimerFired'>): void {
  if (nextDueAt === undefined) drop(state, serial);
  else Object.assign(get(state, 'timer', serial), { dueAt: nextDueAt, cycle });
}

export function evolveWaits(state: InstanceState, event: JobEvent | WaitEvent): void {
  const since = state.clock;
  switch (event.type) {
    case 'JobCreated':
      return add(state, { kind: 'job', since, status: 'ready', attempt: 1, failures: 0, ...factsOf(event) });
    case 'TaskCreated':
      return add(state, { kind: 'task', since, ...factsOf(event) });
    case 'TimerArmed':
      return add(state, { kind: 'timer', since, ...factsOf(event) });
    case 'SubscriptionOpened':
      return add(state, { kind: 'subscription', since, ...factsOf(event) });
    case 'ConditionWatched':
      return add(state, { kind: 'condition', since, holds: false, ...factsOf(event) });
    case 'IncidentRaised':
      return add(state, { kind: 'incident', since, ...factsOf(event) });
    case 'ChildStarted': {
      const { serial, activation, elementId, workflowId } = event;
      return add(state, { kind: 'child', since, serial, activation, elementId, workflowId });
    }
    case 'CallersAsked': {
      const { serial, activation, elementId, thrown, from } = event;
      return add(state, { kind: 'question', since, serial, activation, elementId, thrown, from });
    }
    case 'JobFailed':
      return endAttempt(state, event, event.next);
    case 'JobThrew':
      return event.caught ? drop(state, event.serial) : endAttempt(state, event, 'held');
    case 'JobOffered':
      Object.assign(get(state, 'job', event.serial), { status: 'ready' }, event.freshBudget && { failures: 0 });
      return;
    case 'TimerFired':
      return fireTimer(state, event);
    case 'MessageReceived':
    case 'SignalReceived':
      if (!get(state, 'subscription', event.serial).repeats) drop(state, event.serial);
      return;
    case 'ConditionChanged':
      if (event.final) drop(state, event.serial);
      else get(state, 'condition', event.serial).holds = event.holds;
      return;
    case 'JobCompleted':
    case 'JobCanceled':
    case 'TaskCompleted':
    case 'TaskCanceled':
    case 'TimerCanceled':
    case 'SubscriptionClosed':
    case 'ConditionDropped':
    case 'ChildEnded':
    case 'ChildCanceled':
    case 'CallersAnswered':
    case 'QuestionDropped':
    case 'IncidentResolved':
    case 'IncidentClosed':
      return drop(state, event.serial);
    default:
      throw new Error(`Unknown event ${JSON.stringify(event satisfies never)}: a newer Millrace wrote this history`);
  }
}
