import { extensionOf, is, listOf, partOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { optionLabel, type OptionKey } from '../labels.ts';
import { t } from '../messages.ts';
import { kindOf, optionOf, stepOptions } from './choices.ts';
import {
  attribute,
  dynamic,
  field,
  folded,
  FORMULA,
  formulaElement,
  note,
  OFF,
  ON,
  presence,
  present,
  section,
  TEXT,
  type Field,
  type Section,
} from './items.ts';
import { jobSections, jobTypeField } from './job.ts';
import { formSection } from './people.ts';
import { at, extension, kept, members, textOf, type Editor, type Members } from './place.ts';
import { SharedName } from './shared-names.ts';
import { timerSection } from './timer.ts';

export const definitionsOf = (event: ModdleElement): ModdleElement[] => [
  ...listOf(event, 'eventDefinitions'),
  ...listOf(event, 'eventDefinitionRef'),
];

export const hasDefinition = (event: ModdleElement, ...kinds: string[]): boolean =>
  definitionsOf(event).some((each) => is(each, ...kinds.map((kind) => `bpmn:${kind}EventDefinition`)));

const startsProcess = (event: ModdleElement): boolean =>
  is(event, 'bpmn:StartEvent') && is(event.$parent, 'bpmn:Process');

/** `holder` is the element itself, or its event definition. */
export function caughtMessageSections(element: ModdleElement, holder: ModdleElement): Section[] {
  const message = new SharedName(holder, 'message');
  const name = message.field('message.name', true);
  if (startsProcess(element)) return [section('message', name)];
  const [update, others] = [kept(extension(message, 'millrace:Update')), message.others()];
  const subscription = extension(message, 'zeebe:Subscription');
  const toggle = presence(update, 'update');
  return [
    section(
      'message',
      name,
      dynamic(subscription, 'subscription.correlationKey', TEXT, { fallback: '=' }),
      others > 0 && note(t('sharedMessage', { others })),
    ),
    update.find()
      ? folded(
          'update',
          toggle,
          attribute(update, 'update.validate', FORMULA),
          attribute(update, 'update.result', FORMULA),
        )
      : folded('update', toggle),
  ];
}

function thrownMessageSections(event: ModdleElement, definition: ModdleElement): Section[] {
  // Tools put the job's settings on the event, or else on its definition.
  const isOnDefinition = extensionOf(definition, 'zeebe:TaskDefinition') !== undefined;
  const holder = at(isOnDefinition ? definition : event);
  const plain = extension(holder, 'zeebe:TaskDefinition');
  const job = isOnDefinition ? kept(plain) : plain;
  return [section('send', jobTypeField(job)), ...jobSections(holder, job)];
}

function compensationSection(event: ModdleElement, definition: ModdleElement): Section {
  const scopes = [event.$parent, event.$parent?.triggeredByEvent ? event.$parent.$parent : undefined];
  const steps = scopes
    .flatMap((scope) => listOf(scope, 'flowElements'))
    .filter((step) => is(step, 'bpmn:Activity') && !step.isForCompensation && !step.triggeredByEvent);
  const options = [{ value: '', label: optionLabel('compensate.all') }, ...stepOptions(steps)];
  return section(
    'compensation',
    field('activityRef', { kind: 'choice', options }, partOf(definition, 'activityRef')?.id ?? '', (editor, id) =>
      editor.set(definition, { activityRef: steps.find((step) => step.id === id) }),
    ),
    attribute(at(definition), 'waitForCompletion', ON),
  );
}

function linkSection(event: ModdleElement, definition: ModdleElement): Section {
  const names = listOf(event.$parent, 'flowElements')
    .filter((each) => each.$type !== event.$type)
    .flatMap(definitionsOf)
    .flatMap((each) => (is(each, 'bpmn:LinkEventDefinition') && each.name) || []);
  const control = { kind: 'text', suggestions: [...new Set(names)] } as const;
  return section('link', attribute(at(definition), 'link.name', control, { fallback: textOf(event, 'name') }));
}

function definitionSections(event: ModdleElement, definition: ModdleElement): Section[] {
  const throws = is(event, 'bpmn:ThrowEvent');
  const coded = (kind: 'error' | 'escalation'): Section[] => [
    section(kind, new SharedName(definition, kind).field(`${kind}.${throws ? 'thrown' : 'caught'}`, throws)),
  ];
  switch (definition.$type) {
    case 'bpmn:MessageEventDefinition':
      return throws ? thrownMessageSections(event, definition) : caughtMessageSections(event, definition);
    case 'bpmn:SignalEventDefinition':
      return [section('signal', new SharedName(definition, 'signal').field('signal.name', true))];
    case 'bpmn:ErrorEventDefinition':
      return coded('error');
    case 'bpmn:EscalationEventDefinition':
      return coded('escalation');
    case 'bpmn:TimerEventDefinition':
      return [timerSection(event, definition)];
    case 'bpmn:ConditionalEventDefinition':
      return [section('condition', formulaElement(at(definition), 'condition'))];
    case 'bpmn:LinkEventDefinition':
      return [linkSection(event, definition)];
    case 'bpmn:CompensateEventDefinition':
      return throws ? [compensationSection(event, definition)] : [];
    default:
      return [];
  }
}

export function interruptingField(event: ModdleElement): Field | undefined {
  const isBoundary = is(event, 'bpmn:BoundaryEvent');
  if (!isBoundary && !(is(event, 'bpmn:StartEvent') && event.$parent?.triggeredByEvent)) return undefined;
  const flag = attribute(at(event), isBoundary ? 'cancelActivity' : 'isInterrupting', ON);
  return hasDefinition(event, 'Error', 'Cancel', 'Compensate') && flag.value === '' ? undefined : flag;
}

/** Makes an event a multiple one. The first definition is chosen on the diagram. */
function multipleSection(event: ModdleElement): Section | undefined {
  const own = listOf(event, 'eventDefinitions');
  const throws = is(event, 'bpmn:ThrowEvent');
  const standsAlone = !throws && hasDefinition(event, 'Link', 'Compensate', 'Cancel');
  if (own.length === 0 || (standsAlone && own.length === 1)) return undefined;

  const definitions = (type: string): Members => members(at(event), 'eventDefinitions', type);
  const rows = (own.length > 1 ? own : []).map((element) => ({
    element,
    title: kindOf(element),
    items: [],
    remove: (editor: Editor) => definitions(element.$type).remove(editor, element),
  }));
  const kinds: OptionKey[] = throws
    ? present([!hasDefinition(event, 'Message') && 'add.Message', 'add.Signal', 'add.Escalation'])
    : ['add.Message', 'add.Signal', 'add.Timer', 'add.Conditional'];
  const buttons = { kind: 'buttons', options: kinds.map(optionOf) } as const;
  const needsAll = attribute(at(event), 'parallelMultiple', OFF);
  const canNeedAll = !throws && own.length > 1 && !startsProcess(event) && !hasDefinition(event, 'Error', 'Escalation');
  return folded(
    throws ? 'moreResults' : 'moreTriggers',
    rows.length > 0 && { kind: 'list', key: 'definitions', rows },
    !standsAlone &&
      field(
        'addDefinition',
        buttons,
        '',
        (editor, kind) => void definitions(`bpmn:${kind}EventDefinition`).add(editor),
      ),
    (canNeedAll || needsAll.value !== '') && needsAll,
  );
}

function nextRunSection(event: ModdleElement): Section | undefined {
  const next = kept(extension(at(event), 'millrace:ContinueAsNew'));
  if (!is(event, 'bpmn:EndEvent') || (hasDefinition(event, 'Error', 'Cancel', 'Terminate') && !next.find())) {
    return undefined;
  }
  return folded(
    'nextRun',
    presence(next, 'continueAsNew'),
    next.find() && attribute(next, 'continueAsNew.input', FORMULA),
  );
}

export function eventSections(event: ModdleElement): Section[] {
  const definitions = definitionsOf(event);
  return present([
    ...definitions.flatMap((definition) => definitionSections(event, definition)),
    definitions.length === 0 && startsProcess(event) && formSection(event),
    nextRunSection(event),
    multipleSection(event),
  ]);
}
