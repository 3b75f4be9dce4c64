import type { Cycle } from '@millrace/bpmn';
import type { EvaluatedDecision } from '@millrace/dmn';
import type { Json, JsonObject } from '@millrace/feel';
import type { CompensationPlan, Inside, IterationPlan } from './state/activation.ts';
import type { Effect } from './state/effects.ts';
import type { Anchor, AskedAgain, JoinedToken, Use, Watch } from './state/grants.ts';
import type { AttributeValue, DefinitionRef, Identity, ResetFrom, Status } from './state/instance.ts';
import type { CaseLabel, Label, Person, Who } from './state/people.ts';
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
  grants?: number[];
  askedAgain?: AskedAgain;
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
  /** What the worker knows of this attempt's effect. */
  effect?: 'absent' | 'unknown';
  /** The worker gave no answer in time. */
  timeout?: Waits.TimeoutKind;
}

/** The token in a called instance that waits to hear whether its error or escalation is caught. */
export interface Origin {
  instanceKey: string;
  serial: number;
  /** A call on the way up is detached, so interrupting it would not end this token's instance. */
  isDetachable?: true;
}

export interface TestedCondition {
  flowId: string;
  condition: string;
  result: Json;
}

/** Something that an owner must hear: that an incident is still open, or what an ended instance left behind. */
export interface Notice {
  reason: 'reminder' | 'effectsStanding';
  owner: string;
  message: string;
  elementId: string;
  /** Of the incident. */
  serial?: number;
  effects?: Pick<Effect, 'elementId' | 'operationKey' | 'state'>[];
}

/** Something that an operator must know before they mend an instance. */
export interface Caution {
  code: string;
  elementId: string;
  message: string;
}

export interface ResetOrigin extends ResetFrom {
  run: number;
  /** The old run ends with this, and hands over its caller and the lock on its `startKey`. */
  wasOpen: boolean;
  startKey?: string;
  warnings?: Caution[];
}

export type InstanceEvent =
  | { type: 'InstanceStarted'; identity: Identity; variables: JsonObject; targetMs?: number }
  | {
      type: 'InstanceEnded';
      status: Exclude<Status, 'running'>;
      byCaller?: true;
      byReset?: true;
      next?: { definition: DefinitionRef; variables: JsonObject };
    }
  /** `excess` is how many bytes it has beyond its limits by then, if any. */
  | { type: 'CancelRequested'; status: 'canceled' | 'timedOut'; byCaller?: true; by?: Who; excess?: number }
  | {
      type: 'InstanceMigrated';
      from: DefinitionRef;
      to: DefinitionRef;
      /** The elements and flows whose ids change, by their old ids. */
      renamed?: Record<string, string>;
      /** All of the state's `keyNames` from here on. */
      keyNames?: Record<string, string>;
      /** Those of sub-processes, in which a renamed element had completed. */
      undoRecords?: number[];
    }
  /** The events before it are a copy of another run's. */
  | ({ type: 'InstanceReset' } & ResetOrigin)
  | { type: 'MessageKept'; name: string; variables: JsonObject }
  | ({ type: 'OwnerNotified' } & Notice)
  | { type: 'Yielded'; steps: Step[]; continues: boolean }
  | { type: 'Resumed' }
  /** It has the whole label, not only what changed. */
  | ({ type: 'CaseLabeled' } & CaseLabel)
  /** It has only those that changed. Null takes a value away. */
  | { type: 'SearchAttributesSet'; attributes: Record<string, AttributeValue | null> }
  /** `setBy` is the element that gave them, if it is not the scope's own. */
  | ({ type: 'VariablesSet'; variables: JsonObject; setBy?: string } & At);

export type FlowEvent =
  | ({ type: 'ElementEntered'; role?: 'scope'; triggered?: true } & Opening)
  | ({ type: 'ElementCompleted' } & At)
  | ({ type: 'ElementTerminated' } & At)
  | { type: 'FlowTaken'; scope: number; elementId: string; grants?: number[] }
  /** An operator has taken it off that flow. */
  | { type: 'TokenRemoved'; scope: number; elementId: string }
  | ({ type: 'ScopeInterrupted' } & At)
  /** An operator has moved a token back into an interrupted scope. */
  | ({ type: 'ScopeReopened' } & At)
  /** Ends a loop, a compensation or a snapshot. */
  | ({ type: 'ScopeClosed' } & At);

export type LoopEvent =
  | ({ type: 'LoopEntered' } & Opening)
  | ({ type: 'IterationsPlanned'; items?: Json[] } & IterationPlan & At)
  | ({ type: 'ResultGathered'; index: number; value: Json } & At)
  | ({ type: 'CompletionConditionMet' } & At);

