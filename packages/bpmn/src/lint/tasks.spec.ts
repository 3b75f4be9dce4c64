import { describe, expect, it } from 'vitest';
import {
  diagram,
  errorsOf,
  extensions,
  flagged,
  flows,
  JOB,
  leadingTo,
  nodeOf,
  read,
  START,
} from '../spec-support/diagram.ts';

const FOR_FINANCE = '<zeebe:assignmentDefinition candidateGroups="finance"/>';
const task = (settings: string, id = 'x'): string => `<userTask id="${id}">${extensions(settings)}</userTask>`;
const service = (id: string): string => `<serviceTask id="${id}">${extensions(JOB)}</serviceTask>`;
const userTask = (settings: string, beside = ''): string => leadingTo(task(settings) + beside);
const withProcess = (settings: string, body: string): string => diagram(extensions(settings) + body);
const embedding = (json: string): string =>
  withProcess(
    `<zeebe:userTaskForm id="unused">{}</zeebe:userTaskForm><zeebe:userTaskForm id="f">${json}</zeebe:userTaskForm>`,
    START + flows('start x') + task('<zeebe:formDefinition formKey="camunda-forms:bpmn:f"/>'),
  );

describe("a user task's settings", () => {
  it.each([
    ['<zeebe:assignmentDefinition assignee="=a =="/>', 'INVALID_EXPRESSION'],
    ['<zeebe:assignmentDefinition assignee="a, b"/>', 'INVALID_VALUE'],
    ['<zeebe:assignmentDefinition assignee="${boss}"/>', 'NOT_FEEL'],
    ['<zeebe:taskSchedule followUpDate="=now( +"/>', 'INVALID_EXPRESSION'],
    ['<zeebe:taskSchedule dueDate="tomorrow"/>', 'INVALID_VALUE'],
    ['<zeebe:taskSchedule dueDate="2030-02-30"/>', 'INVALID_VALUE'],
    ['<zeebe:priorityDefinition priority="101"/>', 'INVALID_VALUE'],
    ['<zeebe:priorityDefinition priority="high"/>', 'INVALID_VALUE'],
    ['<zeebe:formDefinition formId="=name"/>', 'INVALID_VALUE'],
    ['<zeebe:formDefinition formId="f" bindingType="versionTag"/>', 'MISSING_VALUE'],
    ['<zeebe:formDefinition formKey="camunda-forms:bpmn:gone"/>', 'DANGLING_REFERENCE'],
    ['<millrace:approval expiresAfter="soon"/>', 'INVALID_VALUE'],
    ['<millrace:approval expiresAfter="PT0S"/>', 'INVALID_VALUE'],
    ['<millrace:approval evidence="=amount"/>', 'INVALID_VALUE'],
    ['<millrace:approval evidence="lines[1]"/>', 'INVALID_VALUE'],
    ['<millrace:approval distinctFrom="start, strat"/>', 'DANGLING_REFERENCE'],
    ['<millrace:approval distinctFrom="start-x"/>', 'DANGLING_REFERENCE'],
    ['<millrace:approval distinct="start"/>', 'UNKNOWN_EXTENSION'],
    ['<millrace:column name="Amount"/>', 'MISSING_VALUE'],
    ['<millrace:column name="A" value="1"/><millrace:column name="A" value="2"/>', 'CONFLICTING_SETTINGS'],
  ])('refuses %s', (settings, code) => {
    expect(errorsOf(userTask(settings))).toEqual([`${code} x`]);
  });

  it.each([
    ['<zeebe:taskSchedule dueDate="=tomorrow()"/>', 'UNKNOWN_FUNCTION'],
    ['<zeebe:assignmentDefinition assignee="=millrace.starter"/>', 'UNKNOWN_FACT'],
    ['<zeebe:assignmentDefinition assignee="=millrace.completedBy.check-it"/>', 'UNKNOWN_FACT'],
    ['<zeebe:assignmentDefinition candidateGroup="a"/>', 'UNKNOWN_ATTRIBUTE'],
    ['<zeebe:ioMapping><zeebe:output source="=1" target="millrace.startedBy"/></zeebe:ioMapping>', 'RESERVED_NAME'],
    ['<zeebe:formDefinition externalReference="https://example.com/form"/>', 'NO_EFFECT'],
    ['<millrace:approval distinctFrom="robot"/>', 'NO_EFFECT'],
  ])('warns of %s', (settings, code) => {
    const xml = userTask(settings, service('robot') + task(FOR_FINANCE, 'check-it'));

    expect(flagged(xml, code)).toEqual(['x']);
    expect(errorsOf(xml)).toEqual([]);
  });

  it('reads them all, and has nothing to say', () => {
    const xml = userTask(`
      <zeebe:assignmentDefinition assignee="=millrace.completedBy.x" candidateGroups="a, b"/>
      <zeebe:taskSchedule dueDate="P3D" followUpDate="2030-01-31"/><zeebe:priorityDefinition priority="80"/>
      <zeebe:formDefinition formId="f" bindingType="versionTag" versionTag="v1"/>
      <millrace:approval evidence="amount, payee.iban" expiresAfter="2h" distinctFrom="start x"/>`);

    expect(read(xml).problems.filter(({ code }) => code !== 'WAIT_WITHOUT_DEADLINE')).toEqual([]);
    expect(nodeOf(xml)).toMatchObject({
      assignment: { candidateGroups: 'a, b' },
      dueDate: 'P3D',
      priority: 80,
      form: { id: 'f', binding: { kind: 'versionTag', tag: 'v1' } },
      approval: { evidence: ['amount', 'payee.iban'], expiresAfterMs: 7_200_000, distinctFrom: ['start', 'x'] },
    });
  });

  it('refuses a step of another process in distinctFrom', () => {
    const other = '<process id="q" isExecutable="true"><startEvent id="there"/></process>';

    expect(errorsOf(leadingTo(task('<millrace:approval distinctFrom="there"/>'), other))).toEqual([
      'DANGLING_REFERENCE x',
    ]);
  });

  it('reads an embedded form, refuses a broken one, and warns of an empty one', () => {
    expect(nodeOf(embedding('{"components":[]}'))).toMatchObject({ embeddedForm: { components: [] } });
    expect(errorsOf(embedding('{"components":'))).toEqual(['INVALID_VALUE x']);
    expect(errorsOf(embedding('null'))).toEqual(['INVALID_VALUE x']);
    expect(flagged(embedding('{}'), 'NO_EFFECT')).toEqual(['x']);
  });
});

