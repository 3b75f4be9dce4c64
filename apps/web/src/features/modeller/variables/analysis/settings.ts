import type { Json } from '@millrace/feel';
import type { SettingName } from '../messages.ts';

/** The stages of an element's life, by what they see. */
export type Stage =
  /** What is around it. */
  | 'around'
  /** That, and its loop's variables. */
  | 'entering'
  /** That, and its input mappings. */
  | 'working'
  /** That, and the result that output mappings keep inside it. */
  | 'leaving'
  /** That, and the counts of its loop. */
  | 'counting'
  /** What the element that waits for its event sees. */
  | 'waiting';

export interface SettingRule {
  kind: SettingName;
  stage: Stage;
  /** It is FEEL even without a leading `=`. */
  isAlwaysFeel?: boolean;
  isCondition?: boolean;
  example?: Json;
}

const formula = (kind: SettingName, example: Json = '', stage: Stage = 'working'): SettingRule => ({
  kind,
  stage,
  example,
});
const feel = (kind: SettingName, stage: Stage, example?: Json): SettingRule => ({
  kind,
  stage,
  example,
  isAlwaysFeel: true,
});
const condition = (kind: SettingName, stage: Stage): SettingRule => ({ ...feel(kind, stage), isCondition: true });

const DATE = '2030-01-01T09:00:00Z';

/** Where a diagram's element may have FEEL: in `element.attribute`, or in the text of `element`. */
export const SETTINGS: ReadonlyMap<string, SettingRule> = new Map(
  Object.entries({
    conditionExpression: condition('condition', 'around'),
    condition: condition('condition', 'waiting'),
    completionCondition: condition('completionCondition', 'counting'),
    loopCondition: condition('loopCondition', 'around'),
    loopCardinality: feel('cardinality', 'around', 2),
    timeDate: formula('timer', DATE, 'waiting'),
    timeDuration: formula('timer', 'PT1H', 'waiting'),
    timeCycle: formula('timer', 'R3/PT1H', 'waiting'),
    'callActivity.calledElement': formula('calledProcess'),
    'message.name': formula('messageName', '', 'waiting'),
    'signal.name': formula('signalName', '', 'waiting'),
    'error.errorCode': formula('code'),
    'escalation.escalationCode': formula('code'),

    'input.source': formula('input', null, 'entering'),
    'output.source': formula('output', null, 'leaving'),
    'script.expression': feel('script', 'working'),
    'subscription.correlationKey': formula('correlationKey', '', 'waiting'),
    'loopCharacteristics.inputCollection': feel('inputCollection', 'around', [null]),
    'loopCharacteristics.outputElement': feel('outputElement', 'leaving'),
    'adHoc.activeElementsCollection': feel('activeElements', 'working', ['']),
    'adHoc.outputElement': feel('outputElement', 'working'),
    'taskDefinition.type': formula('jobType'),
    'taskDefinition.retries': formula('attempts', 3),
    'executionListener.type': formula('listener'),
    'executionListener.retries': formula('listener', 3),
    'jobPriorityDefinition.priority': formula('priority', 50),
    'priorityDefinition.priority': formula('priority', 50),
    'assignmentDefinition.assignee': formula('assignee'),
    'assignmentDefinition.candidateUsers': formula('candidates'),
    'assignmentDefinition.candidateGroups': formula('candidates'),
    'taskSchedule.dueDate': formula('dueDate', DATE),
    'taskSchedule.followUpDate': formula('followUpDate', DATE),
    'calledElement.processId': formula('calledProcess'),
    'calledDecision.decisionId': formula('calledDecision'),

    'retry.maxAttempts': formula('attempts', 3),
    'concurrency.max': formula('concurrency', 2, 'around'),
    'effect.statusJobType': formula('jobType'),
    'case.title': formula('title'),
    'column.value': formula('column', null),
    'request.result': formula('requestResult'),
    'searchAttribute.value': feel('searchAttribute', 'working', null),
    'update.validate': feel('updateCheck', 'waiting'),
    'update.result': feel('updateResult', 'around'),
    'continueAsNew.input': feel('nextRun', 'working'),
  }),
);
