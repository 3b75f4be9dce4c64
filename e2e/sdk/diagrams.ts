// The smallest diagrams that give the SDK and the command something to act on.

const extensions = (xml: string) => `<extensionElements>${xml}</extensionElements>`;

const RETRY_AT_ONCE = '<millrace:retry initialInterval="PT0S" />';

/** A process that runs `start`, then `step`, then `end`. `beside` goes into the process and `outside` next to it. */
function around(id: string, step: string, { beside = '', outside = '' } = {}) {
  const content = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:specs"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:millrace="urn:millrace:bpmn:1">
  <process id="${id}" isExecutable="true">
    <startEvent id="start" /><sequenceFlow id="in" sourceRef="start" targetRef="step" />
    ${step}
    <sequenceFlow id="out" sourceRef="step" targetRef="end" /><endEvent id="end" />${beside}
  </process>${outside}
</definitions>`;
  return { name: `${id}.bpmn`, content };
}

export const passThrough = (id: string) => around(id, '<task id="step" />');

/** One job, whose type is the process's id. The error `Refused` leads to the end event `refused`. */
export const oneJob = (id: string, { attempts = 3 } = {}) =>
  around(
    id,
    `<serviceTask id="step">${extensions(`<zeebe:taskDefinition type="${id}" retries="${attempts}" />${RETRY_AT_ONCE}`)}</serviceTask>`,
    {
      beside: `<boundaryEvent id="caught" attachedToRef="step"><errorEventDefinition errorRef="error" /></boundaryEvent>
        <sequenceFlow id="away" sourceRef="caught" targetRef="refused" /><endEvent id="refused" />`,
      outside: '<error id="error" errorCode="Refused" />',
    },
  );

/** A compensable job, whose type is the process's id, and whose handler's type is `undo-` and that id. */
export const oneEffect = (id: string, settings = RETRY_AT_ONCE) =>
  around(
    id,
    `<serviceTask id="step">${extensions(`<zeebe:taskDefinition type="${id}" /><millrace:effect />${settings}`)}</serviceTask>`,
    {
      beside: `<boundaryEvent id="undone" attachedToRef="step"><compensateEventDefinition /></boundaryEvent>
        <serviceTask id="undo" isForCompensation="true">${extensions(`<zeebe:taskDefinition type="undo-${id}" />`)}</serviceTask>
        <association id="undoing" sourceRef="undone" targetRef="undo" />`,
    },
  );

/** Waits for the message `add`. As an update it needs an `amount` above 0, and answers with that plus `total`. */
export const oneUpdate = (id: string) =>
  around(id, '<receiveTask id="step" messageRef="message" />', {
    outside: `<message id="message" name="add">${extensions('<millrace:update validate="=amount > 0" result="=total + amount" />')}</message>`,
  });

export const oneTask = (id: string) => around(id, '<userTask id="step" name="Approve" />');

/** Waits for the message that is named as the process is, with the variable `key` as its key. */
export const oneMessage = (id: string) =>
  around(id, '<receiveTask id="step" messageRef="message" />', {
    outside: `<message id="message" name="${id}">${extensions('<zeebe:subscription correlationKey="=key" />')}</message>`,
  });

/** Waits for the signal that is named as the process is. */
export const oneSignal = (id: string) =>
  around(
    id,
    '<intermediateCatchEvent id="step"><signalEventDefinition signalRef="signal" /></intermediateCatchEvent>',
    {
      outside: `<signal id="signal" name="${id}" />`,
    },
  );

/** Goes through a task this many times without waiting, which makes a long history. */
export const manySteps = (id: string, count: number) =>
  around(
    id,
    `<task id="step"><multiInstanceLoopCharacteristics isSequential="true">
      <loopCardinality>${count}</loopCardinality></multiInstanceLoopCharacteristics></task>`,
  );

/** It is refused, because its service task has no job type. */
export const faulty = (id: string) => around(id, '<serviceTask id="step" />');

/** A DMN file with one decision. It may import the namespace of another such file, under that file's id. */
export function decision(id: string, expression: string, { imports = '', namespace = id } = {}) {
  const content = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="model" name="${id}" namespace="urn:${namespace}">
  ${imports && `<import name="${imports}" namespace="urn:${imports}" importType="https://www.omg.org/spec/DMN/20191111/MODEL/" />`}
  <inputData id="total" name="total"><variable name="total" /></inputData>
  <decision id="${id}" name="${id}"><variable name="${id}" />
    <informationRequirement><requiredInput href="#total" /></informationRequirement>
    <literalExpression><text>${expression}</text></literalExpression>
  </decision>
</definitions>`;
  return { name: `${id}.dmn`, content };
}