describe('an approval in a sub-process', () => {
  const approval = task(`${FOR_FINANCE}<millrace:approval expiresAfter="1d"/>`, 'approve');
  const around = (content: string): string =>
    leadingTo(`<subProcess id="x"><startEvent id="s"/>${content}</subProcess>${service('pay')}${flows('x pay')}`);

  it.each([
    ['does other work first', around(service('check') + approval + flows('s check approve')), ['approve']],
    ['only asks', around(approval + flows('s approve')), []],
    ['acts on it too', around(approval + service('book') + flows('s approve book')), []],
  ])('that %s', (_, xml, expected) => {
    expect(flagged(xml, 'APPROVAL_NOT_REPEATABLE')).toEqual(expected);
  });
});

describe('millrace:request', () => {
  it('has its groups in lower case, and the form of the start event', () => {
    const start = `<startEvent id="s">${extensions('<zeebe:formDefinition formId="claim"/>')}</startEvent>`;
    const xml = withProcess(
      '<millrace:request groups="Sales, support"/>',
      `<documentation> Money back. </documentation>${start}`,
    );

    expect(read(xml).problems).toEqual([]);
    expect(read(xml).processes[0]).toMatchObject({
      documentation: 'Money back.',
      request: { groups: ['sales', 'support'], form: { id: 'claim' } },
    });
  });

  it.each(['=groups', ','])('refuses the groups "%s", which would open it to everyone or no one', (groups) => {
    expect(errorsOf(withProcess(`<millrace:request groups="${groups}"/>`, START))).toEqual(['INVALID_VALUE p']);
  });

  it('needs a start event that a person can use', () => {
    const start = '<startEvent id="s"><signalEventDefinition signalRef="alarm"/></startEvent>';

    expect(errorsOf(withProcess('<millrace:request/>', start))).toEqual(['NO_START_EVENT p']);
  });
});
