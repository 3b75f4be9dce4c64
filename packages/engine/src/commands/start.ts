import { FACTS_NAME, type CatchEvent, type Process, type Trigger } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import type { EventOf } from '../events.ts';
import { armWorkflowDeadline } from '../run/canceling.ts';
import type { Context } from '../run/context.ts';
import { abridge } from '../run/incidents.ts';
import { begin, open } from '../run/lifecycle.ts';
import type { Run } from '../run/run.ts';
import { setLocal } from '../run/variables.ts';
import { startFacts } from '../state/facts.ts';
import { ROOT } from '../state/instance.ts';
import { getOwn } from '../state/records.ts';
import { Rejected } from './rejection.ts';
import type { Start } from './types.ts';

const triggeredBy = ({ root }: Process, { startEventId }: Start): CatchEvent | undefined =>
  root.startEvents.find(({ id }) => id === startEventId);

/**
 * A start that names no event begins at the first conditional start event that holds for its variables, if there is
 * one. A call always begins at the none start event.
 */
export function withStartEvent({ root }: Process, command: Start, { now, limits }: Context): Start {
  // The run before it has ended, so this start must not be refused, whatever the new version begins with.
  if (command.identity.continues && root.startEvents.every(({ triggers }) => triggers.length > 0)) {
    return { ...command, startEventId: root.startEvents[0]?.id };
  }
  if (command.startEventId !== undefined || command.identity.caller) return command;
  const variable = (name: string): Json | undefined =>
    name === FACTS_NAME ? startFacts(command.identity.starter) : getOwn(command.variables, name);
  const holds = (trigger: Trigger): boolean => {
    if (trigger.kind !== 'conditional') return false;
    const evaluation = trigger.condition.evaluate({ variable, now, budget: limits.expressionSteps });
    return evaluation.ok && evaluation.value === true;
  };
  const event = root.startEvents.find(({ triggers }) => triggers.some(holds));
  return event ? { ...command, startEventId: event.id } : command;
}

function noWayToStart({ id, root }: Process): Rejected {
  const triggers = root.startEvents.flatMap((event) => event.triggers);
  const conditions = triggers.flatMap((trigger) => (trigger.kind === 'conditional' ? [trigger.condition.source] : []));
  if (conditions.length > 0) {
    const message =
      `Process "${id}" starts only if its input meets a condition: ${abridge(conditions.join(', or '), 500)}. ` +
      'Correct the input, or add a plain start event.';
    return new Rejected('conflict', 'NO_START_CONDITION_MET', message);
  }
  const kinds = [...new Set(triggers.map(({ kind }) => kind))];
  const message = `Process "${id}" starts only by ${kinds.join(' or ')}. Start it that way, or add a plain start event.`;
  return new Rejected('conflict', 'NO_NONE_START_EVENT', message);
}

/** The first event of an instance. What a start event maps stays out of the root until it is mapped. */
export function firstEvent(process: Process, command: Start): EventOf<'InstanceStarted'> {
  const { startEvents } = process.root;
  const event = triggeredBy(process, command);
  if (!event && startEvents.length > 0 && startEvents.every(({ triggers }) => triggers.length > 0)) {
    throw noWayToStart(process);
  }
  const variables = event && event.outputs.length > 0 ? {} : command.variables;
  const { targetMs } = process;
  return { type: 'InstanceStarted', identity: command.identity, variables, ...(targetMs && { targetMs }) };
}

export function start(run: Run, command: Start): void {
  const root = run.activation(ROOT);
  armWorkflowDeadline(run);
  for (const message of command.kept ?? []) run.emit({ type: 'MessageKept', ...message });
  const event = triggeredBy(run.process, command);
  if (event) {
    const activation = open(run, root, event, { triggered: true });
    if (event.outputs.length > 0) setLocal(run, activation, command.variables);
  }
  begin(run, root);
}
