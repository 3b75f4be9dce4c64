import { describe, expect, it } from 'vitest';
import {
  boundary,
  DEFINITIONS,
  diagram,
  errorsOf,
  extensions,
  flagged,
  flows,
  JOB,
  leadingTo,
  nodeOf,
  START,
  timer,
} from '../spec-support/diagram.ts';

const { message, signal, error, escalation, compensation, link, terminate } = DEFINITIONS;

const start = (definition: string, beside = '', attributes = ''): string =>
  diagram(`<startEvent id="x" ${attributes}>${definition}</startEvent>`, beside);
const catching = (definition: string, beside = '', attributes = ''): string =>
  leadingTo(`<intermediateCatchEvent id="x" ${attributes}>${definition}</intermediateCatchEvent>`, beside);
const ending = (definition: string, beside = ''): string =>
  leadingTo(`<endEvent id="x">${definition}</endEvent>`, beside);
const attached = (definition: string, attributes = '', beside = ''): string =>
  diagram(`${START}<task id="t"/>${flows('start t')}${boundary('x', 't', definition, attributes)}`, beside);
const inTransaction = (body: string, outside = ''): string =>
  diagram(`${START}<transaction id="t">${body}</transaction>${outside}`);

describe('which event may have which definition', () => {
  const HANDLER = '<task id="undo" isForCompensation="true"/><association sourceRef="x" targetRef="undo"/>';
  const LINK_CATCH = `<intermediateCatchEvent id="c">${link}</intermediateCatchEvent>`;
  const withJob = (definition: string): string => extensions(JOB) + definition;

  it.each<[string, (definition: string) => string, string]>([
    ['the start of a process', start, 'none message signal timer conditional'],
    ['the start of a sub-process', (d) => inTransaction(`<startEvent id="x">${d}</startEvent>`), 'none'],
    [
      'the start of an event sub-process',
      (d) => inTransaction(`<subProcess id="e" triggeredByEvent="1"><startEvent id="x">${d}</startEvent></subProcess>`),
      'message signal timer conditional error escalation compensation',
    ],
    [
      'an intermediate catch event',
      (d) => diagram(`${START}<intermediateCatchEvent id="x">${d}</intermediateCatchEvent>`),
      'message signal timer conditional link',
    ],
    [
      'a boundary event',
      (d) => inTransaction('', boundary('x', 't', d) + HANDLER),
      'message signal timer conditional error escalation compensation cancel',
    ],
    [
      'an intermediate throw event',
      (d) => leadingTo(`<intermediateThrowEvent id="x">${withJob(d)}</intermediateThrowEvent>${LINK_CATCH}`),
      'none message signal escalation compensation link',
    ],
    [
      'an end event',
      (d) => inTransaction(`<endEvent id="x">${withJob(d)}</endEvent>`, boundary('b', 't', DEFINITIONS.cancel)),
      'none message signal error escalation compensation cancel terminate',
    ],
  ])('%s', (_, draw, allowed) => {
    const verdicts = Object.entries(DEFINITIONS).map(([kind, definition]) => ({
      kind,
      errors: errorsOf(draw(definition)),
    }));

    expect(verdicts.filter(({ errors }) => errors.length === 0).map(({ kind }) => kind)).toEqual(allowed.split(' '));
    expect(verdicts.flatMap(({ errors }) => errors).filter((each) => !each.endsWith(' x'))).toEqual([]);
  });
});

