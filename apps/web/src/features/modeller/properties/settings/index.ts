import { is, partOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { t } from '../messages.ts';
import { listenerSection, mappingSection, ownerSection } from './common.ts';
import { caughtMessageSections, eventSections, interruptingField } from './events.ts';
import { flowSection, pathSection } from './flows.ts';
import { documentationField, idField, nameField } from './identity.ts';
import { attribute, DURATION, folded, note, OFF, present, section, TEXT, type Section } from './items.ts';
import { priorityField } from './job.ts';
import { leftoverSection } from './leftovers.ts';
import { labelSection, requestSection, userTaskSections } from './people.ts';
import { at, extension } from './place.ts';
import { searchSection } from './search.ts';
import { adHocSections, repetitionSection } from './repetition.ts';
import { businessRuleTaskSections, callActivitySections, scriptTaskSections, serviceTaskSections } from './tasks.ts';

const BY_TYPE: Record<string, (element: ModdleElement) => (Section | undefined)[]> = {
  'bpmn:ServiceTask': serviceTaskSections,
  'bpmn:SendTask': serviceTaskSections,
  'bpmn:UserTask': userTaskSections,
  'bpmn:ScriptTask': scriptTaskSections,
  'bpmn:BusinessRuleTask': businessRuleTaskSections,
  'bpmn:CallActivity': callActivitySections,
  'bpmn:ReceiveTask': (task) => caughtMessageSections(task, task),
  'bpmn:AdHocSubProcess': adHocSections,
  'bpmn:ExclusiveGateway': (gateway) => [pathSection(gateway)],
  'bpmn:InclusiveGateway': (gateway) => [pathSection(gateway)],
};

const details = (element: ModdleElement): Section =>
  folded(
    'details',
    idField(element, 'id'),
    documentationField(element),
    is(element, 'bpmn:Activity') && !element.triggeredByEvent && attribute(at(element), 'isForCompensation', OFF),
  );

function nodeSections(node: ModdleElement): (Section | undefined)[] {
  const doesNothing = node.$type === 'bpmn:Task' || is(node, 'bpmn:ManualTask');
  return [
    section('general', nameField(node), interruptingField(node), doesNothing && note(t('passesThrough'))),
    ...(is(node, 'bpmn:Event') ? eventSections(node) : (BY_TYPE[node.$type]?.(node) ?? [])),
    is(node, 'bpmn:Gateway') ? undefined : mappingSection(node),
    is(node, 'bpmn:Activity') ? repetitionSection(node) : undefined,
    ownerSection(node),
    listenerSection(node),
    details(node),
  ];
}

function processSections(process: ModdleElement, pool?: ModdleElement): (Section | undefined)[] {
  return [
    section(
      'general',
      pool && nameField(pool, 'pool.name'),
      nameField(process, 'process.name'),
      idField(process, 'process.id'),
      documentationField(process, 'process.documentation'),
      attribute(at(process), 'isExecutable', OFF),
    ),
    requestSection(process),
    labelSection(process),
    folded('target', attribute(extension(at(process), 'millrace:Target'), 'target.duration', DURATION)),
    ownerSection(process),
    searchSection(process),
    listenerSection(process),
    folded(
      'details',
      attribute(extension(at(process), 'zeebe:VersionTag'), 'versionTag.value', TEXT),
      priorityField(at(process)),
      pool && idField(pool, 'pool.id'),
    ),
  ];
}

function ownSections(element: ModdleElement): (Section | undefined)[] {
  const process = partOf(element, 'processRef');
  if (process) return processSections(process, element);
  if (is(element, 'bpmn:Process')) return processSections(element);
  if (is(element, 'bpmn:FlowNode')) return nodeSections(element);
  if (is(element, 'bpmn:SequenceFlow'))
    return [section('general', nameField(element)), flowSection(element), details(element)];
  if (is(element, 'bpmn:Collaboration')) return [section('general', note(t('choosePool'))), details(element)];
  const label = is(element, 'bpmn:TextAnnotation') ? 'text' : 'name';
  const hasLabel = element.$descriptor.properties?.some(({ name }) => name === label);
  return [section('general', hasLabel && nameField(element, label), note(t('onlyDrawn'))), details(element)];
}

/** Everything that can be set on an element: what matters first, then the folded rest. */
export function sectionsOf(element: ModdleElement): Section[] {
  const sections = present(ownSections(element)).filter(({ items }) => items.length > 0);
  return present([...sections, leftoverSection(partOf(element, 'processRef') ?? element, sections)]);
}
