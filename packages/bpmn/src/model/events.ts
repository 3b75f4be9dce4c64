import type { Expression } from '@millrace/feel';
import type { Dynamic, JobDefinition, UpdateDefinition } from './values.ts';

export type TimerForm = 'date' | 'duration' | 'cycle';

/** What a start, catch or boundary event, or a receive task, waits for. */
export type Trigger =
  /** Without a `correlationKey`, the key is empty. */
  | { kind: 'message'; name: Dynamic; correlationKey?: Dynamic; update?: UpdateDefinition }
  | { kind: 'signal'; name: Dynamic }
  | { kind: 'timer'; form: TimerForm; value: Dynamic }
  | { kind: 'conditional'; condition: Expression }
  /** Without a `code` it catches all. */
  | { kind: 'error'; code?: string }
  | { kind: 'escalation'; code?: string }
  | { kind: 'compensation' }
  | { kind: 'cancel' };

/** What a throw or end event does. */
export type Result =
  | { kind: 'message'; job: JobDefinition }
  | { kind: 'signal'; name: Dynamic }
  | { kind: 'escalation'; code: Dynamic }
  | { kind: 'compensation'; activityId?: string; waitForCompletion: boolean }
  | { kind: 'link'; catchId: string }
  | { kind: 'error'; code: Dynamic }
  | { kind: 'cancel' }
  | { kind: 'terminate' }
  | { kind: 'continueAsNew'; input?: Expression };
