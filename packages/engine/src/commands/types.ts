import type { Process } from '@millrace/bpmn';
import type { JsonObject } from '@millrace/feel';
import type { Attempt, Failure, Origin, ResetOrigin } from '../events.ts';
import type { Overrides } from '../migration/mapping.ts';
import type { DefinitionRef, Identity, Status } from '../state/instance.ts';
import type { Actor, Mender, Who } from '../state/people.ts';
import type { Thrown } from '../state/waits.ts';

export interface Start {
  type: 'Start';
  identity: Identity;
  variables: JsonObject;
  /** The message, signal or timer start event that fired. Without it, a conditional or the none start event. */
  startEventId?: string;
  /** The messages that the run before it did not take. */
  kept?: { name: string; variables: JsonObject }[];
}

export interface Modification {
  /** The element whose own variables are set. Without it, the process. */
  scope?: string;
  /** Ids of elements and of flows. */
  activate?: string[];
  terminate?: string[];
  /** An activation. Nothing beside it is matched. */
  within?: number;
  /** The elements whose guards are overridden. */
  despite?: string[] | 'all';
}

/** What can be asked of an instance that exists. */
export type InstanceCommand =
  /** These two are for tracked jobs only. */
  | { type: 'HandOutJob'; serial: number; attempt: Attempt }
  | { type: 'ReturnJob'; serial: number; attempt: Attempt }
  | { type: 'CompleteJob'; serial: number; attempt: Attempt; variables: JsonObject }
  | { type: 'FailJob'; serial: number; attempt: Attempt; failure: Failure }
  | { type: 'ThrowFromJob'; serial: number; attempt: Attempt; code: string; message?: string; variables: JsonObject }
  /** Without an `actor`, here and in `ResolveIncident`, it comes from a program that has no name. */
  | { type: 'CompleteTask'; serial: number; actor?: Actor; revision?: number; variables: JsonObject }
  | { type: 'ClaimTask'; serial: number; actor: Actor }
  | { type: 'ReleaseTask'; serial: number; actor: Actor }
  | { type: 'ReassignTask'; serial: number; actor: Actor; to: Actor; note?: string }
  | { type: 'DelegateTask'; serial: number; actor: Actor; to: Actor; note?: string }
  /** What is left out stays as it is. Null removes a date. */
  | {
      type: 'ScheduleTask';
      serial: number;
      actor: Actor;
      priority?: number;
      dueAt?: number | null;
      followUpAt?: number | null;
    }
  /** `dueAt` tells one repetition of a cycle from the next, so that none fires twice. */
  | { type: 'FireTimer'; serial: number; dueAt: number }
  | { type: 'Deliver'; serial: number; messageId?: string; variables: JsonObject }
  | {
      type: 'ResolveIncident';
      serial: number;
      /** Further incidents, resolved in the same way: all of them, or none. */
      others?: number[];
      actor?: Actor;
      action: 'retry' | 'complete' | 'throw';
      code?: string;
      /** What the person has found out about the effect that the incident is about. */
      effect?: 'absent' | 'unknown';
      variables: JsonObject;
    }
  | ({ type: 'Modify'; variables: JsonObject; by?: Mender } & Modification)
  | { type: 'FireTimersNow'; serials: number[] }
  | { type: 'RescheduleTimers'; timers: { serial: number; dueAt: number }[] }
  /** `process` is the diagram of `definition`, another version of the instance's own process. */
  | { type: 'Migrate'; definition: DefinitionRef; process: Process; mapping?: Overrides; by?: Mender }
  | { type: 'Signal'; name: string; variables: JsonObject }
  | { type: 'Update'; name: string; variables: JsonObject }
  | { type: 'Cancel'; byCaller?: true; by?: Who }
  /** With `byReset` a new run takes over, and with it the first `keptEffects` entries of the ledger. */
  | { type: 'Terminate'; byCaller?: true; byReset?: { keptEffects: number }; byForce?: true }
  /** See `planReset`. */
  | {
      type: 'Reset';
      origin: ResetOrigin;
      messages: NonNullable<Start['kept']>;
      variables: JsonObject;
    }
  | { type: 'Continue' }
  | {
      type: 'EndChild';
      serial: number;
      status: Exclude<Status, 'running'> | 'refused';
      variables: JsonObject;
      /** It undid all its work, so calling it again is new work. */
      undone?: true;
      /** It completed, and it or a workflow that it called has effects standing. */
      hasEffects?: true;
      /** The effects that it left, in words. */
      standing?: string[];
      /** It was refused because the engine threw this at its start. */
      fault?: string;
    }
  | { type: 'CatchFromChild'; serial: number; thrown: Thrown; variables: JsonObject; origin: Origin }
  | { type: 'AnswerThrow'; serial: number; caught: boolean; ends?: true };

export type Command = Start | InstanceCommand;
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;
