import type { Json, LeasedJob, Variables } from '@millrace/api';

/** One attempt of a job. Pass its `operationKey`, which is the same on every attempt, to the services that you call. */
export interface Job<Input = Variables> extends Omit<LeasedJob, 'variables' | 'leaseToken'> {
  variables: Input;
  /** Fires when the lease is lost, or the job is cancelled or gone. A result that the handler returns all the same is still offered. */
  readonly signal: AbortSignal;
  /** Stores progress, which a later attempt finds in `checkpoint`. It rejects if the lease is lost. */
  saveCheckpoint(this: void, checkpoint: Json): Promise<void>;
}

/** Returns an object of variables, or nothing. A `BpmnError` is thrown in the diagram; any other error fails the attempt. */
export type JobHandler<Input = Variables> = (job: Job<Input>) => unknown;

/** With the `JobType` that `millrace types` writes, a worker may handle any of those types, and no other. */
export type JobHandlers<Input = Variables, Type extends string = string> = string extends Type
  ? Record<string, JobHandler<Input>>
  : Partial<Record<Type, JobHandler<Input>>>;

/** What a job of a `statusJobType` found out about the operation whose key it was given. */
export interface StatusResult<Result extends object = Variables> {
  effect: 'applied' | 'absent' | 'partial' | 'unknown';
  /** If it was applied, the variables that the doubtful job would have returned. */
  result?: Result;
}
