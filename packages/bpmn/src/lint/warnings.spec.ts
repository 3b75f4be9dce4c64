import { describe, expect, it } from 'vitest';
import {
  boundary,
  DEFINITIONS,
  elements,
  errorsOf,
  extensions,
  flagged,
  flow,
  flows,
  leadingTo,
  timer,
} from '../spec-support/diagram.ts';

const { message, signal, conditional, error, link } = DEFINITIONS;
const HOUR = DEFINITIONS.timer;
const USER = '<userTask id="x"/>';

const catching = (id: string, definition: string): string =>
  `<intermediateCatchEvent id="${id}">${definition}</intermediateCatchEvent>`;
const eventSubProcess = (definition: string): string =>
  `<subProcess id="e" triggeredByEvent="true"><startEvent id="s">${definition}</startEvent></subProcess>`;

/** Each case is what it shows, the process after its start event, and the ids that get the warning. */
function warns(code: string, cases: [string, string, string[]][]): void {
  describe(code, () => {
    it.each(cases)('%s', (_, body, ids) => {
      expect(errorsOf(leadingTo(body))).toEqual([]);
      expect(flagged(leadingTo(body), code)).toEqual(ids);
    });
  });
}

const RACE = `<eventBasedGateway id="x"/>${catching('a', message)}${flows('x a', 'x b')}`;

warns('WAIT_WITHOUT_DEADLINE', [
  ['a user task', USER, ['x']],
  ['a receive task', '<receiveTask id="x" messageRef="paid"/>', ['x']],
  ['a message', catching('x', message), ['x']],
  ['a signal', catching('x', signal), ['x']],
  ['a condition', catching('x', conditional), ['x']],
  ['a race with no timer', RACE + catching('b', signal), ['x']],
  ['a task with only a reminder', USER + boundary('b', 'x', timer('R/P1D', 'Cycle'), 'cancelActivity="0"'), ['x']],
  ['not a timer', catching('x', HOUR), []],
  ['not a message or a timer', catching('x', message + HOUR), []],
  ['not a race with a timer', RACE + catching('b', HOUR), []],
  ['not a task with a timer', USER + boundary('b', 'x', HOUR), []],
  [
    'not under a timer further out',
    `<subProcess id="x"><userTask id="u"/></subProcess>${boundary('b', 'x', HOUR)}`,
    [],
  ],
  ['not beside a timer event sub-process', USER + eventSubProcess(HOUR), []],
]);

const assigned = (attributes: string): string =>
  `<userTask id="x">${extensions(`<zeebe:assignmentDefinition ${attributes}/>`)}</userTask>`;

warns('TASK_WITHOUT_ASSIGNEE', [
  ['no assignment', USER, ['x']],
  ['an empty assignment', assigned('assignee=" "'), ['x']],
  ['not with an assignee', assigned('assignee="=boss"'), []],
  ['not with candidates', assigned('candidateGroups="finance"'), []],
]);

warns('UNREACHABLE_ELEMENT', [
  ['an island', elements('task', 'x a b') + flows('a b a'), ['a', 'b']],
  ['a handler that nothing points to', '<task id="x"/><task id="undo" isForCompensation="true"/>', ['undo']],
  ['a link that nothing throws', `<task id="x"/>${catching('c', link)}`, ['c']],
  ['a task beside a start event', '<subProcess id="x"><startEvent id="s"/><task id="a"/></subProcess>', ['a']],
  ['a compensation of the whole process', `<task id="x"/>${eventSubProcess(DEFINITIONS.compensation)}`, ['e']],
  ['not behind a boundary event', elements('task', 'x a') + boundary('b', 'x', HOUR) + flows('b a'), []],
  ['not behind a link', `<intermediateThrowEvent id="x">${link}</intermediateThrowEvent>${catching('c', link)}`, []],
  [
    'not in a sub-process with no start event',
    `<subProcess id="x"><task id="a"/>${catching('c', HOUR)}</subProcess>`,
    [],
  ],
  ['not in an ad-hoc sub-process', '<adHocSubProcess id="x"><task id="a"/></adHocSubProcess>', []],
  ['not an event sub-process', `<task id="x"/>${eventSubProcess(signal)}`, []],
]);

