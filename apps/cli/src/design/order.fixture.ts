const settings = (xml: string): string => `<extensionElements>${xml}</extensionElements>`;

/** A saga with every kind of name and setting. `chargeType` goes into an attribute as it is. */
export const order = (chargeType: string = 'charge-card'): { name: string; content: string } => ({
  name: 'order.bpmn',
  content: `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:specs"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:millrace="urn:millrace:bpmn:1">
  <process id="order" name="Order" isExecutable="true">
    ${settings(`<millrace:owner group="shop" remindEvery="4h" />
      <zeebe:executionListeners><zeebe:executionListener eventType="end" type="audit" /></zeebe:executionListeners>`)}
    <startEvent id="start" /><sequenceFlow id="a" sourceRef="start" targetRef="charge" />
    <serviceTask id="charge" name="Charge&#10;the card">${settings(`<zeebe:taskDefinition type="${chargeType}" />
      <millrace:effect keyRetention="24h" statusJobType="find-charge" /><millrace:owner group="payments" />
      <millrace:retry maxAttempts="10" nonRetryable="Fraud" />
      <millrace:timeouts scheduleToClose="90m" startToClose="30s" heartbeat="5s" />`)}</serviceTask>
    <boundaryEvent id="undo" attachedToRef="charge"><compensateEventDefinition /></boundaryEvent>
    <association sourceRef="undo" targetRef="refund" />
    <serviceTask id="refund" isForCompensation="true">${settings('<zeebe:taskDefinition type="=&#34;refund&#34;" retries="1" />')}</serviceTask>
    <boundaryEvent id="refused" attachedToRef="charge"><errorEventDefinition errorRef="declined" /></boundaryEvent>
    <sequenceFlow id="b" sourceRef="charge" targetRef="ship" />
    <subProcess id="ship">
      <receiveTask id="wait" messageRef="dispatched" />
      <endEvent id="tell"><messageEventDefinition />${settings('<zeebe:taskDefinition type="=channel" retries="=tries" />')}</endEvent>
      <sequenceFlow id="c" sourceRef="wait" targetRef="tell" />
    </subProcess>
    <boundaryEvent id="late" attachedToRef="ship">
      <timerEventDefinition><timeDuration>PT48H</timeDuration></timerEventDefinition>
    </boundaryEvent>
  </process>
  <message id="dispatched" name="Dispatched" /><error id="declined" errorCode="CardDeclined" />
</definitions>`,
});
