// Stored bytes refer to these by their place, so the list never changes. Another list would be another codec.

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Each is stored as one byte. */
export const COMMONEST: readonly string[] = [
  '{"command":{"type":"CompleteJob","by":"',
  '"},"events":[{"type":"JobCompleted","serial":',
  '"},{"type":"ElementEntered","activation":',
  '"},{"type":"ElementCompleted","activation":',
  '"},{"type":"FlowTaken","scope":',
  '"]},{"type":"ElementCompleted","activation":',
  '"]},{"type":"JobCreated","serial":',
  '}},{"type":"VariablesSet","activation":',
  ',"elementId":"',
  '","scope":',
  ',"from":["',
  ',"activation":',
  '","jobType":"',
  '","operationKey":"',
  '","maxAttempts":',
  '","attempt":',
  ',"worker":"',
  '","leasedAt":',
  ',"variables":{"',
  '},"setBy":"',
  '},{"type":"',
  '{"type":"',
  '","',
  '":"',
  '":{"',
  '":true',
  '":false',
  '":null',
  '":[{"',
  '"},{"',
];

const RUNS = [
  '{"command":{"type":"',
  '{"command":{"type":"Start","by":"',
  '","by":"millrace',
  '"},"events":[{"type":"',
  '"},"events":[{"type":"InstanceStarted","identity":{"namespace":"',
  '{"identity":{"namespace":"',
  'default","workflowId":"',
  '","definition":{"key":"',
  '","processId":"',
  '","version":',
  ',"deploymentKey":"',
  '"},"starter":{"id":"',
  '","name":"',
  '"},"taskQueue":"',
  '"},"taskQueue":"default","run":',
  '},"status":"running","startedAt":',
  '},"status":"completed","startedAt":',
  ',"iterations":0,"compensated":false,"activations":{"0":{"id":0,"elementId":"',
  '","role":"scope","children":[',
  '","parent":0,"children":[],"waits":[',
  '],"waits":[],"visit":1',
  '],"visit":1,"since":',
  ',"waits":{},"deferred":[],"parts":{}',
  ',"deferred":[],"parts":{}',
  ',"waited":true}',
  '":{"kind":"job","since":',
  ',"status":"ready","attempt":1,"failures":0,"serial":',
  '},{"type":"ElementEntered","activation":',
  '},{"type":"ElementCompleted","activation":',
  '},{"type":"VariablesSet","activation":',
  '"},{"type":"InstanceEnded","status":"completed"}]}',
  '{"value":{"workflowId":"',
  '","executionId":"',
  '","status":"running"}}',
];

const NAMES = words(`
  ActivityCompensated ApprovalClosed ApprovalGranted ApprovalUsed CancelRequested CaseLabeled ChildEnded ChildStarted
  CompensationStarted CompleteTask ConditionsTested DecisionEvaluated Deliver EffectChanged ElementTerminated EndChild
  FailJob FireTimer HandOutJob IncidentRaised IncidentResolved InstanceEnded IterationsPlanned JobCanceled JobCompleted
  JobCreated JobFailed JobHandedOut JobOffered LoopEntered MessageReceived ResultGathered ScopeClosed SearchAttributesSet
  SubscriptionOpened TaskAssigned TaskCanceled TaskCompleted TaskCreated TimerArmed TimerCanceled TimerFired UndoRecorded
  completed running subscription message timer incident`);

const FIELDS = words(`
  activation activations activityId anchor approval assignee attempt attributes caller candidateGroups candidateUsers
  channel children clock code columns compensates compensation completedBy condition conditions correlationKey cycle
  decisionId deferred definition depth dueAt effect effects errorType events failures flowId form grants handOut headers
  heartbeatMs id index instanceKey items jobType key kind lateMs leasedAt ledger message messageId name next operationKey
  owner parent priority processId purpose reason receipt repeats result retry retryable role run scope searchAttributes
  serial serials since stack startedAt startedBy state status targetMs taskQueue timeouts title tokens tracked type undo
  undoRecords value variableBytes variables version visit visits waits worker workflowId`);

/** Each is stored as two bytes. */
export const COMMON: readonly string[] = [...RUNS, ...NAMES, ...FIELDS.map((field) => `,"${field}":`)];