describe('catching', () => {
  it('gives the start of a process no correlation key', () => {
    expect(nodeOf(start(message))).toHaveProperty('triggers', [{ kind: 'message', name: 'Paid' }]);
  });

  it('reads a parallel multiple event', () => {
    expect(nodeOf(catching(signal + timer('R/P1D', 'Cycle'), '', 'parallelMultiple="true"'))).toMatchObject({
      needsAll: true,
      triggers: [
        { kind: 'signal', name: 'Alarm' },
        { kind: 'timer', form: 'cycle', value: 'R/P1D' },
      ],
    });
  });

  it('follows eventDefinitionRef', () => {
    const xml = catching(
      '<eventDefinitionRef> tns:d </eventDefinitionRef>',
      '<signalEventDefinition id="d" signalRef="tns:alarm"/>',
    );

    expect(nodeOf(xml)).toHaveProperty('triggers', [{ kind: 'signal', name: 'Alarm' }]);
  });

  it.each([
    ['1', true],
    ['true', true],
    ['', true],
    ['0', false],
    [' false ', false],
  ])('reads cancelActivity="%s"', (value, interrupting) => {
    expect(nodeOf(attached(signal, `cancelActivity="${value}"`), 't')).toMatchObject({
      boundaryEvents: [{ id: 'x', attachedToId: 't', interrupting }],
    });
  });

  it('catches every error if none is named, or the one named has no code', () => {
    const xml = attached(
      `${error}<errorEventDefinition/><errorEventDefinition errorRef="any"/>`,
      '',
      '<error id="any"/>',
    );

    expect(nodeOf(xml)).toHaveProperty('triggers', [
      { kind: 'error', code: 'Declined' },
      { kind: 'error' },
      { kind: 'error' },
    ]);
  });

  it('takes the one time that is filled in', () => {
    const xml = catching(
      '<timerEventDefinition><timeDate/><timeDuration>\n= delay\n</timeDuration></timerEventDefinition>',
    );

    expect(nodeOf(xml)).toMatchObject({ triggers: [{ form: 'duration', value: { source: 'delay' } }] });
  });

  it.each(['=now() + duration("P1D")', '="2030-01-01T00:00:00Z"'])('lets a process start at %s', (date) => {
    expect(errorsOf(start(timer(date, 'Date')))).toEqual([]);
  });

  it.each([
    ['DANGLING_REFERENCE', catching('<messageEventDefinition messageRef="gone"/>')],
    ['DANGLING_REFERENCE', catching('<messageEventDefinition messageRef="alarm"/>')],
    ['DANGLING_REFERENCE', catching('<eventDefinitionRef>gone</eventDefinitionRef>')],
    ['DANGLING_REFERENCE', attached('<errorEventDefinition errorRef="gone"/>')],
    ['MISSING_VALUE', catching('<signalEventDefinition/>')],
    ['MISSING_VALUE', catching('<signalEventDefinition signalRef="s"/>', '<signal id="s"/>')],
    ['MISSING_VALUE', catching('<conditionalEventDefinition><condition/></conditionalEventDefinition>')],
    ['INVALID_TIMER', catching('<timerEventDefinition/>')],
    ['INVALID_TIMER', catching(timer('PT7D'))],
    ['INVALID_TIMER', catching(timer('2030-02-30', 'Date'))],
    ['INVALID_TIMER', attached(timer('R/PT0S', 'Cycle'))],
    ['INVALID_TIMER', start(timer('="often"', 'Cycle'))],
    ['NOT_FEEL', catching(timer('${delay}'))],
    ['CONFLICTING_SETTINGS', catching(timer('P1D').replace('<timeD', '<timeDate>2030-01-01</timeDate>$&'))],
    ['INVALID_VALUE', attached('<errorEventDefinition errorRef="e"/>', '', '<error id="e" errorCode="=code"/>')],
    ['INVALID_VALUE', start(timer('=1 + 1', 'Date'))],
    ['INVALID_EVENT', attached(error, 'cancelActivity="false"')],
    ['INVALID_EVENT', attached(escalation + signal, 'parallelMultiple="true"')],
    ['INVALID_EVENT', catching(link + signal).replace(flows('start x'), '')],
    ['UNSUPPORTED_ELEMENT', start(message + signal, '', 'parallelMultiple="true"')],
    ['START_NEEDS_VARIABLES', start(timer('=startAt', 'Date'))],
    ['START_NEEDS_VARIABLES', start('<signalEventDefinition signalRef="s"/>', '<signal id="s" name="=kind"/>')],
  ])('refuses with %s (case %#)', (code, xml) => {
    expect(errorsOf(xml)).toEqual([`${code} x`]);
  });
});