export type CompensationEvent =
  | ({ type: 'UndoRecorded'; scope: number; operationKey: string; path: string; inside?: Inside } & At)
  /** The result of an interrupted step has come in after all. */
  | { type: 'UndoAmended'; elementId: string; record: number; variables: JsonObject }
  /** An interrupted step has turned out to have done nothing. */
  | { type: 'UndoDropped'; elementId: string; target: number; record: number }
  | ({ type: 'CompensationStarted'; plan: CompensationPlan } & Opening)
  | ({ type: 'SnapshotRestored'; target: number; record: number } & Opening)
  | ({ type: 'ActivityCompensated'; operationKey: string } & At);

export type EffectEvent =
  /** Only an effect's first event has its `path` and `activation`. */
  | ({
      type: 'EffectChanged';
      effect: number;
      path?: string;
      activation?: number;
      receipt?: Json;
      interrupted?: true;
    } & Omit<Effect, 'path' | 'record' | 'job'>)
  /** A migration has given its element another id. */
  | ({ type: 'EffectMoved'; effect: number } & Omit<Effect, 'path' | 'record' | 'job'>)
  /** A compensation handler runs again, and takes up the effect that it had begun, with the `job` that it needs for that. */
  | ({ type: 'EffectResumed'; effect: number; job?: number } & At)
  | ({ type: 'DoubtClosed' } & At);

export type JobEvent =
  | ({ type: 'JobCreated' } & Waits.WaitOwner & Waits.JobFacts)
  | ({ type: 'JobCompleted'; variables: JsonObject } & About & Attempt)
  | ({ type: 'JobFailed'; next: Waits.JobStatus; final?: true } & About & Attempt & Failure)
  | ({ type: 'JobThrew'; code: string; message?: string; variables: JsonObject; caught: boolean } & About & Attempt)
  | ({ type: 'JobHandedOut' } & About & Attempt)
  /** `activation` is the new one that watches it. */
  | ({ type: 'JobInterrupted'; activation: number } & About)
  | ({ type: 'JobGivenUp'; cause: string } & About)
  | ({ type: 'JobOffered' | 'JobReturned' | 'JobDeferred' } & About)
  /** With `pastKeyExpiry`, a person has accepted that the receiver may have forgotten the key. */
  | ({ type: 'JobRenewed'; pastKeyExpiry?: true } & About);

export interface EvidenceChange {
  name: string;
  before: Json;
  after: Json;
}

export type TaskEvent =
  /** For an approval, `evidence` has the values of its first revision. */
  | ({ type: 'TaskCreated'; evidence?: JsonObject } & Waits.WaitOwner & Waits.TaskFacts)
  /** `assignee` and `delegatedBy` are the holders after it. */
  | ({
      type: 'TaskAssigned';
      how: 'claimed' | 'released' | 'reassigned' | 'delegated';
      by: Who;
      assignee?: string;
      delegatedBy?: Person;
      note?: string;
    } & About)
  /** It has all three as they are after it. */
  | ({ type: 'TaskScheduled'; by: Who; priority?: number; dueAt?: number; followUpAt?: number } & About)
  /** With `candidateGroups`, no one was left who could do it, so it has gone to its owner. */
  | ({ type: 'TaskRestricted'; excluded: string[]; candidateGroups?: string[] } & About)
  | ({ type: 'TaskRevised'; revision: number; changes: EvidenceChange[] } & About)
  /** What it takes from the version that its instance has moved to. */
  | ({ type: 'TaskMoved' } & Pick<Waits.TaskFacts, 'name' | 'headers' | 'form' | 'approval'> & About)
  | ({ type: 'TaskRelabeled' } & Label & About)
  | ({ type: 'TaskFellDue'; date: 'due' | 'followUp' } & About)
  /** Who decided, and on what. */
  | ({ type: 'TaskCompleted'; by?: Who; revision: number; variables: JsonObject; evidence?: JsonObject } & About)
  | ({ type: 'TaskCanceled' } & About);

/** An event about one grant. Its number is the serial of the approval's task. */
interface OfGrant {
  grant: number;
  elementId: string;
}

