import type { ActionPreview, Caution } from '@millrace/api';
import { activeElements, openWaits, type Event } from '@millrace/engine';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import { distinct } from '../support/collections.ts';
import type { Decider } from '../write-path/decider.ts';

const MAX_INCIDENTS = 20;

const eventsOf = ({ changes }: Decider, { key }: InstanceCopy): Event[] =>
  changes.get(key)?.commands.flatMap(({ events }) => events) ?? [];

export const guardsPassed = (decider: Decider, copy: InstanceCopy): Caution[] =>
  eventsOf(decider, copy).flatMap((event) => (event.type === 'InstanceModified' ? (event.despite ?? []) : []));

/** Where the commands of a rehearsal have left an instance. */
export function aftermathOf(decider: Decider, copy: InstanceCopy): Promise<ActionPreview['after']> {
  const events = eventsOf(decider, copy);
  const inDoubt = events.flatMap((event) =>
    event.type === 'EffectChanged' && event.interrupted && event.state === 'unknown' ? event.elementId : [],
  );
  return copy.read(decider.sql, (state) => ({
    status: state.status,
    active: distinct(activeElements(state)),
    stopped: distinct(events.flatMap((event) => (event.type === 'ElementTerminated' ? event.elementId : []))),
    incidents: openWaits(state, 'incident')
      .slice(0, MAX_INCIDENTS)
      .map(({ code, elementId, message }) => ({ code, elementId, message })),
    inDoubt: distinct(inDoubt),
  }));
}
