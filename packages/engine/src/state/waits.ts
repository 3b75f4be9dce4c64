import type { Cycle } from '@millrace/bpmn';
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
  /** Absent for a task's own job. */
  position?: Position;
}

/** A `held` job is not on offer: it has an incident, or has thrown an error that is on its way to a caller. */
export type JobStatus = 'ready' | 'backingOff' | 'held';

export interface JobProgress {
  status: JobStatus;
  /** The number of the attempt that is running or comes next. */
  attempt: number;
  /** Failed attempts since the job was created or its incident resolved. */
  failures: number;
}

export interface TaskFacts {
  name: string;
  revision: number;
  headers?: Record<string, string>;
}

export interface TimerFacts {
  dueAt: number;
  cycle?: Cycle;
  /** The job whose back-off this is. */
  job?: number;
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
}

type WaitFor<Kind extends string, Facts> = { kind: Kind; since: number } & WaitOwner & Facts;

export type JobWait = WaitFor<'job', JobFacts & JobProgress>;
export type TaskWait = WaitFor<'task', TaskFacts>;
export type TimerWait = WaitFor<'timer', TimerFacts>;
export type SubscriptionWait = WaitFor<'subscription', SubscriptionFacts>;
export type ConditionWait = WaitFor<'condition', ConditionFacts & { holds: boolean }>;
export type ChildWait = WaitFor<'child', ChildFacts>;
export type QuestionWait = WaitFor<'question', QuestionFacts>;
export type IncidentWait = WaitFor<'incident', IncidentFacts>;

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
