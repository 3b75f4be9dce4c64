import type { Expression } from '@millrace/feel';
import type { Result, Trigger } from './events.ts';
import type { FormChoice, LabelDefinition, TaskSettings } from './people.ts';
import type { Binding, Dynamic, EffectRole, Gathering, JobDefinition, Mapping } from './values.ts';

export interface SequenceFlow {
  id: string;
  name?: string;
  sourceId: string;
  targetId: string;
  /** Never set on a default flow, nor on one that leaves a parallel or event-based gateway. */
  condition?: Expression;
  isDefault: boolean;
  line?: number;
}

interface NodeBase {
  id: string;
  name?: string;
  documentation?: string;
  /** The XML element's local name, such as `sendTask`, for messages and the history. */
  tag: string;
  line?: number;
  /** The enclosing sub-process, or the process. Absent only on the process itself. */
  parentId?: string;
  /** In the order of the `sequenceFlow` elements in the document. */
  incoming: SequenceFlow[];
  outgoing: SequenceFlow[];
  inputs: Mapping[];
  outputs: Mapping[];
  /** Execution listeners, in order. */
  startListeners: JobDefinition[];
  endListeners: JobDefinition[];
  /** The `group` of `millrace:owner`. */
  owner?: string;
  /** The `remindEvery` of `millrace:owner`. */
  remindEveryMs?: number;
}

export interface MultiInstance {
  kind: 'multiInstance';
  sequential: boolean;
  source: { collection: Expression } | { cardinality: Expression };
  inputElement?: string;
  output?: Gathering;
  completionCondition?: Expression;
  /** `millrace:concurrency`. */
  maxActive?: number | Expression;
}

export interface StandardLoop {
  kind: 'standardLoop';
  testBefore: boolean;
  condition?: Expression;
  maximum?: number;
}

interface ActivityBase extends NodeBase {
  /** In document order, compensation and cancel boundary events included. */
  boundaryEvents: CatchEvent[];
  loop?: MultiInstance | StandardLoop;
  /** The activity that its compensation boundary event is associated with. */
  compensationHandlerId?: string;
  isForCompensation: boolean;
}

interface Contents {
  /** The direct children, in document order, boundary events and event sub-processes included. */
  children: FlowNode[];
  startEvents: CatchEvent[];
  eventSubProcesses: SubProcess[];
}

/** A plain or manual task: it passes straight through. */
export interface PlainTask extends ActivityBase {
  kind: 'plainTask';
}

/** A service or send task, or a script or business-rule task with a `zeebe:taskDefinition`. */
export interface JobTask extends ActivityBase {
  kind: 'jobTask';
  job: JobDefinition;
}

export interface UserTask extends ActivityBase, TaskSettings {
  kind: 'userTask';
  headers: Record<string, string>;
}

export interface ReceiveTask extends ActivityBase {
  kind: 'receiveTask';
  /** One message trigger. */
  triggers: Trigger[];
}

export interface ScriptTask extends ActivityBase {
  kind: 'scriptTask';
  expression: Expression;
  resultVariable: string;
}

export interface DecisionTask extends ActivityBase {
  kind: 'decisionTask';
  decisionId: Dynamic;
  binding: Binding;
  resultVariable: string;
}

export type ParentClose = 'terminate' | 'cancel' | 'detach';

export interface CallActivity extends ActivityBase {
  kind: 'callActivity';
  processId: Dynamic;
  binding: Binding;
  propagateAllParentVariables: boolean;
  propagateAllChildVariables: boolean;
  /** What becomes of the called instance if the activity is interrupted. */
  parentClose: ParentClose;
}

/** An embedded one without a start event starts every child activity and gateway that has no incoming flow. */
export interface SubProcess extends ActivityBase, Contents {
  kind: 'subProcess';
  variant: 'embedded' | 'event' | 'transaction';
}

export interface AdHocSubProcess extends ActivityBase, Contents {
  kind: 'adHocSubProcess';
  /** Gives the ids of the children to start on entry. */
  activeElements?: Expression;
  sequential: boolean;
  completionCondition?: Expression;
  cancelRemaining: boolean;
  output?: Gathering;
}

/** Only the none start event of a process can have a form. */
export interface CatchEvent extends NodeBase, FormChoice {
  kind: 'startEvent' | 'catchEvent' | 'boundaryEvent';
  /** Empty for a none start event and for a link catch event. */
  triggers: Trigger[];
  /** `parallelMultiple`: every trigger must occur, not just one. */
  needsAll: boolean;
  /** Matters on a boundary event and on the start event of an event sub-process. Elsewhere it is true. */
  interrupting: boolean;
  attachedToId?: string;
}

export interface ThrowEvent extends NodeBase {
  kind: 'throwEvent' | 'endEvent';
  /** Empty for a none event. A link, error, cancel, terminate or continue-as-new result comes last, and there is at most one such. */
  results: Result[];
}

export interface Gateway extends NodeBase {
  kind: 'exclusiveGateway' | 'parallelGateway' | 'inclusiveGateway' | 'eventBasedGateway';
}

/** The process as the outermost scope. It has no flows and no mappings. */
export interface ProcessNode extends NodeBase, Contents {
  kind: 'process';
  /** Of the jobs that have none of their own. */
  priority?: number | Expression;
  label?: LabelDefinition;
}

export type Activity =
  | PlainTask
  | JobTask
  | UserTask
  | ReceiveTask
  | ScriptTask
  | DecisionTask
  | CallActivity
  | SubProcess
  | AdHocSubProcess;
export type Container = ProcessNode | SubProcess | AdHocSubProcess;
export type FlowNode = Activity | CatchEvent | ThrowEvent | Gateway | ProcessNode;

export const isActivity = (node: FlowNode): node is Activity => 'boundaryEvents' in node;
export const isContainer = (node: FlowNode): node is Container => 'children' in node;

/** The role of a task with `millrace:effect`. Unless one is written, a task with a compensation handler is compensable. */
export function effectRoleOf(node: FlowNode): EffectRole | undefined {
  if (node.kind !== 'jobTask' || !node.job.effect) return undefined;
  return node.job.effect.role ?? (node.compensationHandlerId === undefined ? 'retryable' : 'compensable');
}
