import { describe, expect, it } from 'vitest';
import {
  boundary,
  DEFINITIONS,
  diagram,
  elements,
  errorsOf,
  flagged,
  flows,
  leadingTo,
  nodeOf,
} from '../spec-support/diagram.ts';

const { cancel, compensation, signal, timer } = DEFINITIONS;

const eventSubProcess = (id: string, definition: string, body = ''): string =>
  `<subProcess id="${id}" triggeredByEvent="true"><startEvent id="${id}Start">${definition}</startEvent>${body}</subProcess>`;
const association = (from: string, to: string): string => `<association sourceRef="${from}" targetRef="${to}"/>`;

describe('scopes', () => {
  it('refuses a process with no start event, and says nothing else', () => {
    const xml = diagram(elements('task', 'a b'));

    expect(errorsOf(xml)).toEqual(['NO_START_EVENT p']);
    expect(flagged(xml, 'UNREACHABLE_ELEMENT')).toEqual([]);
  });

  it('lists start events and event sub-processes among the children', () => {
    expect(nodeOf(leadingTo(`<task id="x"/>${eventSubProcess('e', signal)}`), 'p')).toMatchObject({
      children: [{ id: 'start' }, { id: 'x' }, { id: 'e' }],
      startEvents: [{ id: 'start' }],
      eventSubProcesses: [{ id: 'e', variant: 'event', startEvents: [{ id: 'eStart', interrupting: true }] }],
    });
  });

  it.each([
    ['TOO_MANY_START_EVENTS b', '<startEvent id="b"/>'],
    ['TOO_MANY_START_EVENTS b', `<subProcess id="s">${elements('startEvent', 'a b')}</subProcess>`],
    ['TOO_MANY_START_EVENTS b', eventSubProcess('e', signal, `<startEvent id="b">${timer}</startEvent>`)],
    ['NO_START_EVENT e', '<subProcess id="e" triggeredByEvent="true"/>'],
    ['INVALID_FLOW e', eventSubProcess('e', signal) + flows('x e')],
    ['INVALID_FLOW e', eventSubProcess('e', signal) + flows('e x')],
    ['CONFLICTING_SETTINGS e', eventSubProcess('e', signal, '<standardLoopCharacteristics loopMaximum="2"/>')],
    ['INVALID_BOUNDARY_EVENT b', eventSubProcess('e', signal) + boundary('b', 'e', timer)],
    ['INVALID_BOUNDARY_EVENT b', `<subProcess id="s"><task id="a"/></subProcess>${boundary('b', 'a', timer)}`],
    ['DANGLING_REFERENCE b', boundary('b', 'start', timer)],
    ['INVALID_EVENT b', '<adHocSubProcess id="s"><endEvent id="b"/></adHocSubProcess>'],
  ])('refuses with %s (case %#)', (expected, body) => {
    expect(errorsOf(leadingTo(`<task id="x"/>${body}`))).toEqual([expected]);
  });
});