describe('throwing', () => {
  it('makes a message a job, and puts the result that ends the path last', () => {
    expect(nodeOf(ending(extensions(JOB) + terminate + message + escalation))).toMatchObject({
      results: [
        { kind: 'message', job: { type: 'work' } },
        { kind: 'escalation', code: 'Late' },
        { kind: 'terminate' },
      ],
    });
  });

  it("finds the job's settings on the definition too", () => {
    expect(nodeOf(ending(`<messageEventDefinition>${extensions(JOB)}</messageEventDefinition>`))).toMatchObject({
      results: [{ job: { type: 'work' } }],
    });
  });

  it("says nothing of a thrown message's subscription, which is for its receiver", () => {
    expect(flagged(ending(extensions(JOB) + message), 'NO_EFFECT')).toEqual([]);
  });

  it('reads a computed error code', () => {
    expect(nodeOf(ending('<errorEventDefinition errorRef="e"/>', '<error id="e" errorCode="=why"/>'))).toMatchObject({
      results: [{ kind: 'error', code: { source: 'why' } }],
    });
  });

  it('waits for compensation unless it is told not to', () => {
    expect(nodeOf(ending(`${compensation}<compensateEventDefinition waitForCompletion="false"/>`))).toMatchObject({
      results: [{ waitForCompletion: true }, { waitForCompletion: false }],
    });
  });

  it.each([
    ['NO_JOB_TYPE', message],
    ['MISSING_VALUE', '<errorEventDefinition/>'],
    ['MISSING_VALUE', '<escalationEventDefinition/>'],
    ['DANGLING_REFERENCE', '<errorEventDefinition errorRef="gone"/>'],
    ['INVALID_EVENT', error + terminate],
    ['UNKNOWN_ELEMENT', '<panicEventDefinition/>'],
  ])('refuses with %s an end event with %s', (code, definition) => {
    expect(errorsOf(ending(definition))).toEqual([`${code} x`]);
  });
});

describe('links', () => {
  const throwing = (definition: string, attributes = ''): string =>
    `<intermediateThrowEvent id="x" ${attributes}>${definition}</intermediateThrowEvent>`;
  const landing = (id: string, definition = link, attributes = ''): string =>
    `<intermediateCatchEvent id="${id}" ${attributes}>${definition}</intermediateCatchEvent>`;
  const NAMELESS = '<linkEventDefinition name=""/>';

  it.each([
    ['their link name', throwing(link) + landing('c')],
    ["their events' name", throwing(NAMELESS, 'name="A"') + landing('c', NAMELESS, 'name="A"')],
    [
      'target',
      throwing('<linkEventDefinition><target>d</target></linkEventDefinition>') +
        landing('c', '<linkEventDefinition id="d"/>'),
    ],
  ])('are joined by %s', (_, body) => {
    expect(nodeOf(leadingTo(body))).toHaveProperty('results', [{ kind: 'link', catchId: 'c' }]);
  });

  it.each([
    ['INVALID_LINK x', throwing(NAMELESS) + landing('c', NAMELESS)],
    ['INVALID_LINK x', `${throwing(link)}<subProcess id="s">${landing('c')}</subProcess>`],
    ['INVALID_LINK d', throwing(link) + landing('c') + landing('d')],
    ['INVALID_FLOW x', `${throwing(link)}${landing('c')}<task id="t"/>${flows('x t')}`],
    ['INVALID_FLOW c', throwing(link) + landing('c') + flows('start c')],
  ])('are refused with %s (case %#)', (expected, body) => {
    expect(errorsOf(leadingTo(body))).toEqual([expected]);
  });
});
