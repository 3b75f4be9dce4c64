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
  checkpoint: Json;
  /** Fires if the job's step is interrupted while the handler runs. */
  readonly signal: AbortSignal;
  saveCheckpoint(this: void, checkpoint: Json): Promise<void>;
}

/** Returns an object of variables, or nothing. A `BpmnError` is thrown in the diagram; any other error fails the attempt. */
export type JobHandler<Input = JsonObject> = (job: Job<Input>) => unknown;

/** By job type. */
export type JobHandlers<Input = JsonObject> = Record<string, JobHandler<Input>>;
