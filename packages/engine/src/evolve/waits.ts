import type { EventOf, WaitEvent } from '../events.ts';
import { activationOf, findWait, type InstanceState } from '../state/instance.ts';
import { partNames } from '../state/parts.ts';
import { must, remove } from '../state/records.ts';
import type { Wait, WaitOf } from '../state/waits.ts';
import { notePerformer } from './performers.ts';

export function addWait(state: InstanceState, wait: Wait): void {
  state.waits[wait.serial] = wait;
  state.serials = wait.serial;
  activationOf(state, wait.activation).waits.push(wait.serial);
}

export function dropWait(state: InstanceState, serial: number): void {
  remove(activationOf(state, state.waits[serial]?.activation).waits, serial);
  delete state.waits[serial];
}

export const getWait = <Kind extends Wait['kind']>(state: InstanceState, kind: Kind, serial: number): WaitOf<Kind> =>
  must(findWait(state, kind, serial), `such ${kind}`);

export function factsOf<Opened extends { type: string }>({ type: _type, ...facts }: Opened): Omit<Opened, 'type'> {
  return facts;
}

function fireTimer(state: InstanceState, { serial, nextDueAt, cycle }: EventOf<'TimerFired'>): void {
  if (nextDueAt === undefined) dropWait(state, serial);
  else Object.assign(getWait(state, 'timer', serial), { dueAt: nextDueAt, cycle });
}

function takeKept(state: InstanceState, kept: number): void {
  state.inbox = state.inbox?.filter(({ id }) => id !== kept) ?? [];
  state.parts[partNames.message(kept)] = undefined;
}

function endChild(state: InstanceState, { serial, elementId, undone, hasEffects }: EventOf<'ChildEnded'>): void {
  const call = activationOf(state, getWait(state, 'child', serial).activation);
  if (undone) call.undoneCalls = (call.undoneCalls ?? 0) + 1;
  if (hasEffects && !state.callsWithEffects?.includes(elementId)) (state.callsWithEffects ??= []).push(elementId);
  dropWait(state, serial);
}

export function evolveWaits(state: InstanceState, event: WaitEvent): void {
  const since = state.clock;
  switch (event.type) {
    case 'TimerArmed':
      return addWait(state, { kind: 'timer', since, ...factsOf(event) });
    case 'SubscriptionOpened':
      return addWait(state, { kind: 'subscription', since, ...factsOf(event) });
    case 'ConditionWatched':
      return addWait(state, { kind: 'condition', since, holds: false, ...factsOf(event) });
    case 'IncidentRaised':
      return addWait(state, { kind: 'incident', since, ...factsOf(event) });
    case 'ChildStarted': {
      const { serial, activation, elementId, workflowId } = event;
      return addWait(state, { kind: 'child', since, serial, activation, elementId, workflowId });
    }
    case 'CallersAsked': {
      const { serial, activation, elementId, thrown, from } = event;
      return addWait(state, { kind: 'question', since, serial, activation, elementId, thrown, from });
    }
    case 'TimerFired':
      return fireTimer(state, event);
    case 'TimerRescheduled':
      getWait(state, 'timer', event.serial).dueAt = event.dueAt;
      return;
    case 'MessageReceived':
    case 'SignalReceived':
      if (event.kept !== undefined) takeKept(state, event.kept);
      if (!getWait(state, 'subscription', event.serial).repeats) dropWait(state, event.serial);
      return;
    case 'ConditionChanged':
      if (event.final) dropWait(state, event.serial);
      else getWait(state, 'condition', event.serial).holds = event.holds;
      return;
    case 'ChildEnded':
      return endChild(state, event);
    case 'IncidentResolved':
      if (event.by && event.action === 'complete')
        notePerformer(state, getWait(state, 'incident', event.serial), event.by);
      return dropWait(state, event.serial);
    case 'JobCanceled':
    case 'TimerCanceled':
    case 'SubscriptionClosed':
    case 'ConditionDropped':
    case 'ChildCanceled':
    case 'CallersAnswered':
    case 'QuestionDropped':
    case 'IncidentClosed':
      return dropWait(state, event.serial);
    default:
      throw new Error(`Unknown event ${JSON.stringify(event satisfies never)}: a newer Millrace wrote this history`);
  }
}
