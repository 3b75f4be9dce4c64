import { readBpmn } from '@millrace/bpmn';
import { parseXml } from '@millrace/xml';
import { describe, expect, it } from 'vitest';
import { definitions, job, processOf, script, tag } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { Office } from '../spec-support/people.ts';

const declaring = (...attributes: { name?: string; value?: string }[]) =>
  tag('extensionElements', {}, ...attributes.map((attribute) => tag('millrace:searchAttribute', attribute)));

const recorded = (stage: Office) => stage.events('SearchAttributesSet').map(({ attributes }) => attributes);

describe('search attributes', () => {
  it('are recorded at the start, and then only when they change', () => {
    const declared = declaring({ name: 'large', value: '=total > 100' }, { name: 'constructor', value: 'customer.id' });
    const stage = new Office(declared + inLine(job('work')), { input: { total: 5 } });

    for (const variables of [{ total: 6 }, { customer: { id: 'c1' } }, { total: 200, customer: null }])
      stage.set(variables);

    expect(recorded(stage)).toEqual([{ large: false }, { constructor: 'c1' }, { large: true, constructor: null }]);
    expect(stage.state.searchAttributes).toEqual({ large: true });
  });

  it('take in what the last step has set, before the instance ends', () => {
    const stage = new Office(
      declaring({ name: 'due', value: '=date(day)' }) + inLine(script('s', 'day', '"2030-01-31"')),
    );

    expect(stage.state).toMatchObject({ status: 'completed', searchAttributes: { due: '2030-01-31' } });
    expect(stage.events('InstanceEnded')).toHaveLength(1);
  });

  it.each([['=[1]'], ['={a: 1}'], ['=long'], ['=broken'], ['=1 / 0'], ['=function(x) x']])(
    'have no value for %s, and hold nothing up',
    (value) => {
      const input = { long: 'x'.repeat(256), broken: 'a\0b' };
      const stage = new Office(declaring({ name: 'a', value }) + inLine(), { input });

      expect([stage.state.status, recorded(stage)]).toEqual(['completed', []]);
    },
  );

  it.each([
    [[{ name: 'Status', value: '=a' }], 'INVALID_VALUE'],
    [[{ name: 'customer id', value: '=a' }], 'INVALID_VALUE'],
    [[{ name: '__proto__', value: '=a' }], 'INVALID_VALUE'],
    [[{ name: 'a' }], 'MISSING_VALUE'],
    [[{ value: '=a' }], 'MISSING_VALUE'],
    [[{ name: 'a', value: '=1 +' }], 'INVALID_EXPRESSION'],
    [['id', 'ID'].map((name) => ({ name, value: '=a' })), 'CONFLICTING_SETTINGS'],
    [Array.from({ length: 21 }, (_, index) => ({ name: `a${index}`, value: '=a' })), 'INVALID_VALUE'],
  ])('cannot be deployed as %j', (attributes, code) => {
    const { problems } = readBpmn(parseXml(definitions(processOf('main', declaring(...attributes) + inLine()))));

    expect(problems).toMatchObject([{ severity: 'error', code, elementId: 'main' }]);
  });
});
