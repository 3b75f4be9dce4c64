import { describe, expect, it } from 'vitest';
import { boundary, DEFINITIONS, extensions, flows, JOB, leadingTo, read } from '../spec-support/diagram.ts';

const service = (extension: string, attributes = '', content = ''): string =>
  leadingTo(`<serviceTask id="x" ${attributes}>${extensions(JOB + extension)}${content}</serviceTask>`);
const beside = (sibling: string, outside = ''): string => leadingTo(`<task id="x"/>${sibling}`, outside);
const problemsOf = (xml: string): string[] =>
  read(xml).problems.map(({ severity, code, elementId }) => `${severity} ${code} ${elementId}`);

describe('what the reader does not use', () => {
  it.each([
    '<millrace:update/>',
    '<millrace:approval expiresAfter="1d"/>',
    '<millrace:case title="a"/>',
    '<millrace:request/>',
    '<zeebe:formDefinition formId="f"/>',
    '<zeebe:assignmentDefinition assignee="a"/>',
    '<zeebe:taskSchedule/>',
    '<millrace:child parentClose="detach"/>',
    '<millrace:continueAsNew/>',
    '<millrace:concurrency max="2"/>',
    '<zeebe:taskListeners><zeebe:taskListener eventType="creating" type="a"/></zeebe:taskListeners>',
    '<zeebe:script expression="=1" resultVariable="a"/>',
    '<zeebe:ioMapping><zeebe:inputs source="=1" target="a"/></zeebe:ioMapping>',
    '<zeebe:taskHeaders><zeebe:header value="a"/></zeebe:taskHeaders>',
    '<camunda:inputOutput/>',
  ])('warns that %s has no effect', (extension) => {
    expect(problemsOf(service(extension))).toEqual(['warning NO_EFFECT x']);
  });

  it('warns of the listeners that are never run', () => {
    const listener = extensions(
      '<zeebe:executionListeners><zeebe:executionListener eventType="end" type="a"/></zeebe:executionListeners>',
    );
    const race = `<eventBasedGateway id="x">${listener}</eventBasedGateway><intermediateCatchEvent id="y">${DEFINITIONS.timer}</intermediateCatchEvent>`;
    const handler = '<task id="undo" isForCompensation="true"/><association sourceRef="b" targetRef="undo"/>';

    expect(problemsOf(leadingTo(race + flows('x y')))).toEqual(['warning NO_EFFECT x']);
    expect(problemsOf(beside(boundary('b', 'x', listener + DEFINITIONS.compensation) + handler))).toEqual([
      'warning NO_EFFECT b',
    ]);
  });

  it("warns of a message's setting under the message's id", () => {
    const xml = beside(`<startEvent id="s">${DEFINITIONS.message}</startEvent>`);

    expect(problemsOf(xml.replace('<zeebe:subscription', '<millrace:timeouts heartbeat="5s"/>$&'))).toEqual([
      'warning NO_EFFECT paid',
    ]);
  });

  it.each([
    service('<zeebe:properties><zeebe:property name="a" value="b"/></zeebe:properties>'),
    service('<tns:colour><task id="x"/></tns:colour><camunda:properties/>', 'tns:size="2" zeebe:modelerTemplate="t"'),
    service('', '', '<documentation>Charges.</documentation><ioSpecification><inputSet/></ioSpecification>'),
    beside('', '<itemDefinition id="i"/><tns:own/>'),
  ])('accepts what only describes (case %#)', (xml) => {
    expect(problemsOf(xml)).toEqual([]);
  });

  it.each([
    ['error UNKNOWN_EXTENSION x', service('<millrace:retries/>')],
    ['error UNKNOWN_EXTENSION x', service('<millrace:constructor/>')],
    ['error UNKNOWN_EXTENSION x', service('<millrace:owner team="ops"/>')],
    ['error UNKNOWN_EXTENSION x', service('<millrace:owner millrace:group="ops"/>')],
    ['error UNKNOWN_EXTENSION x', service('', 'millrace:owner="ops"')],
    ['error UNKNOWN_EXTENSION x', service('<m:retry xmlns:m="urn:millrace:bpmn:2"/>')],
    ['error CONFLICTING_SETTINGS x', service(JOB)],
    ['error CONFLICTING_SETTINGS x', service('', '', extensions(JOB))],
    ['error UNKNOWN_ELEMENT x', service('', '', '<zeebe:ioMapping/>')],
    ['error UNKNOWN_ELEMENT x', service('', '', DEFINITIONS.timer)],
    ['error UNKNOWN_ELEMENT x', service('', '', '<task id="inner"/>')],
    ['error UNKNOWN_ELEMENT y', beside('<servicetask id="y"/>')],
    ['error UNKNOWN_ELEMENT y', beside('<choreographyTask id="y"/>')],
    ['error UNKNOWN_ELEMENT y', beside('<tns:task id="y"/>')],
    ['error UNKNOWN_ELEMENT y', beside('', '<task id="y"/>')],
    ['error UNKNOWN_ELEMENT p', beside('<constructor/>')],
    ['error DUPLICATE_ID y', beside('<dataObject id="y"/><dataObject id="y"/>')],
    ['error DUPLICATE_ID x', beside('', '<signal id="x"/>')],
    [`error INVALID_ID ${'y'.repeat(256)}`, beside(`<dataObject id="${'y'.repeat(256)}"/>`)],
    ['warning UNKNOWN_ATTRIBUTE x', service('', 'isforcompensation="true"')],
    ['warning UNKNOWN_ATTRIBUTE x', service('').replace('type="work"', '$& retry="5"')],
    ['warning NO_EFFECT x', service('', '', '<dataInputAssociation><assignment/></dataInputAssociation>')],
  ])('reports %s (case %#)', (expected, xml) => {
    expect(problemsOf(xml)).toEqual([expected]);
  });
});
