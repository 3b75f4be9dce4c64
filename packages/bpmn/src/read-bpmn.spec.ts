import { parseXml } from '@millrace/xml';
import { describe, expect, it } from 'vitest';
import { buildProcesses } from './index.ts';
import { SEVERITIES } from './problem-codes.ts';
import {
  definitions,
  diagram,
  errorsOf,
  extensions,
  flagged,
  flows,
  leadingTo,
  read,
  START,
} from './spec-support/diagram.ts';
import { REPOSITORY, textAt } from './spec-support/files.ts';

describe('readBpmn', () => {
  it('gives every executable process, and checks no other', () => {
    const xml = definitions(`
      <process id="one" name=" One " isExecutable="1">${extensions('<zeebe:versionTag value="v1"/>')}${START}</process>
      <process id="sketch" isExecutable="false">
        <complexGateway id="start" millrace:a="b"/><serviceTask id="two"/>${flows('a b')}
      </process>
      <process id="two" isExecutable=" true "><startEvent id="other"/></process>`);
    const { processes, problems } = read(xml);

    expect(processes).toMatchObject([{ id: 'one', name: 'One', versionTag: 'v1' }, { id: 'two' }]);
    expect(processes.map(({ nodes }) => [...nodes.keys()])).toEqual([
      ['one', 'start'],
      ['two', 'other'],
    ]);
    expect(problems).toMatchObject([{ severity: 'warning', code: 'NOT_EXECUTABLE', elementId: 'sketch', line: 3 }]);
  });

  it('says what to set if nothing is executable', () => {
    const { problems } = read(definitions(`<process id="p">${START}</process>`));

    expect(problems.find(({ severity }) => severity === 'error')?.message).toContain('Set isExecutable="true"');
    expect(errorsOf(definitions(''))).toEqual(['NO_EXECUTABLE_PROCESS file']);
  });

  it.each(['<html/>', '<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"/>'])('refuses %s', (xml) => {
    expect(read(xml)).toMatchObject({ processes: [], problems: [{ code: 'NOT_BPMN', line: 1 }] });
  });

  it('reports all problems at once, in the order of their lines', () => {
    const xml = diagram(`
      <startEvent id="start"/>
      <endEvent id="end"/>
      <serviceTask id="charge"/>
      <sequenceFlow id="f" sourceRef="start" targetRef="charge">
        <conditionExpression>=1 +</conditionExpression>
      </sequenceFlow>`);
    const { problems } = read(xml);

    expect(problems.map(({ code, elementId, line }) => [code, elementId, line])).toEqual([
      ['UNREACHABLE_ELEMENT', 'end', 3],
      ['NO_JOB_TYPE', 'charge', 4],
      ['INVALID_EXPRESSION', 'f', 6],
    ]);
    expect(problems[1]?.message).toBe(
      'Service task "charge" has no job type, so no worker can ask for it. ' +
        'Add an extension element such as <zeebe:taskDefinition type="charge-card" />.',
    );
  });

  it('takes any prefix, and any name as an id', () => {
    const xml = `<s:definitions xmlns:s="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:z="http://camunda.org/schema/zeebe/1.0">
      <s:process id="__proto__" isExecutable="true">
        <s:startEvent id="constructor"/>
        <s:serviceTask id="支払い"><s:extensionElements><z:taskDefinition type="größe"/></s:extensionElements></s:serviceTask>
        <s:sequenceFlow id="toString" sourceRef=" constructor " targetRef="支払い"/>
      </s:process></s:definitions>`;
    const { processes, problems } = read(xml);

    expect(problems).toEqual([]);
    expect(processes[0]?.nodes.get('支払い')).toMatchObject({
      parentId: '__proto__',
      job: { type: 'größe' },
      incoming: [{ id: 'toString', sourceId: 'constructor' }],
    });
  });

  it('keeps pools, lanes, annotations, groups and data', () => {
    const xml = leadingTo(
      `<laneSet><lane id="lane" name="Finance"><flowNodeRef>x</flowNodeRef></lane></laneSet>
      <task id="x"><dataOutputAssociation><targetRef>invoice</targetRef></dataOutputAssociation></task>
      <dataObjectReference id="invoice" name="Invoice"/><group id="group" categoryValueRef="phase"/>`,
      `<category><categoryValue id="phase" value="Billing"/></category>
      <collaboration>
        <participant id="pool" name="Shop" processRef="tns:p"/><participant id="customer"/>
        <textAnnotation id="note"><text>Daily</text></textAnnotation><association sourceRef="note" targetRef="x"/>
      </collaboration>`,
    );

    expect(read(xml).processes[0]?.artifacts).toEqual([
      { id: 'lane', tag: 'lane', text: 'Finance', elementIds: ['x'] },
      { id: 'invoice', tag: 'dataObjectReference', text: 'Invoice', elementIds: ['x'] },
      { id: 'group', tag: 'group', text: 'Billing', elementIds: [] },
      { id: 'pool', tag: 'participant', text: 'Shop', elementIds: [] },
      { id: 'note', tag: 'textAnnotation', text: 'Daily', elementIds: ['x'] },
    ]);
  });

  it('builds the same graph without the checks, even one that they refuse', () => {
    const xml = diagram(`${START}<startEvent id="again"/><task id="a"/>${flows('start a')}`);

    expect(flagged(xml, 'TOO_MANY_START_EVENTS')).toEqual(['again']);
    expect(buildProcesses(parseXml(xml))).toEqual(read(xml).processes);
    expect(buildProcesses(parseXml(xml))[0]?.flows.size).toBe(1);
  });
});

it('has every code in the manual, under its severity', () => {
  const manual = textAt(REPOSITORY, 'docs/lint.md');
  const codesUnder = (heading: string): string[] => {
    const section = manual.split('\n## ').find((each) => each.startsWith(heading)) ?? '';
    return section.match(/(?<=^\| `)[A-Z_]+/gm)?.toSorted() ?? [];
  };
  const codesOf = (wanted: string): string[] =>
    Object.entries(SEVERITIES)
      .flatMap(([code, severity]) => (severity === wanted ? [code] : []))
      .toSorted();

  expect(codesUnder('Errors in a diagram')).toEqual(codesOf('error'));
  expect(codesUnder('Warnings in a diagram')).toEqual(codesOf('warning'));
});
