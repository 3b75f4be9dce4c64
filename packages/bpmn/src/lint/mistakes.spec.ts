import { describe, expect, it } from 'vitest';
import { boundary, errorsOf, extensions, flagged, flow, JOB, leadingTo, read } from '../spec-support/diagram.ts';

const task = (settings: string = '') => `<serviceTask id="x">${extensions(JOB + settings)}</serviceTask>`;
const mapping = (source: string) => `<zeebe:ioMapping><zeebe:input source='${source}' target="a"/></zeebe:ioMapping>`;

describe('FEEL that is valid and will not work', () => {
  it.each([
    ['=round(total * 1.19, 2)', 'UNKNOWN_FUNCTION'],
    ['==total', 'STRAY_EQUALS'],
    ['=10 > x > 1', 'CHAINED_COMPARISON'],
  ])('warns of the mapping %s', (source, code) => {
    expect(read(leadingTo(task(mapping(source)))).problems).toMatchObject([
      { severity: 'warning', code, elementId: 'x', message: expect.stringContaining(source) },
    ]);
  });

  it.each(['> 100', '="a > 1"'])('warns of %s only as a condition', (text) => {
    const xml = leadingTo(`${task(mapping(text))}<endEvent id="end"/>${flow('x', 'end', text)}`);

    expect(flagged(xml, 'NOT_A_CONDITION')).toEqual(['x-end']);
    expect(errorsOf(xml)).toEqual([]);
  });
});

describe('a catch event', () => {
  it.each([
    ['error', 'name="Declined"', ['b']],
    ['escalation', 'name="Late"', ['b']],
    ['error', 'name="Declined" errorCode="D"', []],
    ['error', '', []],
  ])('of an %s with %s', (kind, attributes, expected) => {
    const event = boundary('b', 'x', `<${kind}EventDefinition ${kind}Ref="it"/>`);
    const xml = leadingTo(task() + event, `<${kind} id="it" ${attributes}/>`);

    expect(flagged(xml, 'CATCH_WITHOUT_CODE')).toEqual(expected);
    expect(errorsOf(xml)).toEqual([]);
  });
});
