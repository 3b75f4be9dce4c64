import type { CatchEvent } from '../../model/nodes.ts';
import type { Trigger } from '../../model/events.ts';
import { definitionsOf, reportMisplaced } from '../events/definitions.ts';
import { TRIGGER_READERS } from '../events/index.ts';
import { isLink } from '../events/link.ts';
import { readFormChoice } from '../extensions/form.ts';
import { readMappings } from '../extensions/mappings.ts';
import type { Source } from '../source.ts';
import { readFlag } from '../values.ts';
import { readNode, type Scope } from './node.ts';

export function readStartEvent(source: Source, scope: Scope): CatchEvent {
  const event = readEvent('startEvent', source, scope);
  const interrupting = readFlag(source, source.element, 'isInterrupting', true);
  if (source.element.parent?.name !== 'process') {
    return { ...event, interrupting: interrupting || event.triggers.length === 0 };
  }
  if (event.triggers.length === 0) return { ...event, ...readFormChoice(source) };
  // The message may have a key for the sake of other events, but there is no instance here to take it from.
  const withoutKey = (trigger: Trigger): Trigger =>
    trigger.kind === 'message' ? { kind: 'message', name: trigger.name } : trigger;
  return { ...event, triggers: event.triggers.map(withoutKey) };
}

export function readIntermediateCatchEvent(source: Source, scope: Scope): CatchEvent {
  return readEvent('catchEvent', source, scope);
}

export function readBoundaryEvent(source: Source, scope: Scope): CatchEvent {
  const interrupting = readFlag(source, source.element, 'cancelActivity', true);
  return { ...readEvent('boundaryEvent', source, scope), interrupting };
}

function readEvent(kind: CatchEvent['kind'], source: Source, scope: Scope): CatchEvent {
  const definitions = definitionsOf(source);
  if (definitions.length === 0 && kind !== 'startEvent' && !source.element.child('eventDefinitionRef')) {
    source.report('INVALID_EVENT', 'waits for nothing. Make it a message, timer, signal or conditional event.');
  }

  const triggers: Trigger[] = [];
  for (const definition of definitions) {
    const read = TRIGGER_READERS.get(definition.name);
    if (read) triggers.push(read(source, definition));
    else if (kind !== 'catchEvent' || !isLink(definition)) reportMisplaced(source, definition);
    else if (definitions.length > 1) {
      source.report('INVALID_EVENT', 'is a link with further definitions. Give the link an event of its own.');
    }
  }
  return {
    kind,
    ...readNode(source, scope),
    ...readMappings(source),
    triggers,
    needsAll: readFlag(source, source.element, 'parallelMultiple', false) && triggers.length > 1,
    interrupting: true,
  };
}