describe('compensation', () => {
  const DRAWN = `<task id="x"/>${boundary('b', 'x', compensation)}<task id="undo" isForCompensation="true"/>`;
  const WIRED = DRAWN + association('b', 'undo');
  const throwing = (target: string): string =>
    `<endEvent id="throw"><compensateEventDefinition activityRef="${target}"/></endEvent>`;

  it.each([
    ['beside it', leadingTo(WIRED)],
    ['drawn backwards', leadingTo(DRAWN + association('undo', 'b'))],
    ['drawn twice', leadingTo(WIRED + association('undo', 'b'))],
    ['in a collaboration', leadingTo(DRAWN, `<collaboration>${association('tns:b', 'tns:undo')}</collaboration>`)],
    ['in another pool', leadingTo(DRAWN, `<process id="q">${association('b', 'undo')}</process>`)],
    ['beside one to a note', leadingTo(`<textAnnotation id="note"/>${association('b', 'note')}${WIRED}`)],
  ])('finds the handler by an association %s', (_, xml) => {
    expect(nodeOf(xml)).toMatchObject({ compensationHandlerId: 'undo' });
  });

  it('lets an event sub-process compensate an activity around it', () => {
    expect(nodeOf(leadingTo(WIRED + eventSubProcess('e', signal, throwing('tns:x'))), 'throw')).toMatchObject({
      results: [{ activityId: 'x' }],
    });
  });

  it('warns of compensating an activity that has no handler', () => {
    expect(flagged(leadingTo(`<task id="x"/>${throwing('x')}`), 'NOTHING_TO_COMPENSATE')).toEqual(['throw']);
  });

  it.each([
    ['INVALID_COMPENSATION b', DRAWN],
    ['INVALID_COMPENSATION b', `${WIRED}<task id="more" isForCompensation="true"/>${association('b', 'more')}`],
    ['INVALID_COMPENSATION b', `${DRAWN}<subProcess id="s"><task id="far"/></subProcess>${association('b', 'far')}`],
    ['INVALID_COMPENSATION c', WIRED + boundary('c', 'x', compensation) + association('c', 'undo')],
    ['INVALID_COMPENSATION undo', WIRED.replace('isForCompensation="true"', '')],
    ['INVALID_COMPENSATION e', DRAWN + eventSubProcess('e', signal) + association('b', 'e')],
    ['INVALID_COMPENSATION f', WIRED + eventSubProcess('e', compensation) + eventSubProcess('f', compensation)],
    ['INVALID_COMPENSATION throw', `${WIRED}<subProcess id="s">${throwing('x')}</subProcess>`],
    ['DANGLING_REFERENCE throw', WIRED + throwing('gone')],
    ['INVALID_BOUNDARY_EVENT c', WIRED + boundary('c', 'undo', timer)],
    ['INVALID_EVENT b', WIRED.replace(compensation, compensation + timer)],
    ['INVALID_FLOW undo', WIRED + flows('x undo')],
    ['INVALID_FLOW undo', WIRED + flows('undo x')],
    ['INVALID_FLOW b', WIRED + flows('b x')],
  ])('refuses with %s (case %#)', (expected, body) => {
    expect(errorsOf(leadingTo(body))).toEqual([expected]);
  });
});

describe('transactions', () => {
  const CANCELS = `<endEvent id="end">${cancel}</endEvent>`;
  const CAUGHT = boundary('b', 'x', cancel);
  const transaction = (body: string): string => `<transaction id="x">${body}</transaction>`;

  it.each([
    ['the transaction', CANCELS],
    ['a sub-process in it', `<subProcess id="s">${CANCELS}</subProcess>`],
    ['an event sub-process in it', eventSubProcess('e', signal, CANCELS)],
  ])('may be cancelled from %s', (_, body) => {
    expect(errorsOf(leadingTo(transaction(body) + CAUGHT))).toEqual([]);
  });

  it.each([
    ['INVALID_CANCEL end', `<task id="x"/>${CANCELS}`],
    ['INVALID_CANCEL end', transaction(CANCELS)],
    ['INVALID_CANCEL end', transaction(`<transaction id="inner">${CANCELS}</transaction>`) + CAUGHT],
    ['INVALID_CANCEL end', transaction(`<subProcess id="s" isForCompensation="1">${CANCELS}</subProcess>`) + CAUGHT],
    ['INVALID_CANCEL end', transaction(eventSubProcess('e', compensation, CANCELS)) + CAUGHT],
    ['INVALID_CANCEL b', `<subProcess id="x"/>${CAUGHT}`],
    ['INVALID_CANCEL c', transaction('') + CAUGHT + boundary('c', 'x', cancel)],
    ['INVALID_EVENT b', transaction('') + boundary('b', 'x', cancel, 'cancelActivity="false"')],
  ])('are refused with %s (case %#)', (expected, body) => {
    expect(errorsOf(leadingTo(body))).toEqual([expected]);
  });
});
