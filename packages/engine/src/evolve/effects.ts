import type { Json } from '@millrace/feel';
import type { EventOf } from '../events.ts';
import {
  effectCount,
  effectOf,
  EFFECTS_PER_PART,
  isDoubtful,
  isStanding,
  jobOfEffect,
  ledgerPage,
} from '../state/effects.ts';
import type { Effect, Ledger } from '../state/effects.ts';
import { activationOf, findWait, ROOT, waitsOf, type InstanceState } from '../state/instance.ts';
import { partNames } from '../state/parts.ts';
import { must, remove } from '../state/records.ts';
import { flatten } from '../state/variables.ts';
import { copyOf } from './variables.ts';

const ledgerOf = (state: InstanceState): Ledger =>
  (state.ledger ??= { pages: 0, recent: [], doubtful: 0, pivots: {}, interrupted: {} });

export function changeEntry(state: InstanceState, number: number, changes: Partial<Effect>): void {
  const [ledger, page] = [ledgerOf(state), Math.floor(number / EFFECTS_PER_PART)];
  const entries = ledgerPage(state, page).with(number % EFFECTS_PER_PART, { ...effectOf(state, number), ...changes });
  if (page === ledger.pages) ledger.recent = entries;
  else state.parts[partNames.effects(page)] = entries as unknown as Json;
}

function addEntry(state: InstanceState, event: EventOf<'EffectChanged'>): void {
  const { type: _type, effect, receipt: _receipt, activation, ...entry } = event;
  const ledger = ledgerOf(state);
  if (ledger.recent.length === EFFECTS_PER_PART) {
    state.parts[partNames.effects(ledger.pages++)] = ledger.recent as unknown as Json;
    ledger.recent = [];
  }
  ledger.recent.push({ ...entry, path: must(entry.path, 'path of a new effect') });
  activationOf(state, activation).effect = effect;
  // One that was done by hand has a serial, but never had a job.
  state.serials = Math.max(state.serials, entry.serial);
  if (entry.role === 'pivot') ledger.pivots[effect] = state.events;
}

export function changeEffect(state: InstanceState, event: EventOf<'EffectChanged'>): void {
  const { effect: number, state: to } = event;
  if (number === effectCount(state)) return addEntry(state, event);
  const [ledger, before] = [ledgerOf(state), effectOf(state, number)];
  ledger.doubtful += Number(isDoubtful(to)) - Number(isDoubtful(before.state));
  changeEntry(state, number, { state: to });

  const job = jobOfEffect(state, before);
  if (job?.handOut && isDoubtful(to)) job.doubt ??= { attempt: job.handOut.attempt, since: job.handOut.leasedAt };
  else if (job && to === 'absent') delete job.doubt;
  // The attempt was an earlier run's, and no failure in this one can speak for it.
  else if (job && to === 'unknown' && before.state === 'intended') job.doubt ??= { attempt: 0, since: state.clock };

  if (!isStanding(to)) delete ledger.interrupted[number];
  else if (event.interrupted) ledger.interrupted[number] = job?.doubt?.since ?? state.clock;

  const mayYetRun = job !== undefined && !job.interrupted && !event.interrupted;
  if (event.role === 'pivot' && to === 'submitted') ledger.pivots[number] = state.events;
  else if (!isStanding(to) && !mayYetRun) delete ledger.pivots[number];
}

export function resumeEffect(
  state: InstanceState,
  { effect, activation, job: serial }: EventOf<'EffectResumed'>,
): void {
  const ledger = ledgerOf(state);
  activationOf(state, activation).effect = effect;
  const job = findWait(state, 'job', serial ?? 0);
  if (job) {
    job.doubt = { attempt: 0, since: must(ledger.interrupted[effect], 'interrupted effect') };
    if (job.statusJobType !== undefined) job.status = 'held';
    changeEntry(state, effect, { job: job.serial });
  }
  delete ledger.interrupted[effect];
}

/** The job and what belongs to it move out of the flow, with a copy of the variables that they saw. */
export function interruptJob(
  state: InstanceState,
  { activation: id, serial, elementId }: EventOf<'JobInterrupted'>,
): void {
  const job = must(findWait(state, 'job', serial), 'such job');
  const step = activationOf(state, job.activation);
  const seen = flatten(state, step);
  for (const value of Object.values(seen.large)) value.shared = true;
  for (const wait of waitsOf(state, step)) wait.activation = id;
  const place = { id, elementId, parent: ROOT, children: [], waits: step.waits, visit: 0 };
  state.activations[id] = { ...place, role: 'doubt', effect: must(job.effect, 'effect'), ...copyOf(seen) };
  step.waits = [];
  (state.doubts ??= []).push(id);
  job.interrupted = true;
  if (job.status !== 'running') job.status = 'held';
}

export function closeDoubt(state: InstanceState, { activation }: EventOf<'DoubtClosed'>): void {
  remove(state.doubts ?? [], activation);
  delete state.activations[activation];
}
