import type { Json } from '@millrace/feel';
import type { Activation } from './activation.ts';
import type { Ledger } from './effects.ts';
import type { Grant } from './grants.ts';
import type { CaseLabel, Who } from './people.ts';
import type { Step } from './position.ts';
import { getOwn, must } from './records.ts';
import type { Wait, WaitOf } from './waits.ts';

export const ROOT = 0;

/** One version of a process. The keys are the host's, and mean nothing to the engine. */
export interface DefinitionRef {
  key: string;
  processId: string;
  version: number;
  /** The deployment in which calls with the binding `deployment` are looked up. */
  deploymentKey: string;
}

/** The call activity that started an instance. */
export interface Caller {
  instanceKey: string;
  workflowId: string;
  serial: number;
  depth: number;
  /** How many earlier runs for this call ended by undoing their work. Only then do operation keys change. */
  undoneCalls?: number;
  /** It was called for a compensation, with old values. Giving those back would roll its caller's variables back. */
  wantsChangesOnly?: true;
}

export interface Identity {
  namespace: string;
  workflowId: string;
  /** Which instance of its workflow this is, from 1. */
  run: number;
  definition: DefinitionRef;
  taskQueue: string;
  caller?: Caller;
  /** The next run of the workflow, and the instances that it calls, have the same. */
  starter?: Who;
  /** The correlation key of the message that started it. No other instance starts with that key while it runs. */
  startKey?: string;
  /** Of the jobs that have none of their own. */
  priority?: number;
  timeouts?: { executionMs?: number; runMs?: number };
  /** Present if the run before it continued as new. `idleRuns` counts those in a row that waited for nothing. */
  continues?: { firstStartedAt: number; runs: number; idleRuns: number };
}

export type Status = 'running' | 'completed' | 'terminated' | 'canceled' | 'timedOut' | 'continued';

export type AttributeValue = string | number | boolean;

export interface ResetFrom {
  /** The key of the old run, and the last of its events that this one has a copy of. */
  from: string;
  toEvent: number;
  /** The run number in its operation keys: that of the run before all resets. */
  keyRun: number;
  /** The keys of steps that an earlier run has undone, each with the key that replaces it, which may be here too. */
  renewed?: Record<string, string>;
  /** The keys of the effects that earlier runs went on to do, or may have, and did not undo. */
  standing?: string[];
}

export interface InstanceState {
  identity: Identity;
  status: Status;
  startedAt: number;
  /** The `millrace:target` of the version that it started on. A migration does not move it. */
  targetMs?: number;
  /** The time of the last event. It never runs backwards. */
  clock: number;
  /** The number of the last event, which is also the state's version. */
  events: number;
  serials: number;
  variableBytes: number;
  /** Iterations that are active now, over all loops. */
  iterations: number;
  compensated: boolean;
  activations: Record<number, Activation>;
  waits: Record<number, Wait>;
  /** For a caller that wants changes only: the variables that came from it, and have not been set since. */
  unchanged?: string[];
  /** Something that it waited for has happened. */
  waited?: true;
  case?: CaseLabel;
  /** Absent while none has a value. */
  searchAttributes?: Record<string, AttributeValue>;
  /** Absent while there is none. */
  grants?: Record<number, Grant>;
  ledger?: Ledger;
  /** The call activities whose children have completed with effects standing. */
  callsWithEffects?: string[];
  /** The activations that watch interrupted jobs. */
  doubts?: number[];
  /** Messages to this workflow that nothing has taken yet, oldest first. Each has its variables in a part. */
  inbox?: { id: number; name: string }[];
  /** It is being cancelled, since the event `from`. */
  ending?: { status: 'canceled' | 'timedOut'; byCaller?: true; from: number; excess?: number };
  /** After a migration, the names that elements have in operation keys, where these are not their ids. */
  keyNames?: Record<string, string>;
  reset?: ResetFrom;
  /** A reset has ended it. */
  replaced?: true;
  /** Steps put off by a command that yielded. */
  deferred: Step[];
  /** Whatever can grow: see `parts.ts`. */
  parts: Record<string, Json | undefined>;
}

export const activationOf = (state: InstanceState, id: number | undefined): Activation =>
  must(state.activations[id ?? -1], 'such activation');

export const keyNameOf = (state: InstanceState, elementId: string): string =>
  getOwn(state.keyNames, elementId) ?? elementId;

export const parentOf = (state: InstanceState, activation: Activation): Activation | undefined =>
  activation.parent === undefined ? undefined : state.activations[activation.parent];

export const childrenOf = (state: InstanceState, activation: Activation): Activation[] =>
  activation.children.map((id) => activationOf(state, id));

/** The activation and those around it, innermost first. */
export function lineage(state: InstanceState, activation: Activation): Activation[] {
  const chain: Activation[] = [];
  for (let link: Activation | undefined = activation; link; link = parentOf(state, link)) chain.push(link);
  return chain;
}

export const isIteration = (state: InstanceState, activation: Activation): boolean =>
  parentOf(state, activation)?.role === 'loop';

export const waitsOf = (state: InstanceState, activation: Activation): Wait[] =>
  activation.waits.map((serial) => must(state.waits[serial], 'such wait'));

export function findWait<Kind extends Wait['kind']>(
  state: InstanceState,
  kind: Kind,
  serial: number,
): WaitOf<Kind> | undefined {
  const wait = state.waits[serial];
  return wait && isKind(wait, kind) ? wait : undefined;
}

/** Oldest first. */
export const openWaits = <Kind extends Wait['kind']>(state: InstanceState, kind: Kind): WaitOf<Kind>[] =>
  Object.values(state.waits).filter((wait) => isKind(wait, kind));

export const isKind = <Kind extends Wait['kind']>(wait: Wait, kind: Kind): wait is WaitOf<Kind> => wait.kind === kind;
