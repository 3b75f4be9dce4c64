import type { Cycle } from '@millrace/bpmn';
import type { Attempt, Failure } from '../events.ts';
import type { Label, Person } from './people.ts';
import type { Position, Retry } from './position.ts';

export interface WaitOwner {
  /** Counted by the instance. Together with the instance's key it makes the key of a job, task, timer or incident. */
  serial: number;
  activation: number;
  /** For a timer, subscription or condition, the event that it triggers. Otherwise the activation's own element. */
  elementId: string;
}

export interface JobFacts {
  jobType: string;
  operationKey: string;
  maxAttempts: number;
  headers?: Record<string, string>;
  /** The operation key that this job undoes. */
  compensates?: string;
  /** That step never answered, so none of its results are among the variables. */
  inDoubt?: true;
  /** Absent for a task's own job. */
  position?: Position;
  /** Higher goes first. Absent for 0. */
  priority?: number;
  /** The longest that a lease may last without a heartbeat. */
  heartbeatMs?: number;
  /** Handing it out is a command, because an effect, a time-out or an approval depends on when that happened. */
  tracked?: true;
  /** Its number in the ledger. */
  effect?: number;
  statusJobType?: string;
  /** For a status job, the serial of the job whose outcome it asks for. */
  asksAbout?: number;
}

/**
 * Only a tracked job is ever `running`; any other stays `ready` while it is leased. A `held` job is not on offer: it has
 * an incident or a status job, or has thrown an error that is on its way to a caller.
 */
export type JobStatus = 'ready' | 'running' | 'backingOff' | 'held';

export interface JobProgress {
  status: JobStatus;
  /** The number of the attempt that is running or comes next. */
  attempt: number;
  /** Failed attempts since the job was created or its incident resolved. */
  failures: number;
  /** The last attempt of a tracked job that was handed out. */
  handOut?: Attempt;
  /** An answer to an attempt below this number comes too late. */
  staleBefore?: number;
  /** The first attempt whose outcome is not known, and when the receiver first saw the key. */
  doubt?: { attempt: number; since?: number };
  /** Kept for when the status job has answered. */
  lastFailure?: Failure;
  /** It has given up, and only a person can grant another attempt. */
  final?: true;
  /** Its step was interrupted. It is kept only to learn its outcome. */
  interrupted?: true;
}

/** One version of a form. The key is the host's. */
export interface FormRef {
  key: string;
  id: string;
}

/** Why a decision no longer counts. */
export type Lapse = 'expired' | 'evidenceChanged';

/** Usernames and groups are in lower case. */
export interface TaskFacts extends Label {
  name: string;
  revision: number;
  headers?: Record<string, string>;
  assignee?: string;
  candidateUsers?: string[];
  candidateGroups?: string[];
  /** The ids that `distinctFrom` bars: of those who did the steps, and of those on whose behalf. */
  excluded?: string[];
  priority?: number;
  dueAt?: number;
  followUpAt?: number;
  form?: FormRef;
  approval?: { evidence: string[]; expiresAfterMs?: number; askedAgain?: Lapse };
}

export type TimeoutKind = 'scheduleToStart' | 'startToClose' | 'scheduleToClose' | 'heartbeat' | 'lease';

export type TimerPurpose =
  | Exclude<TimeoutKind, 'heartbeat' | 'lease'>
  | 'backOff'
  | 'keyRetention'
  | 'approval'
  | 'reminder'
  | 'due'
  | 'followUp'
  | 'runTimeout'
  | 'executionTimeout';

export interface TimerFacts {
  dueAt: number;
  cycle?: Cycle;
  /** Absent for a timer that is drawn in the diagram. */
  purpose?: TimerPurpose;
  /** The serial of the job, task or incident that it serves. */
  of?: number;
}

export interface SubscriptionFacts {
  channel: 'message' | 'signal';
  name: string;
  /** Empty for a signal. */
  correlationKey: string;
  /** It stays open after a delivery, as that of a non-interrupting event does. */
  repeats: boolean;
}

export interface ConditionFacts {
  /** Which of the event's triggers it is. */
  index: number;
}

export interface ChildFacts {
  workflowId: string;
}

export interface Thrown {
  kind: 'error' | 'escalation';
  code: string;
}

/** An error or escalation that nothing here catches holds its token while the callers are asked. */
export interface QuestionFacts {
  thrown: Thrown;
  from: Retry;
}

export interface IncidentFacts {
  code: string;
  message: string;
  owner: string;
  retry: Retry;
  errorType?: string;
  /** The entry of the ledger that it is about. */
  effect?: number;
}

type WaitFor<Kind extends string, Facts> = { kind: Kind; since: number } & WaitOwner & Facts;

export type JobWait = WaitFor<'job', JobFacts & JobProgress>;
export type TaskWait = WaitFor<'task', TaskFacts & { delegatedBy?: Person }>;
export type TimerWait = WaitFor<'timer', TimerFacts>;
export type SubscriptionWait = WaitFor<'subscription', SubscriptionFacts>;
export type ConditionWait = WaitFor<'condition', ConditionFacts & { holds: boolean }>;
export type ChildWait = WaitFor<'child', ChildFacts>;
export type QuestionWait = WaitFor<'question', QuestionFacts>;
export type IncidentWait = WaitFor<'incident', IncidentFacts & { reminders?: number }>;

/** Something outside the engine's own steps that an activation waits for. */
export type Wait =
  | JobWait
  | TaskWait
  | TimerWait
  | SubscriptionWait
  | ConditionWait
  | ChildWait
  | QuestionWait
  | IncidentWait;

export type WaitOf<Kind extends Wait['kind']> = Extract<Wait, { kind: Kind }>;
