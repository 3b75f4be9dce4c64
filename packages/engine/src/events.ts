import type { Cycle } from '@millrace/bpmn';
import type { EvaluatedDecision } from '@millrace/dmn';
import type { Json, JsonObject } from '@millrace/feel';
import type { CompensationPlan, IterationPlan } from './state/activation.ts';
import type { DefinitionRef, Identity, Status } from './state/instance.ts';
import type { Step } from './state/position.ts';
import type * as Waits from './state/waits.ts';

// Events are stored for good. A new field must be optional, and an existing one never changes its meaning.

/** An event about one activation. */
interface At {
  activation: number;
  elementId: string;
}

/** An event about an open job, task, timer, subscription, child or incident. */
interface About {
  serial: number;
  elementId: string;
}

interface Opening extends At {
  scope: number;
  /** The flows from which it took a token. */
  from?: string[];
}

/** Who ran an attempt of a job, and since when. The host knows this from the lease. */
export interface Attempt {
  attempt: number;
  worker: string;
  leasedAt: number;
}

export interface Failure {
  message: string;
  errorType?: string;
  stack?: string;
  retryable?: boolean;
  effect?: 'absent';
  /** The worker gave no answer before its lease ran out. */
  leaseLost?: true;
}

/** The token in a called instance that waits to hear whether its error or escalation is caught. */
export interface Origin {
  instanceKey: string;
  serial: number;
}

export interface TestedCondition {
  flowId: string;
  condition: string;
  result: Json;
}

export type InstanceEvent =
  | { type: 'InstanceStarted'; identity: Identity; variables: JsonObject }
  | { type: 'InstanceEnded'; status: Exclude<Status, 'running'>; byCaller?: true }
  | { type: 'Yielded'; steps: Step[]; continues: boolean }
  | { type: 'Resumed' }
  | ({ type: 'VariablesSet'; variables: JsonObject } & At);

export type FlowEvent =
  | ({ type: 'ElementEntered'; role?: 'scope'; triggered?: true } & Opening)
  | ({ type: 'ElementCompleted' } & At)
  | ({ type: 'ElementTerminated' } & At)
  | { type: 'FlowTaken'; scope: number; elementId: string }
  | ({ type: 'ScopeInterrupted' } & At)
  /** Ends a loop, a compensation or a snapshot. */
  | ({ type: 'ScopeClosed' } & At);

export type LoopEvent =
  | ({ type: 'LoopEntered' } & Opening)
  | ({ type: 'IterationsPlanned'; items?: Json[] } & IterationPlan & At)
  | ({ type: 'ResultGathered'; index: number; value: Json } & At)
  | ({ type: 'CompletionConditionMet' } & At);

export type CompensationEvent =
  | ({ type: 'UndoRecorded'; scope: number; operationKey: string; path: string } & At)
  | ({ type: 'CompensationStarted'; plan: CompensationPlan } & Opening)
  | ({ type: 'SnapshotRestored'; target: number; record: number } & Opening)
  | ({ type: 'ActivityCompensated'; operationKey: string } & At);

export type JobEvent =
  | ({ type: 'JobCreated' } & Waits.WaitOwner & Waits.JobFacts)
  | ({ type: 'JobCompleted'; variables: JsonObject } & About & Attempt)
  | ({ type: 'JobFailed'; next: Waits.JobStatus } & About & Attempt & Failure)
  | ({ type: 'JobThrew'; code: string; message?: string; variables: JsonObject; caught: boolean } & About & Attempt)
  | ({ type: 'JobOffered'; freshBudget?: true } & About);

export type WaitEvent =
  | ({ type: 'TaskCreated' } & Waits.WaitOwner & Waits.TaskFacts)
  | ({ type: 'TaskCompleted'; variables: JsonObject } & About)
  | ({ type: 'TimerArmed' } & Waits.WaitOwner & Waits.TimerFacts)
  | ({ type: 'TimerFired'; dueAt: number; lateMs: number; nextDueAt?: number; cycle?: Cycle } & About)
  | ({ type: 'SubscriptionOpened' } & Waits.WaitOwner & Waits.SubscriptionFacts)
  | ({ type: 'MessageReceived' | 'SignalReceived'; name: string; messageId?: string; variables: JsonObject } & About)
  | ({ type: 'ConditionWatched' } & Waits.WaitOwner & Waits.ConditionFacts)
  | ({ type: 'ConditionChanged'; holds: boolean; final?: true } & About)
  | ({
      type: 'ChildStarted';
      definition: DefinitionRef;
      variables: JsonObject;
      wantsChangesOnly?: true;
    } & Waits.WaitOwner &
      Waits.ChildFacts)
  | ({ type: 'ChildEnded'; status: Exclude<Status, 'running'> | 'refused'; variables: JsonObject } & About)
  | ({ type: 'ChildCanceled'; workflowId: string } & About)
  | ({ type: 'CallersAsked'; variables: JsonObject } & Waits.WaitOwner & Waits.QuestionFacts)
  | ({ type: 'CallersAnswered'; caught: boolean } & About)
  | ({ type: 'IncidentRaised' } & Waits.WaitOwner & Waits.IncidentFacts)
  | ({ type: 'IncidentResolved'; action: 'retry' | 'complete' | 'throw' } & About)
  | ({ type: CancellationType } & About);

export type CancellationType =
  | 'JobCanceled'
  | 'TaskCanceled'
  | 'TimerCanceled'
  | 'SubscriptionClosed'
  | 'ConditionDropped'
  | 'QuestionDropped'
  | 'IncidentClosed';

/** These explain a run, or tell other instances something. They leave the state as it is. */
export type Note =
  | ({ type: 'ConditionsTested'; conditions: TestedCondition[] } & At)
  | ({ type: 'DecisionEvaluated'; decisionId: string; version: number; trace: EvaluatedDecision[] } & At)
  | ({ type: 'SignalThrown'; name: string; variables: JsonObject; lastSerial: number } & At)
  | ({ type: 'ThrowCaught'; thrown: Waits.Thrown; caughtBy: string } & At)
  | ({ type: 'ThrowPassedOn'; thrown: Waits.Thrown; variables: JsonObject; origin: Origin } & At)
  | ({ type: 'ThrowAnswered'; thrown: Waits.Thrown; caught: boolean; origin: Origin } & At);

export type Event = InstanceEvent | FlowEvent | LoopEvent | CompensationEvent | JobEvent | WaitEvent | Note;
export type EventOf<Type extends Event['type']> = Event & { type: Type };
