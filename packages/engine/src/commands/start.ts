import type { CatchEvent, Process } from '@millrace/bpmn';
import type { EventOf } from '../events.ts';
import { begin, open } from '../run/lifecycle.ts';
import type { Run } from '../run/run.ts';
import { setLocal } from '../run/variables.ts';
import { ROOT } from '../state/instance.ts';
import { Rejected } from './rejection.ts';
import type { Start } from './types.ts';

const triggeredBy = ({ root }: Process, { startEventId }: Start): CatchEvent | undefined =>
  root.startEvents.find(({ id }) => id === startEventId);

/** The first event of an instance. What a start event maps stays out of the root until it is mapped. */
export function firstEvent(process: Process, command: Start): EventOf<'InstanceStarted'> {
  const { startEvents } = process.root;
  const event = triggeredBy(process, command);
  if (!event && startEvents.length > 0 && startEvents.every(({ triggers }) => triggers.length > 0)) {
    const kinds = new Set(startEvents.flatMap(({ triggers }) => triggers.map(({ kind }) => kind)));
    throw new Rejected(
      'conflict',
      'NO_NONE_START_EVENT',
      `Process "${process.id}" starts only by ${[...kinds].join(' or ')}. Start it that way, or add a plain start event.`,
    );
  }
  const variables = event && event.outputs.length > 0 ? {} : command.variables;
  return { type: 'InstanceStarted', identity: command.identity, variables };
}

export function start(run: Run, command: Start): void {
  const root = run.activation(ROOT);
  const event = triggeredBy(run.process, command);
  if (event) {
    const activation = open(run, root, event, { triggered: true });
    if (event.outputs.length > 0) setLocal(run, activation, command.variables);
  }
  begin(run, root);
}
