import { parseXml } from '@millrace/xml';
import { type BpmnReading, type FlowNode, readBpmn } from '../index.ts';

const NAMESPACES =
  'xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" ' +
  'xmlns:millrace="urn:millrace:bpmn:1" xmlns:camunda="http://camunda.org/schema/1.0/bpmn" xmlns:tns="urn:example"';

export const extensions = (content: string): string => `<extensionElements>${content}</extensionElements>`;

const SHARED = `
  <message id="paid" name="Paid">${extensions('<zeebe:subscription correlationKey="=orderId"/>')}</message>
  <signal id="alarm" name="Alarm"/><error id="declined" errorCode="Declined"/><escalation id="late" escalationCode="Late"/>`;

export const JOB = '<zeebe:taskDefinition type="work"/>';
export const START = '<startEvent id="start"/>';

export const timer = (value: string, form: string = 'Duration'): string =>
  `<timerEventDefinition><time${form}>${value}</time${form}></timerEventDefinition>`;

export const DEFINITIONS = {
  none: '',
  message: '<messageEventDefinition messageRef="paid"/>',
  signal: '<signalEventDefinition signalRef="alarm"/>',
  timer: timer('PT1H'),
  conditional: '<conditionalEventDefinition><condition>=ready</condition></conditionalEventDefinition>',
  error: '<errorEventDefinition errorRef="declined"/>',
  escalation: '<escalationEventDefinition escalationRef="late"/>',
  compensation: '<compensateEventDefinition/>',
  cancel: '<cancelEventDefinition/>',
  link: '<linkEventDefinition name="on"/>',
  terminate: '<terminateEventDefinition/>',
};

export const definitions = (content: string): string =>
  `<definitions ${NAMESPACES} id="file">${content}${SHARED}</definitions>`;

/** A file with one executable process, `p`, beside a message, a signal, an error and an escalation. */
export const diagram = (body: string, beside: string = ''): string =>
  definitions(`<process id="p" isExecutable="true">${body}</process>${beside}`);

export const flow = (from: string, to: string, condition?: string): string =>
  `<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}">` +
  `${condition === undefined ? '' : `<conditionExpression>${condition}</conditionExpression>`}</sequenceFlow>`;

/** Flows along each path, where a path is ids between spaces. */
export function flows(...paths: string[]): string {
  const along = (ids: string[]): string[] => ids.slice(1).map((to, index) => flow(ids[index] ?? '', to));
  return paths.flatMap((path) => along(path.split(' '))).join('');
}

/** Elements of one kind, with the ids between spaces. */
export const elements = (tag: string, ids: string): string =>
  ids.replace(/(\S+) ?/g, (_, id: string) => `<${tag} id="${id}"/>`);

export const boundary = (id: string, host: string, definition: string, attributes: string = ''): string =>
  `<boundaryEvent id="${id}" attachedToRef="${host}" ${attributes}>${definition}</boundaryEvent>`;

/** A process whose start event leads to the element `x`. */
export const leadingTo = (body: string, beside?: string): string => diagram(START + flows('start x') + body, beside);

export const read = (xml: string): BpmnReading => readBpmn(parseXml(xml));

/** Each error as its code and element id. */
export function errorsOf(xml: string): string[] {
  const errors = read(xml).problems.filter(({ severity }) => severity === 'error');
  return errors.map(({ code, elementId }) => `${code} ${elementId ?? '-'}`).toSorted();
}

/** The ids of the elements that have a problem with this code. */
export function flagged(xml: string, wanted: string): (string | undefined)[] {
  return read(xml).problems.flatMap(({ code, elementId }) => (code === wanted ? [elementId] : []));
}

/** A node of a file that must have no error. */
export function nodeOf(xml: string, id: string = 'x'): FlowNode | undefined {
  const { processes, problems } = read(xml);
  const error = problems.find(({ severity }) => severity === 'error');
  if (error) throw new Error(error.message);
  return processes[0]?.nodes.get(id);
}
