/** What most kinds of element have. */
import { is } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { oneOf } from './choices.ts';
import { hasDefinition } from './events.ts';
import {
  attribute,
  COUNT,
  DURATION,
  dynamic,
  folded,
  list,
  TEXT,
  type Item,
  type List,
  type Section,
} from './items.ts';
import { headerList, JOB_TYPE } from './job.ts';
import { at, child, extension, members } from './place.ts';

export function mappingSection(element: ModdleElement): Section {
  const mappings = extension(at(element), 'zeebe:IoMapping');
  const listFor = (way: 'input' | 'output', type: string): List =>
    list(way, members(mappings, `${way}Parameters`, type), (mapping) => [
      attribute(at(mapping), `${way}.target`, TEXT),
      dynamic(at(mapping), `${way}.source`, TEXT, { fallback: '=' }),
    ]);
  return folded('mappings', listFor('input', 'zeebe:Input'), listFor('output', 'zeebe:Output'));
}

export function listenerSection(element: ModdleElement): Section | undefined {
  const listeners = members(extension(at(element), 'zeebe:ExecutionListeners'), 'listeners', 'zeebe:ExecutionListener');
  const runsNone = is(element, 'bpmn:BoundaryEvent') && hasDefinition(element, 'Compensate');
  if (runsNone && listeners.all().length === 0) return undefined;
  const times = is(element, 'bpmn:EventBasedGateway')
    ? oneOf('listener.start')
    : oneOf('listener.start', 'listener.end');
  const itemsOf = (listener: ModdleElement): Item[] => [
    attribute(at(listener), 'executionListener.eventType', times),
    dynamic(at(listener), 'executionListener.type', JOB_TYPE),
    dynamic(at(listener), 'executionListener.retries', COUNT, { fallback: '3' }),
    headerList(child(at(listener), 'headers', 'zeebe:TaskHeaders')),
  ];
  return folded('listeners', list('executionListener', listeners, itemsOf, { initial: { eventType: 'start' } }));
}

export function ownerSection(element: ModdleElement): Section {
  const owner = extension(at(element), 'millrace:Owner');
  return folded(
    'owner',
    attribute(owner, 'owner.group', { kind: 'text', known: 'groups' }),
    attribute(owner, 'owner.remindEvery', DURATION),
  );
}
