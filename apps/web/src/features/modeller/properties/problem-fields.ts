/** Which field mends a problem. */
import type { ProblemCode } from '@millrace/bpmn';
import type { Problem } from '@millrace/xml';
import { isSettingKey, type SettingKey } from './labels.ts';

/** The message names the attribute. */
const NAMED = 'named';
/** It is mended by drawing, or is about the file. */
const NONE: SettingKey[] = [];

const TIME: SettingKey[] = ['timeDuration', 'timeDate', 'timeCycle'];
const NAME_OR_TIME: SettingKey[] = [...TIME, 'message.name', 'signal.name'];
const CODE: SettingKey[] = ['error.caught', 'escalation.caught', 'error.thrown', 'escalation.thrown'];
const CALLED: SettingKey[] = ['calledDecision.decisionId', 'calledElement.processId'];
const ID: SettingKey[] = ['id', 'process.id'];

/** Of several fields, the first that the element has. */
export const FIELDS_BY_CODE: Record<ProblemCode, SettingKey[] | typeof NAMED> = {
  NOT_BPMN: NONE,
  NO_EXECUTABLE_PROCESS: ['isExecutable'],
  NOT_EXECUTABLE: ['isExecutable'],
  INVALID_ID: ID,
  DUPLICATE_ID: ID,
  DANGLING_REFERENCE: NAMED,
  UNKNOWN_ELEMENT: NONE,
  UNSUPPORTED_ELEMENT: NAMED,
  UNKNOWN_EXTENSION: NONE,
  UNKNOWN_ATTRIBUTE: NONE,
  STALE_REFERENCE: NONE,
  MISSING_VALUE: NAMED,
  INVALID_VALUE: NAMED,
  CONFLICTING_SETTINGS: NAMED,
  NO_EFFECT: NAMED,
  INVALID_EXPRESSION: NAMED,
  NOT_FEEL: NAMED,
  UNKNOWN_FUNCTION: NAMED,
  STRAY_EQUALS: NAMED,
  NOT_A_CONDITION: NAMED,
  CHAINED_COMPARISON: NAMED,
  UNKNOWN_FACT: NAMED,
  RESERVED_NAME: [
    'input.target',
    'output.target',
    'loopCharacteristics.inputElement',
    'loopCharacteristics.outputCollection',
    'script.resultVariable',
    'calledDecision.resultVariable',
  ],
  NO_JOB_TYPE: ['taskDefinition.type'],
  NO_IMPLEMENTATION: ['script.expression', ...CALLED],
  NO_LOOP_SOURCE: ['loopCharacteristics.inputCollection'],
  INVALID_TIMER: TIME,
  TIMER_NEVER_FIRES: ['timeCycle'],
  CYCLE_FIRES_ONCE: ['timer.form'],
  START_NEEDS_VARIABLES: NAME_OR_TIME,
  FLOW_CROSSES_SCOPE: NONE,
  INVALID_FLOW: NONE,
  FLOW_WITHOUT_CONDITION: ['conditionExpression'],
  NO_START_EVENT: NAMED,
  TOO_MANY_START_EVENTS: NONE,
  INVALID_EVENT: NAMED,
  INVALID_BOUNDARY_EVENT: NONE,
  INVALID_EVENT_GATEWAY: NONE,
  INVALID_LINK: ['link.name'],
  INVALID_COMPENSATION: NAMED,
  INVALID_CANCEL: NONE,
  NOTHING_TO_COMPENSATE: ['activityRef'],
  NO_CORRELATION_KEY: ['subscription.correlationKey'],
  CONSTANT_CORRELATION_KEY: ['subscription.correlationKey'],
  AMBIGUOUS_CATCH: [...CODE, 'message.name'],
  CATCH_WITHOUT_CODE: CODE,
  AD_HOC_STARTS_NOTHING: ['adHoc.activeElementsCollection'],
  WAIT_WITHOUT_DEADLINE: NONE,
  TASK_WITHOUT_ASSIGNEE: ['assignmentDefinition.candidateGroups'],
  UNREACHABLE_ELEMENT: NONE,
  JOIN_AFTER_EXCLUSIVE_SPLIT: NONE,
  COMPENSABLE_WITHOUT_HANDLER: ['effect.role'],
  COMPENSATION_AFTER_PIVOT: NONE,
  RETRIES_WITHOUT_DEADLINE: ['timeouts.scheduleToClose'],
  RETRIES_OUTLAST_KEY: ['timeouts.scheduleToClose'],
  CONTRADICTORY_TIMEOUTS: NAMED,
  APPROVAL_NOT_REPEATABLE: NONE,
  TARGET_NOT_IN_DEPLOYMENT: ['calledDecision.bindingType', 'calledElement.bindingType', 'formDefinition.bindingType'],
  PIVOT_IN_CALLED_PROCESS: ['calledElement.processId'],
};

