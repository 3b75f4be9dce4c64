import { describe, expect, it } from 'vitest';
import {
  boundary,
  DEFINITIONS,
  definitions,
  elements,
  errorsOf,
  flagged,
  flow,
  flows,
  leadingTo,
  nodeOf,
  read,
  START,
} from '../spec-support/diagram.ts';

const split = (tag: string, attributes: string, outgoing: string): string =>
  leadingTo(`<${tag} id="x" ${attributes}/>${elements('task', 'a b')}${outgoing}`);

describe('sequence flows', () => {
  it('keeps the order of the document, not that of the outgoing elements', () => {
    const gateway =
      '<exclusiveGateway id="x" default="x-a"><outgoing>x-a</outgoing><outgoing>x-b</outgoing></exclusiveGateway>';
    const xml = leadingTo(gateway + elements('task', 'a b') + flow('x', 'b', '=ok') + flow('x', 'a'));

    expect(nodeOf(xml)).toMatchObject({
      incoming: [{ id: 'start-x' }],
      outgoing: [
        { targetId: 'b', isDefault: false, condition: { source: 'ok' } },
        { targetId: 'a', isDefault: true },
      ],
    });
  });

  it.each(['=total > 1', 'total > 1', '\n  = total > 1\n', '<![CDATA[total > 1]]>'])(
    'reads the condition %j',
    (text) => {
      expect(nodeOf(split('task', '', flow('x', 'a', text)))?.outgoing[0]?.condition?.source).toBe('total > 1');
    },
  );

  it('takes an empty condition for none', () => {
    expect(nodeOf(split('task', '', flow('x', 'a', ' ')))?.outgoing[0]).not.toHaveProperty('condition');
  });

  it.each([
    ['a default flow', split('inclusiveGateway', 'default="x-a"', flow('x', 'a', '=ok'))],
    ['a flow out of a parallel gateway', split('parallelGateway', '', flow('x', 'a', '=ok'))],
  ])('leaves out the condition of %s, and says so', (_, xml) => {
    expect(nodeOf(xml)?.outgoing[0]).not.toHaveProperty('condition');
    expect(flagged(xml, 'NO_EFFECT')).toEqual(['x-a']);
  });

  it.each([
    ['NOT_FEEL x-a', flow('x', 'a', '${ok}')],
    ['NOT_FEEL x-a', flow('x', 'a', '#{ok}')],
    ['NOT_FEEL x-a', flow('x', 'a', 'ok').replace('<conditionExpression', '$& language="javascript"')],
    ['INVALID_EXPRESSION x-a', flow('x', 'a', '=')],
    ['INVALID_EXPRESSION x-a', flow('x', 'a', 'a ==')],
    ['INVALID_EXPRESSION x-a', flow('x', 'a', '('.repeat(50_000))],
    ['DANGLING_REFERENCE x-gone', flows('x gone')],
    ['DANGLING_REFERENCE x-p', flows('x p')],
    ['DANGLING_REFERENCE x-paid', flows('x paid')],
    ['MISSING_VALUE f', '<sequenceFlow id="f" sourceRef="x"/>'],
    ['MISSING_VALUE -', '<sequenceFlow sourceRef="x" targetRef="a"/>'],
    ['FLOW_CROSSES_SCOPE x-inner', `<subProcess id="s"><task id="inner"/></subProcess>${flows('x inner')}`],
    ['INVALID_FLOW start', flows('x start')],
    ['INVALID_FLOW end', `<endEvent id="end"/>${flows('end a')}`],
    ['INVALID_FLOW e', boundary('e', 'a', DEFINITIONS.timer) + flows('x e')],
  ])('refuses with %s (case %#)', (expected, outgoing) => {
    expect(errorsOf(split('task', '', outgoing))).toEqual([expected]);
  });

  it.each(['gone', 'a-b'])('refuses "%s" as the default of an element that it does not leave', (id) => {
    expect(errorsOf(split('exclusiveGateway', `default="${id}"`, flows('x a b')))).toEqual(['DANGLING_REFERENCE x']);
  });

  it('refuses a flow between pools, and one that is filed under the wrong pool', () => {
    const xml = definitions(
      `<process id="p" isExecutable="true">${START}${flows('start a', 'other a')}</process>` +
        '<process id="q" isExecutable="true"><startEvent id="other"/><task id="a"/></process>',
    );

    expect(errorsOf(xml)).toEqual(['FLOW_CROSSES_SCOPE other-a', 'FLOW_CROSSES_SCOPE start-a']);
  });
});

describe('gateways', () => {
  const WAITS =
    `<intermediateCatchEvent id="due">${DEFINITIONS.timer}</intermediateCatchEvent>` +
    '<receiveTask id="pay" messageRef="paid"/>';

  it('refuses a complex gateway, says what to draw instead, and faults nothing around it', () => {
    const { problems } = read(split('complexGateway', '', flow('x', 'a', '=ok') + flow('x', 'b', '=ok')));

    expect(problems).toMatchObject([{ code: 'UNSUPPORTED_ELEMENT', elementId: 'x' }]);
    expect(problems[0]?.message).toMatch(/^Complex gateway "x" is not supported\. Draw an inclusive gateway/);
  });

  it('lets an event-based gateway wait for events and receive tasks', () => {
    expect(errorsOf(split('eventBasedGateway', '', WAITS + flows('x due', 'x pay')))).toEqual([]);
  });

  it.each([
    ['UNSUPPORTED_ELEMENT', 'instantiate="true"', flows('x due', 'x pay')],
    ['UNSUPPORTED_ELEMENT', 'eventGatewayType="Parallel"', flows('x due', 'x pay')],
    ['INVALID_EVENT_GATEWAY', '', ''],
    ['INVALID_EVENT_GATEWAY', '', flows('x due', 'x a')],
    ['INVALID_EVENT_GATEWAY', '', flows('x due', 'x pay', 'a pay')],
    ['INVALID_EVENT_GATEWAY', '', flows('x due', 'x pay') + boundary('e', 'pay', DEFINITIONS.signal)],
  ])('refuses an event-based gateway with %s (case %#)', (code, attributes, outgoing) => {
    expect(errorsOf(split('eventBasedGateway', attributes, WAITS + outgoing))).toEqual([`${code} x`]);
  });
});
