/** The tasks that a worker, a formula, a decision or another process does. */
import type { ModdleElement } from '../../diagram/model/types.ts';
import { bindingFields } from './binding.ts';
import { choice } from './choices.ts';
import { attribute, dynamic, field, folded, FORMULA, ON, section, TEXT, type Field, type Section } from './items.ts';
import { effectSection, JOB_EXTENSIONS, jobSections, jobTypeField } from './job.ts';
import { at, extension, kept, setText, textOf, type Part, type Place } from './place.ts';

function workerSections(task: Place, definition: Part, implementation?: Field): Section[] {
  return [
    section('work', implementation, jobTypeField(definition)),
    effectSection(task),
    ...jobSections(task, definition),
  ];
}

export const serviceTaskSections = (task: ModdleElement): Section[] =>
  workerSections(at(task), extension(at(task), 'zeebe:TaskDefinition'));

/** A task that the engine does itself, with `own`, unless it has a job. */
function ownOrJob(
  task: Place,
  own: Part,
  by: 'by.formula' | 'by.decision',
  ownSections: (by: Field) => Section[],
): Section[] {
  const definition = kept(extension(task, 'zeebe:TaskDefinition'));
  const implementation = field(
    'implementation',
    choice(by, 'by.job'),
    definition.find() ? 'job' : '',
    (editor, value) => {
      if (value === 'job') {
        definition.ensure(editor);
        own.remove(editor);
      } else {
        for (const type of [...JOB_EXTENSIONS, 'millrace:Effect']) extension(task, type).remove(editor);
      }
    },
  );
  return definition.find() ? workerSections(task, definition, implementation) : ownSections(implementation);
}

export function scriptTaskSections(task: ModdleElement): Section[] {
  const script = extension(at(task), 'zeebe:Script');
  return ownOrJob(at(task), script, 'by.formula', (implementation) => [
    section(
      'work',
      implementation,
      attribute(script, 'script.expression', FORMULA),
      attribute(script, 'script.resultVariable', TEXT),
    ),
  ]);
}

export function businessRuleTaskSections(task: ModdleElement): Section[] {
  const called = extension(at(task), 'zeebe:CalledDecision');
  const decision = dynamic(called, 'calledDecision.decisionId', { kind: 'text', known: 'decisions' });
  const result = attribute(called, 'calledDecision.resultVariable', TEXT);
  const connect: Field['write'] = (editor, id) => {
    decision.write(editor, id);
    if (result.value === '')
      result.write(
        editor,
        id.replace(/\W+(\w?)/g, (_, next: string) => next.toUpperCase()),
      );
  };
  return ownOrJob(at(task), called, 'by.decision', (implementation) => [
    section('work', implementation, decision, { kind: 'link', to: 'decision', id: decision.value, connect }, result),
    folded('version', ...bindingFields(called, 'calledDecision')),
  ]);
}

export function callActivitySections(activity: ModdleElement): Section[] {
  const called = extension(at(activity), 'zeebe:CalledElement');
  const own = dynamic(called, 'calledElement.processId', { kind: 'text', known: 'processes' });
  const value = own.value || textOf(activity, 'calledElement');
  const write: Field['write'] = (editor, id) => {
    own.write(editor, id);
    setText(editor, at(activity), 'calledElement', '');
  };
  return [
    section('work', { ...own, value, write }, { kind: 'link', to: 'process', id: value, connect: write }),
    folded(
      'call',
      attribute(called, 'calledElement.propagateAllParentVariables', ON),
      attribute(called, 'calledElement.propagateAllChildVariables', ON),
      attribute(
        extension(at(activity), 'millrace:Child'),
        'child.parentClose',
        choice('parentClose.terminate', 'parentClose.cancel', 'parentClose.detach'),
      ),
    ),
    folded('version', ...bindingFields(called, 'calledElement')),
  ];
}