/** For messages that say in words what they are about. Values are left out of what these are tried on. */
const PHRASES: [RegExp, SettingKey[]][] = [
  [/names no message|uses message|has messageRef/, ['message.name']],
  [/names no signal|uses signal|has signalRef/, ['signal.name']],
  [/(?:throws|catches) an e|has e\w+Ref/, CODE],
  [/Write the name or the time itself/, NAME_OR_TIME],
  [/has both a time/, ['timer.form']],
  [/has no condition\./, ['condition']],
  [/its condition has no effect/, ['conditionExpression']],
  [/in distinctFrom/, ['approval.distinctFrom']],
  [/has formKey|of another application/, ['formDefinition.formKey', 'formDefinition.externalReference']],
  [/the embedded form/, ['formDefinition.formId']],
  [/has a versionTag/, ['calledDecision.versionTag', 'calledElement.versionTag', 'formDefinition.versionTag']],
  [/has a script in/, ['script.expression']],
  [/and a job type/, ['unused']],
  [/both an inputCollection/, ['loopCardinality']],
  [/is a loop with nothing/, ['loopCondition']],
  [/cannot loop|both a loop/, ['repeat']],
  [/a header with no key|values for the header/, ['header.key']],
  [/two columns named/, ['column.name']],
  [/over \d+ millrace:column/, ['column']],
  [/search attributes? named/, ['searchAttribute.name']],
  [/over \d+ millrace:searchAttribute/, ['searchAttribute']],
  [/an end listener|has a listener/, ['executionListener']],
  [/is open to requesters/, ['request']],
  [/is non-interrupting, but/, ['cancelActivity', 'isInterrupting']],
  [/is a parallel multiple event/, ['parallelMultiple']],
  [/mixes its|more than one way/, ['definitions', 'continueAsNew']],
  [/is not marked as one/, ['isForCompensation']],
  [/compensates .* another scope|has activityRef/, ['activityRef']],
  [/only a process can be called/, ['calledElement.processId']],
  [/has a heartbeat time-out/, ['timeouts.heartbeat']],
  [/has a startToClose time-out/, ['timeouts.startToClose']],
  [/has a scheduleToStart time-out/, ['timeouts.scheduleToStart']],
  [/has (?:a|more than one) (?:zeebe:|millrace:|script,)|is run by a job worker/, ['unused']],
];

/** Attributes whose field has another key. */
const ALIASES: Record<string, SettingKey[]> = {
  name: ['message.name', 'signal.name'],
  errorCode: CODE,
  escalationCode: CODE,
  calledElement: ['calledElement.processId'],
  completionCondition: ['adHoc.completionCondition', 'completionCondition'],
  id: ID,
};

/** `has "VALUE" as type of zeebe:taskDefinition`, and its like. */
const PLACE =
  /^(?:[^"]|"[^"]*")*? has (?:"([^]*?)" as|(no)|a wrong|its|over \d+ characters as) (\w+)(?: of \w+:(\w+))?(?=[.,:]| in the)/;

/** The keys of the fields that may be meant, with the value that the one to blame has, if that is known. */
interface Target {
  keys: string[];
  value?: string;
}

function namedIn(message: string): Target | undefined {
  const [, quoted, missing, name = '', element] = PLACE.exec(message) ?? [];
  const key = element ? `${element}.${name}` : name;
  const keys = (Object.hasOwn(ALIASES, key) ? ALIASES[key] : undefined) ?? (isSettingKey(key) ? [key] : []);
  if (keys.length > 0) return { keys, value: missing ? '' : quoted };

  const words = message.replace(/"[^"]*"/g, '""');
  const [, phrased] = PHRASES.find(([phrase]) => phrase.test(words)) ?? [];
  const value =
    /(?:the header|(?:columns|attributes?) named) "([^"]*)"/.exec(message)?.[1] ??
    (/no key/.test(words) ? '' : undefined);
  return phrased && { keys: phrased, value };
}

function targetOf({ code, message }: Problem): Target | undefined {
  const keys = Object.hasOwn(FIELDS_BY_CODE, code) ? FIELDS_BY_CODE[code as ProblemCode] : NONE;
  if (keys === NAMED) return namedIn(message);
  if (code === 'NO_JOB_TYPE' && message.includes('zeebe:executionListener')) {
    return { keys: ['executionListener.type'], value: '' };
  }
  return { keys, value: code === 'RESERVED_NAME' ? 'millrace' : undefined };
}

/** For `open(file, { element, field })`: keys with `|` between, and then, where rows differ by it, `=` and the value. */
export function fieldOf(problem: Problem): string | undefined {
  const { keys = [], value } = targetOf(problem) ?? {};
  if (keys.length === 0) return undefined;
  return keys.join('|') + (value === undefined ? '' : `=${value}`);
}

/** The setting that `field`, in the form that `fieldOf` gives, means. */
export function findSetting<Setting extends { key: string; value?: string }>(
  settings: Setting[],
  field: string,
): Setting | undefined {
  const [keys = '', ...rest] = field.split('=');
  const candidates = keys.split('|').flatMap((key) => settings.filter((setting) => setting.key === key));
  const wanted = rest.join('=').trim();
  // A message cuts a long value short.
  const has = (value: string): boolean =>
    wanted.endsWith('…') ? value.startsWith(wanted.slice(0, -1)) : value === wanted;
  return (rest.length > 0 ? candidates.find(({ value = '' }) => has(value.trim())) : undefined) ?? candidates[0];
}
