import type { EffectRole } from '@millrace/bpmn';
import { findWait, type InstanceState } from './instance.ts';
import { partNames, readPart, readParts } from './parts.ts';
import { must } from './records.ts';
import type { JobWait } from './waits.ts';

export type EffectState = 'intended' | 'submitted' | 'applied' | 'partial' | 'absent' | 'unknown' | 'compensated';

/** An entry of the ledger: what one visit to a task with `millrace:effect` has done to the world. */
export interface Effect {
  /** That of its first job. */
  serial: number;
  elementId: string;
  operationKey: string;
  role: EffectRole;
  state: EffectState;
  since: number;
  /** Where it stands in the instance, as in an operation key. */
  path: string;
  /** The operation key that it undoes, if it is part of a compensation handler. */
  compensates?: string;
  /** The serial of its job, if another has taken it up after an interruption. */
  job?: number;
  /** Its undo record. */
  record?: number;
}

/** An effect's number is its place in the ledger. Full pages are parts; the last page is here. */
export interface Ledger {
  pages: number;
  recent: Effect[];
  /** How many are unknown or partial. */
  doubtful: number;
  /** The pivots that have happened, or may have, or may yet, each with the number of the event at which it was last tried. */
  pivots: Record<number, number>;
  /** The effects that stand though their step was interrupted, each with the time since which it may have. */
  interrupted: Record<number, number>;
  /** A compensation was itself interrupted. */
  undoCutShort?: true;
}

export const EFFECTS_PER_PART = 32;

export const isDoubtful = (state: EffectState): boolean => state === 'unknown' || state === 'partial';
export const isStanding = (state: EffectState): boolean => state === 'applied' || isDoubtful(state);

export const effectCount = ({ ledger }: InstanceState): number =>
  ledger ? ledger.pages * EFFECTS_PER_PART + ledger.recent.length : 0;

export function ledgerPage(state: InstanceState, page: number): Effect[] {
  const ledger = must(state.ledger, 'ledger');
  return page === ledger.pages ? ledger.recent : (readPart(state, partNames.effects(page)) as unknown as Effect[]);
}

export const effectOf = (state: InstanceState, number: number): Effect =>
  must(ledgerPage(state, Math.floor(number / EFFECTS_PER_PART))[number % EFFECTS_PER_PART], 'such effect');

export const jobOfEffect = (state: InstanceState, { job, serial }: Effect): JobWait | undefined =>
  findWait(state, 'job', job ?? serial);

/** Oldest first. */
export function allEffects(state: InstanceState): Effect[] {
  const { pages = 0, recent = [] } = state.ledger ?? {};
  const names = Array.from({ length: pages }, (_, page) => partNames.effects(page));
  return [...(readParts(state, names).flat() as unknown as Effect[]), ...recent];
}

/** What has been done to the world, or may have been, and has not been undone. Undoing itself does not count. */
export const standingEffects = (state: InstanceState): Effect[] =>
  allEffects(state).filter((effect) => isStanding(effect.state) && effect.compensates === undefined);
