import { wordSet } from '../collections.ts';

const table = (entries: Record<string, string>): ReadonlyMap<string, ReadonlySet<string>> =>
  new Map(Object.entries(entries).map(([name, attributes]) => [name, wordSet(attributes)]));

/** Standard elements that describe or decorate, and never change a run. */
export const DESCRIPTIVE = wordSet(`
  documentation auditing monitoring incoming outgoing categoryValueRef supports supportedInterfaceRef
  laneSet textAnnotation association group dataObject dataObjectReference dataStoreReference
  ioSpecification ioBinding property dataInput dataOutput inputSet outputSet dataInputAssociation dataOutputAssociation
  loopDataInputRef loopDataOutputRef inputDataItem outputDataItem
  resourceRole performer humanPerformer potentialOwner rendering operationRef source target correlationSubscription
`);

/** Standard elements beside the processes. They matter only where a process refers to them. */
export const ROOT_ELEMENTS = wordSet(`
  process message signal error escalation import extension relationship documentation extensionElements
  collaboration choreography globalChoreographyTask globalConversation category correlationProperty dataStore endPoint
  interface itemDefinition partnerEntity partnerRole resource association textAnnotation group
  globalTask globalUserTask globalManualTask globalScriptTask globalBusinessRuleTask
`);

/** Every attribute of the standard's elements that the reader looks at, to tell a slip of the pen from the rest. */
export const STANDARD_ATTRIBUTES = wordSet(`
  id name isExecutable processType isClosed definitionalCollaborationRef sourceRef targetRef isImmediate default
  isForCompensation startQuantity completionQuantity implementation operationRef messageRef instantiate scriptFormat
  calledElement triggeredByEvent method protocol ordering cancelRemainingInstances gatewayDirection eventGatewayType
  isInterrupting parallelMultiple cancelActivity attachedToRef signalRef errorRef escalationRef activityRef
  waitForCompletion isSequential behavior oneBehaviorEventRef noneBehaviorEventRef testBefore loopMaximum
  language evaluatesToTypeRef itemRef structureRef errorCode escalationCode
`);

/** The `zeebe:` elements that the reader uses, with their attributes. */
export const ZEEBE_USED = table({
  taskDefinition: 'type retries',
  jobPriorityDefinition: 'priority',
  taskHeaders: '',
  header: 'id key value',
  ioMapping: '',
  input: 'source target modelerConfigurationTemplate modelerConfigurationName',
  output: 'source target',
  subscription: 'correlationKey',
  loopCharacteristics: 'inputCollection inputElement outputCollection outputElement',
  calledElement: 'processId bindingType versionTag propagateAllChildVariables propagateAllParentVariables',
  calledDecision: 'decisionId resultVariable bindingType versionTag',
  script: 'expression resultVariable',
  adHoc: 'activeElementsCollection outputCollection outputElement',
  executionListeners: '',
  executionListener: 'eventType type retries',
  versionTag: 'value',
  assignmentDefinition: 'assignee candidateUsers candidateGroups',
  taskSchedule: 'dueDate followUpDate',
  priorityDefinition: 'priority',
  formDefinition: 'formId formKey externalReference bindingType versionTag',
});

/** `zeebe:` elements that do nothing by themselves. */
export const ZEEBE_DESCRIPTIVE = wordSet('userTask userTaskForm properties');

export const MILLRACE_ELEMENTS = table({
  retry: 'initialInterval coefficient maxInterval maxAttempts jitter nonRetryable',
  owner: 'group remindEvery',
  concurrency: 'max',
  timeouts: 'scheduleToStart startToClose scheduleToClose heartbeat',
  effect: 'role statusJobType keyRetention',
  approval: 'evidence expiresAfter distinctFrom',
  case: 'title',
  column: 'name value currency',
  request: 'groups result',
  child: 'parentClose',
  update: 'validate result',
  target: 'duration',
  continueAsNew: 'input',
  searchAttribute: 'name value',
});

/** The `millrace:` elements that the reader uses. */
export const MILLRACE_USED = wordSet(
  'retry owner concurrency timeouts effect target child update continueAsNew approval case column request searchAttribute',
);

export const OTHER_ENGINES = wordSet(
  'http://camunda.org/schema/1.0/bpmn http://operaton.org/schema/1.0/bpmn http://activiti.org/bpmn http://flowable.org/bpmn',
);

/** Extension elements that change a run in those engines. */
export const OTHER_ENGINES_BEHAVIOUR = wordSet(
  'inputOutput in out executionListener taskListener connector failedJobRetryTimeCycle errorEventDefinition',
);
