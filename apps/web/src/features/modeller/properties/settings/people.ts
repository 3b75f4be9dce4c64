/** User tasks, and what people see of a case. */
import { allIn, is, listOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { t } from '../messages.ts';
import { bindingFields, clearBinding } from './binding.ts';
import { stepOptions } from './choices.ts';
import {
  attribute,
  COUNT,
  DURATION,
  dynamic,
  folded,
  list,
  note,
  presence,
  section,
  TEXT,
  type Field,
  type Section,
} from './items.ts';
import { headerList } from './job.ts';
import { at, enclosing, extension, extensions, kept, setText, textOf } from './place.ts';

const EMBEDDED = 'camunda-forms:bpmn:';
const CURRENCIES = Intl.supportedValuesOf('currency');

export function formSection(element: ModdleElement): Section {
  const definition = extension(at(element), 'zeebe:FormDefinition');
  const id = attribute(definition, 'formDefinition.formId', { kind: 'text', known: 'forms' });
  const write: Field['write'] = (editor, value) => {
    id.write(editor, value);
    for (const name of ['formKey', 'externalReference']) setText(editor, definition, name, '');
    if (value === '') clearBinding(editor, definition);
  };

  const key = textOf(definition.find(), 'formKey');
  const embedded = extensions(at(enclosing(element, 'bpmn:Process')), 'zeebe:UserTaskForm')
    .all()
    .find((form) => id.value === '' && key === `${EMBEDDED}${form.id}`);
  const foreign = (['formKey', 'externalReference'] as const)
    .map((name) => attribute(definition, `formDefinition.${name}`, TEXT))
    .filter(({ value }) => value !== '' && !embedded);
  return section(
    'form',
    { ...id, write },
    embedded && note(t('embeddedForm')),
    { kind: 'link', to: 'form', id: id.value, embedded: embedded && textOf(embedded, 'body'), connect: write },
    ...(id.value === '' ? [] : bindingFields(definition, 'formDefinition')),
    ...foreign,
  );
}

export function labelSection(element: ModdleElement): Section {
  return folded(
    'inbox',
    dynamic(extension(at(element), 'millrace:Case'), 'case.title'),
    list('column', extensions(at(element), 'millrace:Column'), (column) => [
      attribute(at(column), 'column.name', TEXT),
      dynamic(at(column), 'column.value', TEXT, { fallback: '=' }),
      dynamic(at(column), 'column.currency', { kind: 'text', suggestions: CURRENCIES }),
    ]),
  );
}

const holdsTask = (step: ModdleElement): boolean =>
  is(step, 'bpmn:UserTask') || listOf(step, 'flowElements').some(holdsTask);

function approvalSection(task: ModdleElement): Section {
  const approval = kept(extension(at(task), 'millrace:Approval'));
  if (!approval.find()) return folded('approval', presence(approval, 'approval'));
  const process = enclosing(task, 'bpmn:Process');
  const isStart = (step: ModdleElement): boolean => is(step, 'bpmn:StartEvent') && step.$parent === process;
  const steps = allIn(process).filter((step) =>
    step === task ? task.loopCharacteristics !== undefined : step !== process && (isStart(step) || holdsTask(step)),
  );
  return folded(
    'approval',
    presence(approval, 'approval'),
    attribute(approval, 'approval.evidence', { kind: 'names' }),
    attribute(approval, 'approval.expiresAfter', DURATION),
    attribute(approval, 'approval.distinctFrom', { kind: 'picks', options: stepOptions(steps) }),
  );
}

export function userTaskSections(task: ModdleElement): Section[] {
  const assignment = extension(at(task), 'zeebe:AssignmentDefinition');
  const schedule = extension(at(task), 'zeebe:TaskSchedule');
  return [
    section(
      'people',
      dynamic(assignment, 'assignmentDefinition.candidateGroups', { kind: 'names', known: 'groups' }),
      dynamic(assignment, 'assignmentDefinition.candidateUsers', { kind: 'names', known: 'users' }),
      dynamic(assignment, 'assignmentDefinition.assignee', { kind: 'text', known: 'users' }),
    ),
    formSection(task),
    folded(
      'schedule',
      dynamic(schedule, 'taskSchedule.dueDate', { kind: 'deadline' }),
      dynamic(schedule, 'taskSchedule.followUpDate', { kind: 'deadline' }),
      dynamic(extension(at(task), 'zeebe:PriorityDefinition'), 'priorityDefinition.priority', COUNT),
    ),
    approvalSection(task),
    labelSection(task),
    folded('headers', headerList(extension(at(task), 'zeebe:TaskHeaders'))),
  ];
}

export function requestSection(process: ModdleElement): Section {
  const request = kept(extension(at(process), 'millrace:Request'));
  if (!request.find()) return section('requests', presence(request, 'request'));
  return section(
    'requests',
    presence(request, 'request'),
    attribute(request, 'request.groups', { kind: 'names', known: 'groups' }),
    dynamic(request, 'request.result'),
  );
}
