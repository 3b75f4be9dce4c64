import { extensionOf, is, listOf } from './elements.ts';
import type { ModdleElement } from './types.ts';

type Test = (node: ModdleElement) => boolean;

const isA =
  (...types: string[]): Test =>
  (node) =>
    is(node, ...types);

const throwsMessage: Test = (node) =>
  is(node, 'bpmn:ThrowEvent') && listOf(node, 'eventDefinitions').some(isA('bpmn:MessageEventDefinition'));

const isJobTask: Test = (node) =>
  is(node, 'bpmn:ServiceTask', 'bpmn:SendTask') ||
  (is(node, 'bpmn:ScriptTask', 'bpmn:BusinessRuleTask') && extensionOf(node, 'zeebe:TaskDefinition') !== undefined);

const hasJob: Test = (node) => isJobTask(node) || throwsMessage(node);
const isUserTask = isA('bpmn:UserTask');
const isPlainStart: Test = (node) =>
  is(node, 'bpmn:StartEvent') && is(node.$parent, 'bpmn:Process') && listOf(node, 'eventDefinitions').length === 0;

const TESTS: Record<string, Test> = {
  'zeebe:TaskDefinition': hasJob,
  'zeebe:JobPriorityDefinition': hasJob,
  'millrace:Retry': hasJob,
  'millrace:Timeouts': hasJob,
  'millrace:Effect': isJobTask,
  'zeebe:TaskHeaders': (node) => hasJob(node) || isUserTask(node),
  'zeebe:IoMapping': isA('bpmn:Activity', 'bpmn:Event'),
  'zeebe:Script': isA('bpmn:ScriptTask'),
  'zeebe:CalledDecision': isA('bpmn:BusinessRuleTask'),
  'zeebe:CalledElement': isA('bpmn:CallActivity'),
  'millrace:Child': isA('bpmn:CallActivity'),
  'zeebe:AdHoc': isA('bpmn:AdHocSubProcess'),
  'zeebe:LinkedResources': isA('bpmn:ServiceTask'),
  'zeebe:UserTask': isUserTask,
  'zeebe:AssignmentDefinition': isUserTask,
  'zeebe:TaskSchedule': isUserTask,
  'zeebe:PriorityDefinition': isUserTask,
  'zeebe:TaskListeners': isUserTask,
  'millrace:Approval': isUserTask,
  'millrace:Case': isUserTask,
  'millrace:Column': isUserTask,
  'zeebe:FormDefinition': (node) => isUserTask(node) || isPlainStart(node),
  'millrace:ContinueAsNew': (node) =>
    is(node, 'bpmn:EndEvent') &&
    !listOf(node, 'eventDefinitions').some(
      isA('bpmn:ErrorEventDefinition', 'bpmn:CancelEventDefinition', 'bpmn:TerminateEventDefinition'),
    ),
  'millrace:Concurrency': (node) =>
    is(node.loopCharacteristics as ModdleElement | undefined, 'bpmn:MultiInstanceLoopCharacteristics'),
};

/** Whether an extension means something on that task, event or gateway. Other tools' extensions always may. */
export const applies = ({ $type }: ModdleElement, node: ModdleElement): boolean => TESTS[$type]?.(node) ?? true;
