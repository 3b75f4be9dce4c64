import type { Event, EventOf } from '../events.ts';
import { activationOf, findWait, ROOT, type InstanceState } from '../state/instance.ts';
import { partNames } from '../state/parts.ts';
import { must } from '../state/records.ts';
import { close, open } from './activations.ts';
import { setAttributes } from './attributes.ts';
import { amendUndo, dropUndo, finishUndo, recordUndo, restoreSnapshot, startCompensation } from './compensation.ts';
import { changeEffect, changeEntry, closeDoubt, resumeEffect } from './effects.ts';
import { dropGrant, evolveGrants, isApprovalEvent } from './grants.ts';
import { evolveJobs, isJobEvent } from './jobs.ts';
import { gatherResult, planIterations, progressOf } from './loops.ts';
import { migrateState } from './migration.ts';
import { becomeNewRun } from './reset.ts';
import { evolveTasks, isTaskEvent } from './tasks.ts';
import { addToken, takeToken } from './tokens.ts';
import { storeVariables } from './variables.ts';
import { evolveWaits, factsOf } from './waits.ts';

const ENDS_A_WAIT = new Set<Event['type']>([
  'JobCompleted',
  'JobFailed',
  'JobThrew',
  'TaskCompleted',
  'TimerFired',
  'MessageReceived',
  'SignalReceived',
  'ChildEnded',
  'IncidentResolved',
]);

function begin({ identity, variables, targetMs }: EventOf<'InstanceStarted'>, at: number): InstanceState {
  const elementId = identity.definition.processId;
  const state: InstanceState = {
    identity,
    status: 'running',
    startedAt: at,
    ...(targetMs && { targetMs }),
    clock: at,
    events: 1,
    serials: 0,
    variableBytes: 0,
    iterations: 0,
    compensated: false,
    activations: { [ROOT]: { id: ROOT, elementId, role: 'scope', children: [], waits: [], visit: 1 } },
    waits: {},
    ...(identity.caller?.wantsChangesOnly && { unchanged: Object.keys(variables) }),
    deferred: [],
    parts: {},
  };
  storeVariables(state, activationOf(state, ROOT), variables);
  return state;
}

function end(state: InstanceState, { status, byReset }: EventOf<'InstanceEnded'>): void {
  const root = activationOf(state, ROOT);
  delete root.tokens;
  delete root.tokenGrants;
  delete root.visits;
  for (const { id } of Object.values(state.grants ?? {})) dropGrant(state, id);
  state.deferred = [];
  state.status = status;
  if (byReset) state.replaced = true;
}

function apply(state: InstanceState, event: Exclude<Event, { type: 'InstanceStarted' }>): void {
  switch (event.type) {
    case 'InstanceEnded':
      return end(state, event);
    case 'CancelRequested':
      state.ending = { status: event.status, ...(event.byCaller && { byCaller: true }), from: state.events };
      if (event.excess !== undefined) state.ending.excess = event.excess;
      state.deferred = [];
      return;
    case 'InstanceMigrated':
      return migrateState(state, event);
    case 'InstanceReset':
      return becomeNewRun(state, event);
    case 'MessageKept':
      (state.inbox ??= []).push({ id: state.events, name: event.name });
      state.parts[partNames.message(state.events)] = event.variables;
      return;
    case 'OwnerNotified': {
      const incident = findWait(state, 'incident', event.serial ?? 0);
      if (incident) incident.reminders = (incident.reminders ?? 0) + 1;
      return;
    }
    case 'Yielded':
      state.deferred = state.deferred.concat(event.steps);
      return;
    case 'Resumed':
      state.deferred = [];
      return;
    case 'CaseLabeled':
      state.case = factsOf(event);
      return;
    case 'SearchAttributesSet':
      return setAttributes(state, event);
    case 'VariablesSet':
      if (state.unchanged && event.activation === ROOT) {
        state.unchanged = state.unchanged.filter((name) => !Object.hasOwn(event.variables, name));
      }
      return storeVariables(state, activationOf(state, event.activation), event.variables);
    case 'ElementEntered': {
      const activation = open(state, event, event.role ?? 'step');
      if (event.triggered) activation.triggered = true;
      return;
    }
    case 'ElementCompleted':
      return close(state, event.activation, true);
    case 'ElementTerminated':
    case 'ScopeClosed':
      if (state.ledger && activationOf(state, event.activation).role === 'snapshot') state.ledger.undoCutShort = true;
      return close(state, event.activation, false);
    case 'FlowTaken':
      return addToken(activationOf(state, event.scope), event.elementId, event.grants);
    case 'TokenRemoved':
      return takeToken(activationOf(state, event.scope), event.elementId);
    case 'ScopeReopened':
      delete activationOf(state, event.activation).interrupted;
      return;
    case 'ScopeInterrupted':
      Object.assign(activationOf(state, event.activation), { interrupted: true, tokens: {} });
      delete activationOf(state, event.activation).tokenGrants;
      return;
    case 'LoopEntered':
      open(state, event, 'loop');
      return;
    case 'IterationsPlanned':
      return planIterations(state, event);
    case 'ResultGathered':
      return gatherResult(state, event);
    case 'CompletionConditionMet':
      progressOf(state, event.activation).satisfied = true;
      return;
    case 'UndoRecorded':
      return recordUndo(state, event);
    case 'UndoAmended':
      return amendUndo(state, event);
    case 'UndoDropped':
      return dropUndo(state, event);
    case 'EffectChanged':
      return changeEffect(state, event);
    case 'EffectMoved':
      return changeEntry(state, event.effect, { elementId: event.elementId });
    case 'EffectResumed':
      return resumeEffect(state, event);
    case 'DoubtClosed':
      return closeDoubt(state, event);
    case 'CompensationStarted':
      return startCompensation(state, event);
    case 'SnapshotRestored':
      return restoreSnapshot(state, event);
    case 'ActivityCompensated':
      return finishUndo(state, event);
    case 'InstanceModified':
    case 'ConditionsTested':
    case 'DecisionEvaluated':
    case 'SignalThrown':
    case 'ThrowCaught':
    case 'ThrowPassedOn':
    case 'ThrowAnswered':
      return;
    default:
      if (isJobEvent(event)) return evolveJobs(state, event);
      if (isApprovalEvent(event)) return evolveGrants(state, event);
      return isTaskEvent(event) ? evolveTasks(state, event) : evolveWaits(state, event);
  }
}

/** Applies one event, recorded at `at`, in place. It needs neither the diagram nor FEEL. */
export function evolve(previous: InstanceState | undefined, event: Event, at: number): InstanceState {
  if (event.type === 'InstanceStarted') return begin(event, at);
  const state = must(previous, 'InstanceStarted event');
  state.events++;
  state.clock = at;
  if (ENDS_A_WAIT.has(event.type)) state.waited = true;
  apply(state, event);
  return state;
}

/** The events of one command. */
export interface Recorded {
  at: number;
  events: Event[];
}

export function fold(history: Iterable<Recorded>, from?: InstanceState): InstanceState | undefined {
  let state = from;
  for (const { at, events } of history) for (const event of events) state = evolve(state, event, at);
  return state;
}
