import type { JsonObject } from '@millrace/feel';
import { Refusal } from '@millrace/testing';
import { openWaits, type Actor, type TaskWait } from '../index.ts';
import { must } from '../state/records.ts';
import { element, tag, type Options } from './diagram.ts';
import { Stage } from './stage.ts';

type Attributes = Record<string, string>;

export const person = (id: string, ...groups: string[]): Actor => ({ id, name: id.toUpperCase(), groups });

export const [ann, bob, cat] = [person('ann', 'Finance'), person('bob', 'finance'), person('cat', 'finance')];
export const stranger = person('sam', 'sales');
export const operator: Actor = { ...person('ops', 'operators'), supervises: true };

export const standingIn = (actor: Actor, ...absent: Actor[]): Actor => ({ ...actor, standsInFor: absent });

/** A user task, by default for the group `finance`. */
export function task(
  id: string,
  { assignment = { candidateGroups: 'finance' }, ...options }: Options & { assignment?: Attributes } = {},
): string {
  const extensions = tag('zeebe:assignmentDefinition', assignment) + (options.extensions ?? '');
  return element('userTask', id, { ...options, extensions });
}

export const approval = (id: string, settings: Attributes, options: Parameters<typeof task>[1] = {}): string =>
  task(id, { ...options, extensions: tag('millrace:approval', settings) + (options.extensions ?? '') });

/** The code with which a command is refused. */
export function refusalOf(act: () => unknown): string | undefined {
  try {
    act();
  } catch (error) {
    if (error instanceof Refusal) return error.code;
    throw error;
  }
  return undefined;
}

/** A stage on which people work too. Each method acts on the oldest open task, or on that of an element. */
export class Office extends Stage {
  get tasks(): TaskWait[] {
    return openWaits(this.state, 'task');
  }

  task(elementId?: string): TaskWait {
    return must(
      this.tasks.find((one) => (elementId ?? one.elementId) === one.elementId),
      `task "${elementId}" among ${this.active.join(', ')}`,
    );
  }

  decide(actor: Actor, variables: JsonObject = {}, elementId?: string): void {
    const { serial, revision } = this.task(elementId);
    this.send({ type: 'CompleteTask', serial, actor, revision, variables });
  }

  claim(actor: Actor, elementId?: string): void {
    this.send({ type: 'ClaimTask', serial: this.task(elementId).serial, actor });
  }

  release(actor: Actor): void {
    this.send({ type: 'ReleaseTask', serial: this.task().serial, actor });
  }

  reassign(actor: Actor, to: Actor): void {
    this.send({ type: 'ReassignTask', serial: this.task().serial, actor, to });
  }

  delegate(actor: Actor, to: Actor, elementId?: string): void {
    this.send({ type: 'DelegateTask', serial: this.task(elementId).serial, actor, to });
  }

  set(variables: JsonObject): void {
    this.send({ type: 'Modify', variables });
  }

  message(name: string, variables: JsonObject = {}): void {
    this.send({ type: 'Signal', name, variables });
  }
}
