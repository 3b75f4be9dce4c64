import { scheduleTimer, TimeError, type Dynamic, type Process, type Schedule, type Trigger } from '@millrace/bpmn';
import { isStorable, MAX_NAME_LENGTH } from '../run/expressions.ts';

/** A way in which the latest version of a process starts by itself. */
export type StartTrigger = { elementId: string } & (
  | { kind: 'message' | 'signal'; name: string }
  | { kind: 'timer'; schedule: Schedule }
);

/** A start event that cannot be armed. The deployment is refused. */
export class StartTriggerError extends Error {
  readonly elementId: string;

  constructor(elementId: string, cause: string) {
    super(`Start event "${elementId}" cannot be armed. ${cause}`);
    this.elementId = elementId;
  }
}

function textOf(elementId: string, source: Dynamic, now: number): string {
  if (typeof source === 'string') return source;
  const evaluation = source.evaluate({ variable: () => undefined, now });
  if (evaluation.ok && typeof evaluation.value === 'string' && isStorable(evaluation.value, MAX_NAME_LENGTH))
    return evaluation.value;
  throw new StartTriggerError(
    elementId,
    `"=${source.source}" must give a time, or plain text of up to ${MAX_NAME_LENGTH} characters, without any variable.`,
  );
}

function prepare(elementId: string, trigger: Trigger, now: number): StartTrigger[] {
  if (trigger.kind === 'message' || trigger.kind === 'signal') {
    return [{ elementId, kind: trigger.kind, name: textOf(elementId, trigger.name, now) }];
  }
  if (trigger.kind !== 'timer') return [];
  try {
    const schedule = scheduleTimer(trigger.form, textOf(elementId, trigger.value, now), now);
    return schedule ? [{ elementId, kind: 'timer', schedule }] : [];
  } catch (error) {
    throw error instanceof TimeError ? new StartTriggerError(elementId, error.message) : error;
  }
}

/** What to arm when a version is deployed at `now`. These replace the triggers of the version before. */
export function startTriggersOf({ root }: Process, now: number): StartTrigger[] {
  return root.startEvents.flatMap(({ id, triggers }) => triggers.flatMap((trigger) => prepare(id, trigger, now)));
}
