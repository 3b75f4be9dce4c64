import { SEVERITIES } from '@millrace/bpmn';
import { expect, it } from 'vitest';
import { placeProblems } from './placed-problems.ts';
import { fieldOf, FIELDS_BY_CODE } from './problem-fields.ts';
import { wordsAtField } from './problem-words.ts';
import { sectionsOf } from './settings/index.ts';
import { diagram, extensions, flow, leadingTo, Panel } from './spec-support.ts';

const JOB = '<zeebe:taskDefinition type="work"/>';
const node = (tag: string, settings = '', content = ''): string =>
  `<${tag} id="x">${settings && extensions(settings)}${content}</${tag.split(' ')[0]}>`;
const only = (tag: string, settings = '', content = '', beside = ''): string =>
  leadingTo(node(tag, settings, content), beside);
const job = (settings: string): string => only('serviceTask', JOB + settings);
const mapping = (content: string): string => only('task', `<zeebe:ioMapping>${content}</zeebe:ioMapping>`);
const second = (source: string): string =>
  mapping(`<zeebe:input source="=a" target="a"/><zeebe:input source="${source}" target="b"/>`);
const timer = (form: string, time: string): string =>
  `<timerEventDefinition><time${form}>${time}</time${form}></timerEventDefinition>`;
const waiting = (definition: string, beside = ''): string => only('intermediateCatchEvent', '', definition, beside);
const message = (settings: string): string =>
  waiting('<messageEventDefinition messageRef="m"/>', `<message id="m" name="M">${extensions(settings)}</message>`);
const onTask = (definition: string, attributes = '', more = '', beside = ''): string =>
  diagram(
    `<startEvent id="s"/><task id="t"/>${more}${node(`boundaryEvent attachedToRef="t" ${attributes}`, '', definition)}`,
    beside,
  );
const split = (condition: string): string =>
  leadingTo(
    `<exclusiveGateway id="x"/><task id="a"/><task id="b"/>${flow('x', 'a', '<conditionExpression>=ok</conditionExpression>')}${flow('x', 'b', condition)}`,
  );
const searchedBy = (...names: string[]): string =>
  diagram(
    `${extensions(names.map((name) => `<millrace:searchAttribute name="${name}" value="=a"/>`).join(''))}<startEvent id="s"/>`,
  ).replace('id="p"', 'id="x"');
const UNDO = '<compensateEventDefinition activityRef="t"/>';

