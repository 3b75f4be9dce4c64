/** Charges a card, then waits for a person or for an hour. A declined card ends it. */
export const ORDER = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:millrace="urn:millrace:bpmn:1" id="file">
  <error id="declinedError" errorCode="Declined"/>
  <message id="stopMessage" name="stop">
    <extensionElements><zeebe:subscription correlationKey="=total"/></extensionElements>
  </message>
  <process id="order" isExecutable="true">
    <startEvent id="placed"/>
    <serviceTask id="charge">
      <extensionElements>
        <zeebe:taskDefinition type="charge-card"/>
        <zeebe:taskHeaders><zeebe:header key="currency" value="EUR"/></zeebe:taskHeaders>
        <millrace:retry maxAttempts="2" jitter="none"/>
      </extensionElements>
    </serviceTask>
    <boundaryEvent id="declined" attachedToRef="charge"><errorEventDefinition errorRef="declinedError"/></boundaryEvent>
    <boundaryEvent id="stopped" attachedToRef="charge"><messageEventDefinition messageRef="stopMessage"/></boundaryEvent>
    <userTask id="pack"/>
    <boundaryEvent id="late" attachedToRef="pack">
      <timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>
    </boundaryEvent>
    <endEvent id="packed"/>
    <sequenceFlow id="toCharge" sourceRef="placed" targetRef="charge"/>
    <sequenceFlow id="toPack" sourceRef="charge" targetRef="pack"/>
    <sequenceFlow id="toPacked" sourceRef="pack" targetRef="packed"/>
  </process>
</definitions>`;
