import type { JsonObject } from '@millrace/feel';
import type { Someone } from '../host/people.ts';
import type { IncidentAnswer } from './scenario-host.ts';

/** Without `process`, it counts among all instances. `nth` counts from 1. */
export interface Target {
  process?: string;
  nth?: number;
}

/** The oldest open job or task of an element whose visible variables include `where`. */
export interface Selection {
  element: string;
  where?: JsonObject;
}

/** Of several that fit, `nth` picks a later one. It counts from 1, oldest first. */
export type Choice = Selection & { nth?: number };

/** What must be true of one instance. Only `instances` counts across all. */
export interface Expectation {
  status?: 'running' | 'completed' | 'canceled' | 'terminated' | 'timedOut' | 'continued';
  /** Exactly these elements wait, in any order. */
  active?: string[];
  /** Each of these elements has completed this many times. */
  completed?: Record<string, number>;
  /** Each of these elements was interrupted this many times. */
  terminated?: Record<string, number>;
  /** The first completions of these elements came in this order. */
  order?: string[];
  /** The root scope holds these values. Others may exist. */
  variables?: JsonObject;
  /** The root scope holds none of these names. */
  absent?: string[];
  /** That open job or task sees these values. */
  sees?: Selection & { variables: JsonObject };
  /** Exactly these elements have an open incident. */
  incidents?: string[];
  /** This many instances of each process have been created. */
  instances?: Record<string, number>;
}

export type Action =
  | { kind: 'start'; process: string; variables: JsonObject; by?: string }
  /** With `refused`, it must be refused with that code. */
  | ({ kind: 'complete'; variables: JsonObject; person?: Someone; refused?: string } & Choice)
  /** With `retryable`, only this attempt fails, and the job's retry policy applies. */
  | ({ kind: 'fail'; message: string; retryable?: boolean } & Choice)
  | ({ kind: 'throw'; code: string; variables: JsonObject } & Choice)
  | { kind: 'publish'; message: string; key: string; ttl: string; id?: string; variables: JsonObject }
  | { kind: 'broadcast'; signal: string; variables: JsonObject }
  | { kind: 'advance'; duration: string }
  | ({ kind: 'set'; variables: JsonObject } & Target)
  | ({ kind: 'resolve'; element: string; nth?: number } & IncidentAnswer)
  | ({ kind: 'activate'; element: string } & Target)
  | ({ kind: 'cancel' } & Target)
  | ({ kind: 'terminate' } & Target)
  | { kind: 'deploy'; paths: string[] }
  | ({ kind: 'expect'; expectation: Expectation } & Target);

export type Step = Action & { line: number };

export interface Scenario {
  name?: string;
  why?: string;
  clock: string;
  /** Relative to the scenario's file. */
  deploy: { paths: string[]; line: number };
  steps: Step[];
  /** In place of steps: the deployment must be refused with an error that names this element. */
  rejected?: { element: string; line: number };
}

/** A file that is no valid scenario. */
export class ScenarioError extends Error {
  override readonly name = 'ScenarioError';
  readonly line?: number;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}
