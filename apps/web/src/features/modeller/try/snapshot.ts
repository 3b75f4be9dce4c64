import type { EvaluatedDecision } from '@millrace/dmn';
import type { Choice as IncidentChoice, Status, TaskForm, TimerPurpose } from '@millrace/engine';
import type { Json, JsonObject } from '@millrace/feel';
import type { FormSchema } from '@millrace/forms';
import type { Action, Choice, Target } from '@millrace/testing';

// What passes between the page and the engine's worker. All of it is plain data.

export interface SourceFile {
  name: string;
  kind: 'bpmn' | 'dmn' | 'form' | 'scenario';
  content: string;
}

/** What an analyst can do in a run. Each is a step of a scenario, which is why a run can be saved as one. */
export type Move = Exclude<Action, { kind: 'deploy' | 'expect' }>;

export interface RunRequest {
  files: SourceFile[];
  /** The name of the diagram that is tried. */
  diagram: string;
  clock: string;
  moves: Move[];
}

/** The names of elements and processes, by their ids. */
export type Names = Map<string, string>;

export interface Place {
  file: string;
  elementId: string;
  name: string;
}

export interface Fault {
  file: string;
  elementId?: string;
  code: string;
  message: string;
}

/** A process, decision or form that is used, but is not in the project. */
export interface Missing extends Place {
  what: 'process' | 'decision' | 'form';
  id: string;
}

export type Start = Place & { processId: string; key: string } & (
    | { kind: 'plain'; form?: FormSchema; conditions: string[]; hasPeople: boolean }
    | { kind: 'message'; message: string }
    | { kind: 'signal'; signal: string }
    | { kind: 'timer'; dueAt: number }
  );

export interface JobFacts {
  kind: 'job';
  choice: Choice;
  jobType: string;
  attempt: number;
  canRetry: boolean;
  /** The step that it undoes. */
  undoes?: string;
  /** It asks whether an earlier attempt took effect. */
  isStatus: boolean;
  sees: JsonObject;
  /** The errors that something would catch. One without a code catches any. */
  errors: { code?: string; name: string }[];
}

export interface TaskFacts {
  kind: 'task';
  choice: Choice;
  title?: string;
  form: TaskForm;
  sees: JsonObject;
  assignee?: string;
  users: string[];
  groups: string[];
  /** Those whom four eyes keep from it. */
  excluded: string[];
}

export interface IncidentFacts {
  kind: 'incident';
  nth?: number;
  message: string;
  choices: IncidentChoice[];
  isAboutEffect: boolean;
  sees: JsonObject;
}

/** Something that the run waits for, and that the analyst can do about it. */
export type Offer = Place & { key: string; instance: string } & (
    | JobFacts
    | TaskFacts
    | IncidentFacts
    | { kind: 'message'; message: string; correlationKey: string }
    | { kind: 'signal'; signal: string }
    | { kind: 'timer'; dueAt: number; purpose?: TimerPurpose }
    | { kind: 'condition'; condition: string; target: Target; variables: JsonObject }
    | { kind: 'adHoc'; target: Target; steps: { id: string; name: string }[] }
  );

export type OfferOf<Kind extends Offer['kind']> = Offer & { kind: Kind };

export type Happening = Place &
  (
    | { kind: 'started' | 'reached' | 'timer' | 'interrupted' | 'undoing' | 'undone' | 'lapsed' }
    | { kind: 'ended'; status: Status }
    | { kind: 'received'; what: string }
    | { kind: 'caught'; code: string }
    | { kind: 'incident' | 'attemptFailed'; message: string }
    | { kind: 'tested'; conditions: { condition: string; result: Json }[]; taken: string[] }
    | { kind: 'decided'; decisions: EvaluatedDecision[] }
  );

/** What followed from one move. */
export interface Chapter {
  /** Absent for what happened before the first, as when a timer start event is already due. */
  move?: Move;
  happenings: Happening[];
  /** How many more there were. */
  omitted: number;
}

/** Where all the instances in one file stand. Counts are by element id. */
export interface Sheet {
  file: string;
  tokens: Map<string, number>;
  parked: Set<string>;
  /** Those whose errors keep it from running. */
  faulty: Set<string>;
  /** Elements and flows. */
  passed: Set<string>;
  interrupted: Set<string>;
  undone: Set<string>;
  /** The flows that the last move sent a token along. Those of one `wave` were taken side by side. */
  trips: { flowId: string; wave: number }[];
}

export interface InstanceShot {
  key: string;
  name: string;
  /** Among those of its process, from 1. */
  number: number;
  file: string;
  target: Target;
  status: Status;
  wasCompensated: boolean;
  variables: JsonObject;
  /** Those that the last move set. */
  changed: string[];
}

export interface Snapshot {
  /** While there is one, nothing runs. */
  faults: Fault[];
  missing: Missing[];
  names: Names;
  now: number;
  /** How many of the moves were made. */
  played: number;
  /** Why the next one could not be. */
  misfit?: Misfit;
  starts: Start[];
  offers: Offer[];
  /** How many more there are. */
  moreOffers: number;
  chapters: Chapter[];
  sheets: Sheet[];
  instances: InstanceShot[];
  /** The names of the messages and signals that the diagrams wait for anywhere. */
  listensFor: Record<'message' | 'signal', string[]>;
}

export interface Misfit {
  code?: string;
  message: string;
  /** Of a run that never comes to rest: the elements that it passes most often. */
  loop?: string[];
}
