const ACTIVITY = 'bpmn:Activity';
/** What can have a `zeebe:taskDefinition`. */
const JOB = 'zeebe:ZeebeServiceTask';

/** Attributes are all text, so that a value of the wrong form is kept for the checks to report. */
const ELEMENTS: Record<string, { attributes: string; allowedIn: string[] }> = {
  Retry: { attributes: 'initialInterval coefficient maxInterval maxAttempts jitter nonRetryable', allowedIn: [JOB] },
  Timeouts: { attributes: 'scheduleToStart startToClose scheduleToClose heartbeat', allowedIn: [JOB] },
  Effect: { attributes: 'role statusJobType keyRetention', allowedIn: [JOB] },
  Owner: { attributes: 'group remindEvery', allowedIn: ['bpmn:Process', 'bpmn:FlowNode'] },
  Concurrency: { attributes: 'max', allowedIn: [ACTIVITY, 'bpmn:MultiInstanceLoopCharacteristics'] },
  Approval: { attributes: 'evidence expiresAfter distinctFrom', allowedIn: ['bpmn:UserTask'] },
  Case: { attributes: 'title', allowedIn: ['bpmn:Process', 'bpmn:UserTask'] },
  Column: { attributes: 'name value currency', allowedIn: ['bpmn:Process', 'bpmn:UserTask'] },
  Request: { attributes: 'groups result', allowedIn: ['bpmn:Process'] },
  Child: { attributes: 'parentClose', allowedIn: ['bpmn:CallActivity'] },
  Update: { attributes: 'validate result', allowedIn: ['bpmn:Message'] },
  Target: { attributes: 'duration', allowedIn: ['bpmn:Process'] },
  ContinueAsNew: { attributes: 'input', allowedIn: ['bpmn:EndEvent'] },
  SearchAttribute: { attributes: 'name value', allowedIn: ['bpmn:Process'] },
};

/** Teaches bpmn-moddle the `millrace:` elements: `<millrace:continueAsNew>` is a `millrace:ContinueAsNew`. */
export const millraceDescriptor = {
  name: 'Millrace',
  prefix: 'millrace',
  uri: 'urn:millrace:bpmn:1',
  xml: { tagAlias: 'lowerCase' },
  types: Object.entries(ELEMENTS).map(([name, { attributes, allowedIn }]) => ({
    name,
    superClass: ['Element'],
    meta: { allowedIn },
    properties: attributes.split(' ').map((attribute) => ({ name: attribute, type: 'String', isAttr: true })),
  })),
};