/** What becomes of an approval between its decision and the step that acts on it. */
export type ApprovalEvent =
  | ({
      type: 'ApprovalGranted';
      activation: number;
      expiresAt?: number;
      watched: Watch[];
      values: Json[];
      anchor: Anchor;
      toSkip: string[];
    } & OfGrant)
  /** The decision itself has set some of the evidence. */
  | ({ type: 'ApprovalAmended'; values: Json[] } & OfGrant)
  | ({ type: 'ApprovalOutdated'; changes: EvidenceChange[] } & OfGrant)
  /** A token has ended, and leaves its grants to the loop or sub-process around it. These are all that it now yields. */
  | ({ type: 'ApprovalsGathered'; grants: number[] } & At)
  /** The sub-process around it has ended, or the flow has come back to it. Without `anchor` it cannot be asked for again. */
  | ({ type: 'ApprovalMoved'; anchor?: Anchor } & OfGrant)
  /** The event `elementId` has been waited for. */
  | { type: 'ApprovalsCarried'; grants: number[]; elementId: string }
  /** `usedBy` is the step. With `despite`, it had lapsed, and whoever resolved the incident let the step go on. */
  | ({ type: 'ApprovalUsed'; usedBy: string; despite?: Waits.Lapse } & Use & OfGrant)
  /** The job that used it is known to have done nothing. */
  | ({ type: 'ApprovalReturned'; carrier: number } & OfGrant)
  /** Its tokens are taken off the flows, those of other branches are `restored` to their joins, and it is asked for again. */
  | ({ type: 'ApprovalLapsed'; reason: Waits.Lapse; restored: JoinedToken[] } & OfGrant)
  /** Nothing carries it any more. */
  | ({ type: 'ApprovalClosed' } & OfGrant);

export type WaitEvent =
  | ({ type: 'TimerArmed' } & Waits.WaitOwner & Waits.TimerFacts)
  | ({
      type: 'TimerFired';
      purpose?: Waits.TimerPurpose;
      dueAt: number;
      lateMs: number;
      /** An operator has fired it before it was due. */
      early?: true;
      nextDueAt?: number;
      cycle?: Cycle;
    } & About)
  | ({ type: 'TimerRescheduled'; dueAt: number; wasDueAt: number } & About)
  | ({ type: 'SubscriptionOpened' } & Waits.WaitOwner & Waits.SubscriptionFacts)
  | ({
      type: 'MessageReceived' | 'SignalReceived';
      name: string;
      messageId?: string;
      kept?: number;
      variables: JsonObject;
    } & About)
  | ({ type: 'ConditionWatched' } & Waits.WaitOwner & Waits.ConditionFacts)
  | ({ type: 'ConditionChanged'; holds: boolean; final?: true } & About)
  | ({
      type: 'ChildStarted';
      definition: DefinitionRef;
      variables: JsonObject;
      wantsChangesOnly?: true;
      undoneCalls?: number;
    } & Waits.WaitOwner &
      Waits.ChildFacts)
  | ({
      type: 'ChildEnded';
      status: Exclude<Status, 'running'> | 'refused';
      variables: JsonObject;
      undone?: true;
      hasEffects?: true;
    } & About)
  | ({ type: 'ChildCanceled'; workflowId: string; policy?: 'cancel' | 'detach' } & About)
  | ({ type: 'CallersAsked'; variables: JsonObject } & Waits.WaitOwner & Waits.QuestionFacts)
  | ({ type: 'CallersAnswered'; caught: boolean } & About)
  | ({ type: 'IncidentRaised' } & Waits.WaitOwner & Waits.IncidentFacts)
  | ({ type: 'IncidentResolved'; action: 'retry' | 'complete' | 'throw'; by?: Who } & About)
  | ({ type: Exclude<CancellationType, 'TaskCanceled'> } & About);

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
  /** What an operator asked for. The events after it carry it out. `despite` has the guards that were overridden. */
  | { type: 'InstanceModified'; activate: string[]; terminate: string[]; despite?: Caution[] }
  | ({ type: 'ConditionsTested'; conditions: TestedCondition[] } & At)
  /** `read` names the variables that it asked for. */
  | ({
      type: 'DecisionEvaluated';
      decisionId: string;
      version: number;
      trace: EvaluatedDecision[];
      read?: string[];
    } & At)
  | ({ type: 'SignalThrown'; name: string; variables: JsonObject; lastSerial: number; operationKey: string } & At)
  | ({ type: 'ThrowCaught'; thrown: Waits.Thrown; caughtBy: string } & At)
  | ({ type: 'ThrowPassedOn'; thrown: Waits.Thrown; variables: JsonObject; origin: Origin } & At)
  | ({ type: 'ThrowAnswered'; thrown: Waits.Thrown; caught: boolean; ends?: true; origin: Origin } & At);

export type Event =
  | InstanceEvent
  | FlowEvent
  | LoopEvent
  | CompensationEvent
  | EffectEvent
  | JobEvent
  | TaskEvent
  | ApprovalEvent
  | WaitEvent
  | Note;
export type EventOf<Type extends Event['type']> = Event & { type: Type };
