import type { Resource } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import type { Deployment } from '../host/deployments.ts';
import type { Someone } from '../host/people.ts';

// Fields are named as in the HTTP API, so that a host on a real server can pass its answers on as they are.

export interface InstanceSummary {
  executionId: string;
  workflowId: string;
  workflowType: string;
  version: number;
}

export interface InstanceView {
  status: string;
  variables: JsonObject;
  active: string[];
  incidents: { elementId: string; message: string }[];
}

export interface HistoryEntry {
  type: string;
  elementId?: string;
  /** Of a `JobFailed`. */
  message?: unknown;
}

/** A job or a user task, with the variables that it sees now. */
export interface OpenWork {
  kind: 'job' | 'task';
  key: string;
  executionId: string;
  elementId: string;
  variables: JsonObject;
  /** False for a job that is backing off, or is held by an incident. */
  onOffer: boolean;
}

export interface PublishedMessage {
  name: string;
  correlationKey: string;
  ttl: string;
  messageId?: string;
  variables: JsonObject;
}

export interface IncidentAnswer {
  action: 'retry' | 'complete' | 'throw';
  variables: JsonObject;
  /** Of the error to throw. */
  code?: string;
  /** What is known of the effect in doubt. */
  effect?: 'absent' | 'unknown';
}

/**
 * An engine that starts empty and has a stopped clock. Each call that changes something resolves only once nothing more
 * can happen without outside input, timers that are already due included. A refusal is thrown, and fails the step.
 */
export interface ScenarioHost {
  /** A refused deployment is no exception: it answers with its problems. */
  deploy(resources: Resource[]): Promise<Deployment>;
  /** `by` is a username. */
  start(processId: string, variables: JsonObject, by?: string): Promise<void>;
  completeJob(job: OpenWork, variables: JsonObject): Promise<void>;
  failJob(job: OpenWork, message: string, retryable: boolean): Promise<void>;
  throwFromJob(job: OpenWork, code: string, variables: JsonObject): Promise<void>;
  completeTask(task: OpenWork, variables: JsonObject, person?: Someone): Promise<void>;
  resolveIncident(key: string, resolution: IncidentAnswer): Promise<void>;
  /** A repeated `messageId` is dropped without an exception. */
  publish(message: PublishedMessage): Promise<void>;
  broadcast(name: string, variables: JsonObject): Promise<void>;
  advance(duration: string): Promise<void>;
  setVariables(instance: InstanceSummary, variables: JsonObject): Promise<void>;
  /** Starts a step of an ad-hoc sub-process. */
  activate(instance: InstanceSummary, elementId: string): Promise<void>;
  cancel(instance: InstanceSummary): Promise<void>;
  terminate(instance: InstanceSummary): Promise<void>;

  /** All of them, called ones included, oldest first. */
  instances(): Promise<InstanceSummary[]>;
  read(instance: InstanceSummary): Promise<InstanceView>;
  history(instance: InstanceSummary): Promise<HistoryEntry[]>;
  /** The element's open jobs and tasks in all instances, oldest first. */
  work(elementId: string): Promise<OpenWork[]>;
  /** The keys of the element's open incidents in all instances, oldest first. */
  incidents(elementId: string): Promise<string[]>;

  /** Called once the scenario has ended, whether it passed or not. */
  close?(): Promise<void>;
}

/** Makes the host for one scenario. `clock` is RFC 3339. */
export type OpenHost = (options: { clock: string }) => ScenarioHost | Promise<ScenarioHost>;
