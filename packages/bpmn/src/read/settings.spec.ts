import { describe, expect, it } from 'vitest';
import { effectRoleOf } from '../index.ts';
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
  read,
  START,
} from '../spec-support/diagram.ts';

const element = (tag: string, extension: string, content = '') =>
  `<${tag} id="x">${extensions(extension)}${content}</${tag}>`;
const service = (extension: string, beside = '') => leadingTo(element('serviceTask', JOB + extension) + beside);
const call = (extension: string) =>
  leadingTo(element('callActivity', `<zeebe:calledElement processId="c"/>${extension}`));
const ending = (attributes: string, content = '') =>
  leadingTo(element('endEvent', `<millrace:continueAsNew ${attributes}/>`, content));
const receiving = (extension: string) =>
  leadingTo('<receiveTask id="x" messageRef="m"/>', `<message id="m" name="M">${extensions(extension)}</message>`);

describe("a job's settings", () => {
  it('include four time-outs', () => {
    const xml = service(
      '<millrace:timeouts scheduleToStart="1m" startToClose="PT30S" scheduleToClose="1h" heartbeat="500ms"/>',
    );

    const timeouts = {
      scheduleToStartMs: 60_000,
      startToCloseMs: 30_000,
      scheduleToCloseMs: 3_600_000,
      heartbeatMs: 500,
    };
    expect(nodeOf(xml)).toMatchObject({ job: { timeouts } });
    expect(read(xml).problems).toEqual([]);
  });

  it('include the effect', () => {
    expect(nodeOf(service('<millrace:effect role="pivot" statusJobType="ask" keyRetention="1d"/>'))).toMatchObject({
      job: { effect: { role: 'pivot', statusJobType: 'ask', keyRetentionMs: 86_400_000 } },
    });
  });

  const handler = `${boundary('b', 'x', DEFINITIONS.compensation)}<task id="u" isForCompensation="true"/><association sourceRef="b" targetRef="u"/>`;
  it.each([
    [undefined, service('', handler)],
    ['retryable', service('<millrace:effect/>')],
    ['compensable', service('<millrace:effect/>', handler)],
    ['pivot', service('<millrace:effect role="pivot"/>', handler)],
  ])('give the role %s', (role, xml) => {
    expect(effectRoleOf(nodeOf(xml)!)).toBe(role);
  });

  it.each([
    ['-5', -5],
    ['=rank', { source: 'rank' }],
  ])('include the priority %s, which the process may have too', (text, priority) => {
    const setting = `<zeebe:jobPriorityDefinition priority="${text}"/>`;

    expect(nodeOf(service(setting))).toMatchObject({ job: { priority } });
    expect(nodeOf(diagram(extensions(setting) + START), 'p')).toMatchObject({ priority });
  });

  it('include the owner and how often to remind them', () => {
    expect(nodeOf(service('<millrace:owner group="ops" remindEvery="1h"/>'))).toMatchObject({
      owner: 'ops',
      remindEveryMs: 3_600_000,
    });
  });
});

it.each([
  ['terminate', ''],
  ['cancel', '<millrace:child parentClose="cancel"/>'],
  ['detach', '<millrace:child parentClose="detach"/>'],
])("reads a child's policy %s", (parentClose, extension) => {
  expect(nodeOf(call(extension))).toMatchObject({ parentClose });
});

describe('a message with no correlation key', () => {
  it('is deployed with a warning', () => {
    expect(errorsOf(receiving(''))).toEqual([]);
    expect(flagged(receiving(''), 'NO_CORRELATION_KEY')).toEqual(['x']);
  });

  it('needs none if it is an update', () => {
    const xml = receiving('<millrace:update validate="=total > 0" result="=total"/>');

    const update = { validate: { source: 'total > 0' }, result: { source: 'total' } };
    expect(nodeOf(xml)).toMatchObject({ triggers: [{ update }] });
    expect(flagged(xml, 'NO_CORRELATION_KEY')).toEqual([]);
  });
});

describe('continue-as-new', () => {
  it("comes after an end event's other results", () => {
    const xml = ending('input="={n: n + 1}"', DEFINITIONS.signal);

    expect(nodeOf(xml)).toMatchObject({
      results: [{ kind: 'signal' }, { kind: 'continueAsNew', input: { source: '{n: n + 1}' } }],
    });
    expect(read(xml).problems).toEqual([]);
  });

  it('has no effect on an intermediate event', () => {
    expect(flagged(leadingTo(element('intermediateThrowEvent', '<millrace:continueAsNew/>')), 'NO_EFFECT')).toEqual([
      'x',
    ]);
  });
});

it.each([
  ['INVALID_VALUE x', service('<millrace:timeouts heartbeat="0s"/>')],
  ['INVALID_VALUE x', service('<millrace:timeouts startToClose="soon"/>')],
  ['INVALID_VALUE x', service('<millrace:effect role="final"/>')],
  ['INVALID_VALUE x', service('<millrace:effect keyRetention="-1d"/>')],
  ['INVALID_VALUE x', service('<millrace:owner remindEvery="PT0S"/>')],
  ['INVALID_VALUE x', service('<zeebe:jobPriorityDefinition priority="high"/>')],
  ['INVALID_VALUE x', call('<millrace:child parentClose="abandon"/>')],
  ['INVALID_EXPRESSION m', receiving('<millrace:update validate="=1 +"/>')],
  ['INVALID_EXPRESSION x', ending('input="={"')],
  ['INVALID_EVENT x', ending('', DEFINITIONS.terminate)],
  ['INVALID_EVENT x', ending('', DEFINITIONS.error)],
  ['INVALID_FLOW x', ending('').replace('</process>', `<task id="y"/>${flows('x y')}$&`)],
])('refuses with %s (case %#)', (expected, xml) => {
  expect(errorsOf(xml)).toEqual([expected]);
});
