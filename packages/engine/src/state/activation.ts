import type { JsonObject } from '@millrace/feel';
import type { AskedAgain } from './grants.ts';
import type { Performers } from './people.ts';
import type { Position } from './position.ts';

/** A variable whose value is kept in a part of its own. */
export interface LargeValue {
  part: string;
  bytes: number;
  /** A compensation snapshot refers to the part too, so it outlives this variable. */
  shared?: true;
}

export interface VariableStore {
  variables?: JsonObject;
  large?: Record<string, LargeValue>;
}

/** For each element, the newest of its undo records. Each record names the one before it. */
export type UndoStacks = Record<string, number>;

export type Inside = 'all' | 'effects';

/** What is kept of a completed activity so that it can be compensated. Its id is the number of its event. */
export interface UndoRecord extends VariableStore {
  operationKey: string;
  path: string;
  previous?: number;
  /** For a sub-process, what completed inside it. */
  undo?: UndoStacks;
  /** For a sub-process that was interrupted, what inside it is undone. Its own handler is not for this case. */
  inside?: Inside;
  /** Its entry in the ledger. */
  effect?: number;
}

export interface IterationPlan {
  /** Unknown for a standard loop and an ad-hoc sub-process. */
  total?: number;
  maxActive?: number;
  /** The elements that an ad-hoc sub-process has yet to start. */
  pending?: string[];
}

/** How far a loop or an ad-hoc sub-process has come. */
export interface Progress extends IterationPlan {
  started: number;
  completed: number;
  hasItems?: true;
  /** One more than the highest index of a gathered result. */
  gathered?: number;
  /** The size of those results. They are a variable in the making, and count as one. */
  gatheredBytes?: number;
  /** The completion condition has held. */
  satisfied?: true;
}

export interface CompensationPlan {
  /** The scopes whose completed activities are undone. */
  targets: number[];
  activityId?: string;
  /** Who goes on afterwards: a throw event at a position, or else a transaction that is being cancelled. */
  waiter?: { activation: number; position?: Position };
}

/**
 * `step` and `scope` are elements of the diagram. The others are the engine's own scopes: the body around an activity's
 * iterations, a running compensation, the restored variables in which one handler runs, and the watch on an interrupted
 * job. That last one is no child of its parent, so it holds up nothing.
 */
export type Role = 'step' | 'scope' | 'loop' | 'compensation' | 'snapshot' | 'doubt';

/** One visit to an element. Activations form a tree, whose root is the process. */
export interface Activation extends VariableStore {
  /** The number of the event that opened it; 0 for the root. */
  id: number;
  elementId: string;
  role: Role;
  parent?: number;
  children: number[];
  /** Serials. */
  waits: number[];
  /** Which visit to its element within its scope this is, or which iteration of its loop, from 1. */
  visit: number;
  /** When it was opened. Absent for the root, and for the watch on an interrupted job. */
  since?: number;
  /** What it would wait for has already happened. */
  triggered?: true;
  /** The entry of the ledger for its job. */
  effect?: number;
  /** How many instances that it called have ended by undoing their work. */
  undoneCalls?: number;

  /** The grants that it came with. They hold for all that is inside it too. */
  grants?: number[];
  /** The grants that were decided in it, and that it hands on when it completes. */
  yields?: number[];
  askedAgain?: AskedAgain;

  /** By the elements' key names. */
  visits?: Record<string, number>;
  /** How many tokens lie on each flow: on their way, or waiting at a join. */
  tokens?: Record<string, number>;
  /** For each flow, the grants of those of its tokens that have any. */
  tokenGrants?: Record<string, number[][]>;
  /** An interrupting event sub-process, or a terminate or cancel end event, has emptied this scope. */
  interrupted?: true;
  undo?: UndoStacks;
  /** The compensations that target this scope. They take turns, so handlers run one at a time. */
  compensations?: number[];

  /** Kept on the root, on loops and on their iterations, for the steps inside. */
  performers?: Performers;

  progress?: Progress;
  compensation?: CompensationPlan;
  restores?: { scope: number; record: number; path: string; operationKey: string; effectsOnly?: true };
}