/** The code, a diagram that has it on `x`, and the field; with its value, where the key does not single it out. */
const CASES: [code: string, xml: string, field: string, value?: string][] = [
  ['NO_JOB_TYPE', only('serviceTask'), 'taskDefinition.type'],
  [
    'NO_JOB_TYPE',
    job(
      '<zeebe:executionListeners><zeebe:executionListener eventType="start" type="a"/><zeebe:executionListener eventType="end"/></zeebe:executionListeners>',
    ),
    'executionListener.type',
    '',
  ],
  ['NO_IMPLEMENTATION', only('scriptTask'), 'script.expression'],
  ['NO_IMPLEMENTATION', only('businessRuleTask'), 'calledDecision.decisionId'],
  ['NO_IMPLEMENTATION', only('callActivity'), 'calledElement.processId'],
  ['NO_LOOP_SOURCE', only('task', '', '<multiInstanceLoopCharacteristics/>'), 'loopCharacteristics.inputCollection'],
  ['MISSING_VALUE', only('scriptTask', '<zeebe:script expression="=1"/>'), 'script.resultVariable'],
  ['MISSING_VALUE', mapping('<zeebe:output source="=a" target="a"/><zeebe:output source="=b"/>'), 'output.target', ''],
  ['MISSING_VALUE', only('receiveTask'), 'message.name'],
  ['MISSING_VALUE', waiting('<signalEventDefinition/>'), 'signal.name'],
  ['MISSING_VALUE', waiting('<conditionalEventDefinition/>'), 'condition'],
  ['MISSING_VALUE', only('endEvent', '', '<errorEventDefinition/>'), 'error.thrown'],
  ['INVALID_VALUE', job('<millrace:timeouts heartbeat="soon"/>'), 'timeouts.heartbeat'],
  ['INVALID_VALUE', job('<millrace:retry coefficient="0"/>'), 'retry.coefficient'],
  ['INVALID_VALUE', only('userTask', '<zeebe:priorityDefinition priority="101"/>'), 'priorityDefinition.priority'],
  ['INVALID_VALUE', mapping('<zeebe:input target="a"/><zeebe:input target="b..c"/>'), 'input.target', 'b..c'],
  ['INVALID_VALUE', diagram(node('startEvent', '', timer('Cycle', '=1'))), 'timeCycle'],
  ['CONFLICTING_SETTINGS', only('scriptTask', `${JOB}<zeebe:script/>`), 'unused'],
  ['CONFLICTING_SETTINGS', job(JOB), 'unused'],
  [
    'CONFLICTING_SETTINGS',
    only('userTask', ['A', 'B', 'B'].map((name) => `<millrace:column name="${name}" value="1"/>`).join('')),
    'column.name',
    'B',
  ],
  ['CONFLICTING_SETTINGS', searchedBy('id', 'ID'), 'searchAttribute.name', 'ID'],
  ['INVALID_VALUE', searchedBy('id', 'status'), 'searchAttribute.name', 'status'],
  ['INVALID_VALUE', searchedBy('id', 'order id'), 'searchAttribute.name', 'order id'],
  ['NO_EFFECT', only('userTask', JOB), 'unused'],
  ['NO_EFFECT', only('task', '', '<standardLoopCharacteristics/>'), 'loopCondition'],
  ['NO_EFFECT', only('userTask', '<zeebe:formDefinition formKey="app:form"/>'), 'formDefinition.formKey'],
  [
    'NO_EFFECT',
    only('callActivity', '<zeebe:calledElement processId="a" versionTag="v"/>'),
    'calledElement.versionTag',
  ],
  [
    'NO_EFFECT',
    job('<zeebe:taskHeaders><zeebe:header key="a"/><zeebe:header value="b"/></zeebe:taskHeaders>'),
    'header.key',
    '',
  ],
  ['UNSUPPORTED_ELEMENT', only('adHocSubProcess', JOB), 'unused'],
  ['DANGLING_REFERENCE', only('userTask', '<millrace:approval distinctFrom="gone"/>'), 'approval.distinctFrom'],
  ['INVALID_EXPRESSION', second('=&quot;a&quot; as type +'), 'input.source', '="a" as type +'],
  ['INVALID_EXPRESSION', second(`=${'a + '.repeat(40)}`), 'input.source', `=${'a + '.repeat(40)}`],
  ['NOT_FEEL', split('<conditionExpression>${a}</conditionExpression>'), 'conditionExpression', '${a}'],
  [
    'NOT_FEEL',
    only(
      'task',
      '',
      '<standardLoopCharacteristics><loopCondition language="js">a</loopCondition></standardLoopCharacteristics>',
    ),
    'loopCondition',
  ],
  ['NOT_FEEL', only('scriptTask scriptFormat="groovy"'), 'script.expression'],
  ['UNKNOWN_FUNCTION', second('=round(a)'), 'input.source', '=round(a)'],
  ['STRAY_EQUALS', second('==a'), 'input.source', '==a'],
  ['CHAINED_COMPARISON', second('=1 &lt; a &lt; 3'), 'input.source', '=1 < a < 3'],
  ['UNKNOWN_FACT', second('=millrace.who'), 'input.source', '=millrace.who'],
  ['NOT_A_CONDITION', split('<conditionExpression>=5</conditionExpression>'), 'conditionExpression', '=5'],
  ['FLOW_WITHOUT_CONDITION', split(''), 'conditionExpression', ''],
  ['RESERVED_NAME', mapping('<zeebe:input target="a"/><zeebe:output source="=1" target="millrace"/>'), 'output.target'],
  ['INVALID_TIMER', waiting('<timerEventDefinition/>'), 'timeDuration'],
  ['INVALID_TIMER', waiting(timer('Date', 'soon')), 'timeDate'],
  ['TIMER_NEVER_FIRES', diagram(node('startEvent', '', timer('Cycle', 'R0/PT1H'))), 'timeCycle'],
  ['CYCLE_FIRES_ONCE', waiting(timer('Cycle', 'R/PT1H')), 'timer.form'],
  ['START_NEEDS_VARIABLES', diagram(node('startEvent', '', timer('Date', '=due'))), 'timeDate'],
  ['INVALID_EVENT', onTask('<errorEventDefinition/>', 'cancelActivity="false"'), 'cancelActivity'],
  ['INVALID_LINK', only('intermediateThrowEvent', '', '<linkEventDefinition name="a"/>'), 'link.name'],
  [
    'INVALID_COMPENSATION',
    leadingTo(`<subProcess id="s"><task id="t"/></subProcess>${node('endEvent', '', UNDO)}`),
    'activityRef',
  ],
  ['NOTHING_TO_COMPENSATE', leadingTo(`<task id="t"/>${node('endEvent', '', UNDO)}`), 'activityRef'],
  ['NO_CORRELATION_KEY', message(''), 'subscription.correlationKey'],
  ['CONSTANT_CORRELATION_KEY', message('<zeebe:subscription correlationKey="id"/>'), 'subscription.correlationKey'],
  [
    'CATCH_WITHOUT_CODE',
    onTask('<errorEventDefinition errorRef="e"/>', '', '', '<error id="e" name="E"/>'),
    'error.caught',
  ],
  [
    'AMBIGUOUS_CATCH',
    onTask(
      '<errorEventDefinition/>',
      '',
      '<boundaryEvent id="b" attachedToRef="t"><errorEventDefinition/></boundaryEvent>',
    ),
    'error.caught',
  ],
  ['AD_HOC_STARTS_NOTHING', only('adHocSubProcess'), 'adHoc.activeElementsCollection'],
  ['TASK_WITHOUT_ASSIGNEE', only('userTask'), 'assignmentDefinition.candidateGroups'],
  ['COMPENSABLE_WITHOUT_HANDLER', job('<millrace:effect role="compensable"/>'), 'effect.role'],
  ['RETRIES_WITHOUT_DEADLINE', job('<millrace:retry/>'), 'timeouts.scheduleToClose'],
  [
    'RETRIES_OUTLAST_KEY',
    job('<millrace:effect keyRetention="1m"/><millrace:timeouts scheduleToClose="1h"/>'),
    'timeouts.scheduleToClose',
  ],
  [
    'CONTRADICTORY_TIMEOUTS',
    job('<millrace:timeouts startToClose="2h" scheduleToClose="1h"/>'),
    'timeouts.startToClose',
  ],
  ['INVALID_ID', leadingTo(node('task')).replaceAll('"x"', `"${'x'.repeat(256)}"`), 'id'],
  ['NO_EXECUTABLE_PROCESS', diagram('').replace('id="p" isExecutable="true"', 'id="x"'), 'isExecutable'],
  ['NOT_EXECUTABLE', diagram('<startEvent id="s"/>', '<process id="x"/>'), 'isExecutable'],
  ['NO_START_EVENT', diagram(extensions('<millrace:request/>')).replace('id="p"', 'id="x"'), 'request'],
];

