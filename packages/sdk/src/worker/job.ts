import type { Json, LeasedJob, Variables } from '@millrace/api';

/** One attempt of a job. Pass its `operationKey`, which is the same on every attempt, to the services that you call. */
export interface Job<Input = Variables> extends Omit<LeasedJob, 'variables' | 'leaseToken'> {
  variables: Input;
  /** Fires when the lease is lost or the job is gone. A result that the handler returns all the same is still offered. */
  readonly signal: AbortSignal;
  /** Stores progress, which a later attempt finds in `checkpoint`. It rejects if the lease is lost. */
  saveCheckpoint(this: void, checkpoint: Json): Promise<void>;
}

/** Returns an object of variables, or nothing. A `BpmnError` is thrown in the diagram; any other error fails the attempt. */
export type JobHandler<Input = Variables> = (job: Job<Input>) => unknown;

export type JobHandlers<Input = Variables> = Record<string, JobHandler<Input>>;
