import type { Json, JsonObject } from '@millrace/feel';

/** One attempt of a job, with the fields that the SDK's `Job` has, so that a worker's handlers run here unchanged. */
export interface Job<Input = JsonObject> {
  key: string;
  type: string;
  attempt: number;
  operationKey: string;
  workflowId: string;
  workflowType: string;
  executionId: string;
  elementId: string;
  variables: Input;
  headers: Record<string, string>;
  compensates: string | null;
  inDoubt?: true;
  checkpoint: Json;
  heartbeatMs?: number;
  /** Fires if the step is interrupted, or the attempt times out or loses its lease. `reason.code` says which. */
  readonly signal: AbortSignal;
  saveCheckpoint(this: void, checkpoint: Json): Promise<void>;
}

/** An attempt in the test's own hands. It hangs until it is answered, times out or loses its lease. */
export interface TakenJob extends Job {
  complete(variables?: object): Promise<void>;
  /** Ends it as a handler that throws this error would: a `BpmnError` is thrown in the diagram. */
  fail(error: unknown): Promise<void>;
  /** Its worker dies without an answer. */
  loseLease(): Promise<void>;
}

/** Returns an object of variables, or nothing. A `BpmnError` is thrown in the diagram; any other error fails the attempt. */
export type JobHandler<Input = JsonObject> = (job: Job<Input>) => unknown;

/** By job type. */
export type JobHandlers<Input = JsonObject> = Record<string, JobHandler<Input>>;