it.each(CASES.map(([code, xml, field, value]) => ({ code, xml, field, value })))(
  '$code leads to $field',
  async ({ code, xml, field, value }) => {
    const panel = await Panel.on(xml, /id="(x+)"/.exec(xml)?.[1]);
    const problems = (await panel.read()).problems.filter((problem) => problem.code === code);
    const placed = [...placeProblems(panel.element, sectionsOf(panel.element), problems)].filter(
      ([setting]) => setting,
    );

    expect(placed.map(([setting]) => setting)).toMatchObject([
      value === undefined ? { key: field } : { key: field, value },
    ]);
    for (const problem of placed[0]?.[1] ?? [])
      expect(wordsAtField(problem, field)).not.toMatch(/zeebe:|millrace:|Ref\b/);
  },
);

/** The editor mends the first as it opens a file. The others take several files, and have one field for each kind of step. */
const NOT_IN_ONE_DIAGRAM = ['DUPLICATE_ID', 'TARGET_NOT_IN_DEPLOYMENT', 'PIVOT_IN_CALLED_PROCESS'];

it('decides for every code, and has a case for each that leads to a field', () => {
  expect(Object.keys(FIELDS_BY_CODE).toSorted()).toEqual(Object.keys(SEVERITIES).toSorted());

  const mapped = Object.entries(FIELDS_BY_CODE).flatMap(([code, fields]) => (fields.length > 0 ? code : []));
  expect(new Set([...CASES.map(([code]) => code), ...NOT_IN_ONE_DIAGRAM])).toEqual(new Set(mapped));
});

it('has no field for what is mended by drawing, or for a code that it does not know', () => {
  for (const code of ['UNREACHABLE_ELEMENT', 'XML_MALFORMED', 'constructor']) {
    expect(fieldOf({ severity: 'error', code, message: 'Task "a" has no name.' })).toBeUndefined();
  }
});
