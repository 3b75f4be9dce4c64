import { readFileSync } from 'node:fs';
import { parseXml } from '@millrace/xml';
import { expect, it } from 'vitest';
import { inputsOf } from './inputs.ts';
import { readValue, withValue, writeValue } from './sample.ts';

const listed = (xml: string, id: string) =>
  inputsOf(parseXml(xml), id).map(({ path, type, suggestions }) => [path.join('.'), type, ...suggestions].join(' '));
const file = (body: string) =>
  `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">${body}</definitions>`;
const literal = (text: string) => `<literalExpression><text>${text}</text></literalExpression>`;

it("finds the variables behind a table's columns, with their types and the texts in their cells", () => {
  const xml = readFileSync(
    new URL('../../../../../../../processes/expense-approval/expense-policy.dmn', import.meta.url),
    'utf8',
  );
  expect(listed(xml, 'expense-policy')).toEqual([
    'amount number',
    'category string entertainment',
    'hasReceipt boolean',
  ]);
});

it('finds variables that only a cell reads', () => {
  const xml = file(`<decision id="a"><decisionTable>
    <input><inputExpression typeRef="date"><text>order.placed</text></inputExpression></input><output />
    <rule><inputEntry><text>&lt; deadline</text></inputEntry><outputEntry><text>order.total * 2</text></outputEntry></rule>
    <rule><inputEntry><text>&lt; date("2030-01-01")</text></inputEntry><outputEntry><text>1 +</text></outputEntry></rule>
  </decisionTable></decision>`);
  expect(listed(xml, 'a')).toEqual(['order.placed date', 'deadline any', 'order.total number']);
});

it('follows requirements, takes declared types apart, and does not ask for what is decided', () => {
  const xml = file(`
    <itemDefinition name="tLoan">
      <itemComponent name="rate"><typeRef>number</typeRef></itemComponent>
      <itemComponent name="kind"><typeRef>string</typeRef><allowedValues><text>"car","home"</text></allowedValues></itemComponent>
    </itemDefinition>
    <inputData id="loan" name="The Loan"><variable name="The Loan" typeRef="tLoan" /></inputData>
    <decision id="risk" name="Risk Score"><informationRequirement><requiredInput href="#loan" /></informationRequirement>${literal('The Loan.rate * 2')}</decision>
    <decision id="offer" name="Offer"><informationRequirement><requiredDecision href="#risk" /></informationRequirement>${literal('Risk Score > 3 and isNew')}</decision>`);
  expect(listed(xml, 'offer')).toEqual(['The Loan.rate number', 'The Loan.kind string car home', 'isNew boolean']);
});

it('reads what is typed by its type', () => {
  expect(readValue('12.5', 'number')).toEqual({ value: 12.5 });
  expect(readValue('1,250', 'number')).toBeUndefined();
  expect(readValue('12', 'string')).toEqual({ value: '12' });
  expect(readValue('2030-01-01T09:30', 'dateTime')).toEqual({ value: '2030-01-01T09:30:00' });
  expect(readValue('[1, {a: "b"}]', 'any')).toEqual({ value: [1, { a: 'b' }] });
  expect(readValue('[1,', 'any')).toBeUndefined();
  for (const value of ['gold', '12', 12, null, '2030-01-01', { a: [true] }])
    expect(readValue(writeValue(value, 'any'), 'any')).toEqual({ value });
});

it('sets and clears nested values', () => {
  const sample = withValue({ other: 1 }, ['order', 'total'], 5);
  expect(sample).toEqual({ other: 1, order: { total: 5 } });
  expect(withValue(sample, ['order', 'total'], undefined)).toEqual({ other: 1 });
});
