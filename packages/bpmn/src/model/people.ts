import type { Expression, JsonObject } from '@millrace/feel';
import type { Binding, Dynamic } from './values.ts';

/** `zeebe:assignmentDefinition`. Plain text for candidates is a list with commas. */
export interface Assignment {
  assignee?: Dynamic;
  candidateUsers?: Dynamic;
  candidateGroups?: Dynamic;
}

/** `zeebe:formDefinition`: a deployed form, or one that is kept in the diagram as `zeebe:userTaskForm`. */
export interface FormChoice {
  form?: { id: string; binding: Binding };
  embeddedForm?: JsonObject;
}

/** `millrace:approval`. */
export interface Approval {
  /** Names of variables, or paths into them with dots. */
  evidence: string[];
  expiresAfterMs?: number;
  /** Element ids. */
  distinctFrom: string[];
}

/** `millrace:case` and `millrace:column`. */
export interface LabelDefinition {
  title?: Dynamic;
  columns: { name: string; value: Dynamic; currency?: Dynamic }[];
}

/** `millrace:request`, with the form of the none start event. */
export interface RequestDefinition extends FormChoice {
  /** In lower case. Without any, every requester may start it. */
  groups: string[];
  result?: Dynamic;
}

export interface TaskSettings extends FormChoice {
  assignment: Assignment;
  dueDate?: Dynamic;
  followUpDate?: Dynamic;
  /** From 0 to `MAX_TASK_PRIORITY`. Higher goes first. */
  priority?: number | Expression;
  approval?: Approval;
  label?: LabelDefinition;
}

export const MAX_TASK_PRIORITY = 100;

/** Expressions read who started the instance and who completed its tasks under this name. No variable can hide it. */
export const FACTS_NAME = 'millrace';

/** The distinct entries of a list with commas. */
export const splitList = (text = ''): string[] => [...new Set(text.split(',').flatMap((entry) => entry.trim() || []))];
