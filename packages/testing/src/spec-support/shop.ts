/** Charges a card, which can be refunded, and waits for the message `add`. With `again` set, it continues as new. */
export const SHOP = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:millrace="urn:millrace:bpmn:1" id="file">
  <message id="addMessage" name="add">
    <extensionElements><millrace:update validate="=amount > 0" result="=total + amount"/></extensionElements>
  </message>
  <process id="shop" isExecutable="true">
    <startEvent id="opened"/>
    <serviceTask id="charge">
      <extensionElements>
        <zeebe:taskDefinition type="charge"/>
        <millrace:retry maxAttempts="2" jitter="none"/>
        <millrace:timeouts startToClose="30s"/>
        <millrace:effect/>
      </extensionElements>
    </serviceTask>
    <boundaryEvent id="undone" attachedToRef="charge"><compensateEventDefinition/></boundaryEvent>
    <serviceTask id="refund" isForCompensation="true">
      <extensionElements><zeebe:taskDefinition type="refund"/></extensionElements>
    </serviceTask>
    <association id="undoing" sourceRef="undone" targetRef="refund"/>
    <receiveTask id="add" messageRef="addMessage"/>
    <exclusiveGateway id="more" default="toClosed"/>
    <endEvent id="closed"/>
    <endEvent id="anew"><extensionElements><millrace:continueAsNew input="={ total: 1 }"/></extensionElements></endEvent>
    <sequenceFlow id="toCharge" sourceRef="opened" targetRef="charge"/>
    <sequenceFlow id="toAdd" sourceRef="charge" targetRef="add"/>
    <sequenceFlow id="toMore" sourceRef="add" targetRef="more"/>
    <sequenceFlow id="toClosed" sourceRef="more" targetRef="closed"/>
    <sequenceFlow id="toAnew" sourceRef="more" targetRef="anew">
      <conditionExpression>=again = true</conditionExpression>
    </sequenceFlow>
  </process>
</definitions>`;