const graph = (exclusive: string, parallel: string, ...paths: string[]): string =>
  elements('exclusiveGateway', exclusive) +
  elements('parallelGateway', parallel) +
  elements('task', 'a b c d') +
  flows(...paths);

warns('JOIN_AFTER_EXCLUSIVE_SPLIT', [
  ['two paths', graph('x', 'join', 'x a join', 'x b join'), ['join']],
  ['a path with no task', graph('x', 'join', 'x a join', 'x join'), ['join']],
  ['a path with a parallel block', graph('x', 'f j join', 'x f a j join', 'f b j', 'x c join'), ['join']],
  ['a path with an exclusive block', graph('x s m', 'join', 'x s a m join', 's b m', 'x c join'), ['join']],
  ['a split in one branch of a fork', graph('s', 'x join', 'x s a join', 'x c join', 's b join'), ['join']],
  ['two paths merged, and a third', graph('x m', 'join', 'x a m join', 'x b m', 'x c join'), ['join']],
  ['a race', `${RACE}${catching('b', HOUR)}<parallelGateway id="join"/>${flows('a join', 'b join')}`, ['join']],
  ['not a fork', graph('', 'x join', 'x a join', 'x b join'), []],
  ['not a fork behind a split', graph('x', 'f join', 'x f a join', 'f b join', 'x c'), []],
  ['not a split that is merged first', graph('s m', 'x join', 'x s a m join', 's b m', 'x c join'), []],
  ['not a fork in a loop', graph('x s', 'f join', 'x f a join s x', 'f b join', 's c'), []],
  ['not paths that each feed both flows', graph('x', 'f g join', 'x f a join', 'f b join', 'x g a', 'g b'), []],
]);

warns('FLOW_WITHOUT_CONDITION', [
  [
    'one beside others',
    `<inclusiveGateway id="x"/>${elements('task', 'a b')}${flow('x', 'a', '=ok')}${flows('x b')}`,
    ['x-b'],
  ],
  [
    'not a default',
    `<exclusiveGateway id="x" default="x-b"/>${elements('task', 'a b')}${flow('x', 'a', '=ok')}${flows('x b')}`,
    [],
  ],
  ['not the only one', `<exclusiveGateway id="x"/><task id="a"/>${flows('x a')}`, []],
]);

warns('AMBIGUOUS_CATCH', [
  ['one error twice', USER + boundary('a', 'x', error) + boundary('b', 'x', error), ['b']],
  ['one message twice', RACE + catching('b', message), ['b']],
  [
    'not a code beside a catch-all',
    USER + boundary('a', 'x', error) + boundary('b', 'x', '<errorEventDefinition/>'),
    [],
  ],
]);

warns('CYCLE_FIRES_ONCE', [
  ['an interrupting cycle', USER + boundary('b', 'x', timer('R3/PT1H', 'Cycle')), ['b']],
  ['not a reminder', USER + boundary('b', 'x', timer('R3/PT1H', 'Cycle'), 'cancelActivity="false"'), []],
  ['not the start of a process', `${USER}<startEvent id="s">${timer('@daily', 'Cycle')}</startEvent>`, []],
]);

warns('TIMER_NEVER_FIRES', [
  ['no repetitions', USER + boundary('b', 'x', timer('R0/PT1H', 'Cycle')), ['b']],
  ['a day that never comes', USER + boundary('b', 'x', timer('0 0 0 30 2 *', 'Cycle')), ['b']],
]);

warns('AD_HOC_STARTS_NOTHING', [
  ['no active elements', '<adHocSubProcess id="x"><task id="a"/></adHocSubProcess>', ['x']],
]);

warns('STALE_REFERENCE', [
  ['a flow that is gone', '<task id="x"><incoming>start-x</incoming><outgoing>gone</outgoing></task>', ['x']],
  ['a loose association', '<task id="x"/><association id="a" sourceRef="tns:x" targetRef="gone"/>', ['a']],
]);

it('warns of a correlation key that is no expression', () => {
  const xml = leadingTo(catching('x', message)).replace('"=orderId"', '"orderId"');

  expect(flagged(xml, 'CONSTANT_CORRELATION_KEY')).toEqual(['x']);
});
