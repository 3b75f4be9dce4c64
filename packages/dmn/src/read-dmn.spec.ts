import { describe, expect, it } from 'vitest';
import {
  decision,
  DMN_15,
  evaluate,
  file,
  literal,
  node,
  read,
  requires,
  resultOf,
  table,
  text,
} from './spec-support/model.ts';

const main = (logic: string) => decision('main', logic);
const oneRule = (attributes: string, outputs = ['out']) =>
  main(table({ attributes, inputs: [], outputs, rules: [outputs.map(() => '1')] }));

describe('versions', () => {
  it.each([
    'http://www.omg.org/spec/DMN/20151101/dmn.xsd',
    'http://www.omg.org/spec/DMN/20180521/MODEL/',
    'https://www.omg.org/spec/DMN/20191111/MODEL/',
    'https://www.omg.org/spec/DMN/20211108/MODEL/',
    DMN_15,
  ])('reads %s', (namespace) => {
    expect(resultOf(file(main(literal('1')), '', namespace))).toBe(1);
  });

  it('reads any prefix, and the qualified types of DMN 1.1', () => {
    const xml = `<d:definitions xmlns:d="http://www.omg.org/spec/DMN/20151101/dmn.xsd" xmlns:tns="urn:x"
        xmlns:feel="http://www.omg.org/spec/FEEL/20140401" namespace="urn:x">
      <d:itemDefinition name="Day"><d:typeRef>feel:date</d:typeRef></d:itemDefinition>
      <d:inputData id="größe" name="day"><d:variable name="day" typeRef="tns:Day"/></d:inputData>
      <d:decision id="main" name="Year">
        <d:informationRequirement><d:requiredInput href="urn:x#größe"/></d:informationRequirement>
        <d:literalExpression><d:text><![CDATA[day.year < 2031]]></d:text></d:literalExpression>
      </d:decision>
    </d:definitions>`;

    expect(read(xml).problems).toEqual([]);
    expect(resultOf(xml, { day: '2030-01-01' })).toBe(true);
  });

  it('refuses another kind of file', () => {
    expect(read('<definitions xmlns="urn:other"/>')).toMatchObject({ decisions: [], problems: [{ code: 'NOT_DMN' }] });
  });
});

describe('problems', () => {
  const cyclic =
    decision('a', requires('Decision', 'b') + literal('b')) + decision('b', requires('Decision', 'a') + literal('a'));
  const type = (name: string, base: string) =>
    `<itemDefinition name="${name}"><typeRef>${base}</typeRef></itemDefinition>`;
  const inTable = (extra: string) => main(`<decisionTable><output/>${extra}</decisionTable>`);

  it.each([
    ['error', 'FEEL_SYNTAX', main(literal('1 +'))],
    ['error', 'FEEL_SYNTAX', main(table({ inputs: ['a'], rules: [['== 1', '1']] }))],
    [
      'error',
      'EXPRESSION_LANGUAGE',
      main(`<literalExpression expressionLanguage="groovy">${text('1')}</literalExpression>`),
    ],
    ['error', 'INVALID_TABLE', oneRule('hitPolicy="LAST"')],
    ['error', 'INVALID_TABLE', oneRule('hitPolicy="COLLECT" aggregation="MEAN"')],
    ['error', 'INVALID_TABLE', oneRule('hitPolicy="COLLECT" aggregation="SUM"', ['a', 'b'])],
    ['error', 'INVALID_TABLE', oneRule('', ['a', 'a'])],
    ['error', 'INVALID_TABLE', oneRule('', [])],
    ['error', 'INVALID_RULE', main(table({ inputs: ['a'], rules: [['1']] }))],
    ['error', 'INVALID_EXPRESSION', main(literal('1') + literal('2'))],
    ['error', 'INVALID_EXPRESSION', main(`<filter><in>${literal('[]')}</in></filter>`)],
    ['error', 'INVALID_EXPRESSION', main('<relation><column name="a"/><row/></relation>')],
    ['error', 'UNKNOWN_ELEMENT', inTable('<rules/>')],
    ['error', 'UNKNOWN_ELEMENT', inTable('<rule xmlns=""/>')],
    ['error', 'UNKNOWN_ELEMENT', main(`<literalExpression>${text('1')}${text('2')}</literalExpression>`)],
    ['error', 'UNKNOWN_ELEMENT', main('<literalExpression><importedValues/></literalExpression>')],
    ['error', 'MISSING_TEXT', main('<literalExpression>1 + 1</literalExpression>')],
    ['error', 'MISSING_NAME', main(`<relation><column/><row>${literal('1')}</row></relation>`)],
    ['error', 'UNKNOWN_REFERENCE', main(requires('Decision', 'gone') + literal('1'))],
    ['error', 'CYCLIC_REQUIREMENT', cyclic],
    ['error', 'CYCLIC_TYPE', type('a', 'b') + type('b', 'a')],
    ['error', 'DUPLICATE_NAME', type('a', 'number') + type('a', 'string')],
    ['error', 'DUPLICATE_NAME', main('<relation><column name="a"/><column name="a"/></relation>')],
    [
      'warning',
      'DUPLICATE_NAME',
      `<inputData id="a" name="n"/><inputData id="b" name="n"/>${main(requires('Input', 'a') + requires('Input', 'b') + literal('n'))}`,
    ],
    ['error', 'DUPLICATE_ID', main(literal('1')) + main(literal('2'))],
    ['error', 'MISSING_ID', '<decision/>'],
    ['error', 'UNRESOLVED_IMPORT', '<import name="a" namespace="urn:gone"/>'],
    ['warning', 'UNSUPPORTED_IMPORT', '<import name="a" namespace="urn:a" importType="http://www.dmg.org/PMML-4_3"/>'],
    ['warning', 'UNKNOWN_ATTRIBUTE', oneRule('hitpolicy="FIRST"')],
    ['warning', 'UNKNOWN_TYPE', decision('main', literal('1'), 'money')],
    ['warning', 'UNKNOWN_REFERENCE', main(requires('Input', 'gone') + literal('1'))],
    ['warning', 'NO_DECISION_LOGIC', main('')],
    ['warning', 'NO_OUTPUT_VALUES', oneRule('hitPolicy="PRIORITY"')],
    ['warning', 'IGNORED_AGGREGATION', oneRule('hitPolicy="FIRST" aggregation="SUM"')],
    ['warning', 'EMPTY_INPUT', main(table({ inputs: [''], rules: [] }))],
  ])('reports the %s %s (%#)', (severity, code, body) => {
    expect(read(file(body)).problems).toMatchObject([{ severity, code, line: 1 }]);
  });

  it('reports all at once, by line, each with its element and mend', () => {
    const rules = ['1 && 2', '2', '"open'].map(
      (cell, at) => `\n<rule id="r${at}"><inputEntry>${text(cell)}</inputEntry><outputEntry/></rule>`,
    );
    const xml = file(
      main(table({ inputs: ['a'], rules: [] }).replace('</decisionTable>', `${rules.join('')}$&`)) +
        `\n${decision('other', requires('Decision', 'gone') + literal('1'))}`,
    );

    expect(read(xml).problems).toMatchObject([
      { elementId: 'r0', line: 2, message: expect.stringContaining('Write "and" and "or" as words') },
      { elementId: 'r2', line: 4, message: expect.stringContaining('Close it with "') },
      { elementId: 'other', line: 5, message: expect.stringContaining('Correct the reference') },
    ]);
  });

  it('passes over descriptions, layout and extensions', () => {
    const extras =
      '<description>x</description><extensionElements><anything/></extensionElements><x:y xmlns:x="urn:x"/>';
    const source =
      '<knowledgeSource name="Policy"><type>PDF</type></knowledgeSource><textAnnotation><text/></textAnnotation>';

    expect(read(file(extras + source + main(extras + literal('1')))).problems).toEqual([]);
  });

  it.each([
    node('businessKnowledgeModel', 'f', '<encapsulatedLogic kind="Java"><context/></encapsulatedLogic>'),
    node(
      'businessKnowledgeModel',
      'f',
      `<encapsulatedLogic>${literal('(function() external {java: {}})()')}</encapsulatedLogic>`,
    ),
  ])('deploys an external function, and fails only where it is called (%#)', (external) => {
    const xml = file(external + main(requires('Knowledge', 'f') + literal('if call then f() else 1')));

    expect(read(xml).problems).toMatchObject([{ severity: 'warning', code: 'EXTERNAL_FUNCTION', elementId: 'f' }]);
    expect(resultOf(xml, { call: false })).toBe(1);
    expect(evaluate(xml, { call: true })).toMatchObject({ ok: false, message: expect.stringContaining('in FEEL') });
  });
});

describe("Camunda Modeler's files", () => {
  const saved = (platform: string, body: string) =>
    file(
      body,
      `namespace="http://camunda.org/schema/1.0/dmn" xmlns:camunda="http://camunda.org/schema/1.0/dmn"
       xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:modeler="http://camunda.org/schema/modeler/1.0"
       modeler:executionPlatform="${platform}"`,
      'https://www.omg.org/spec/DMN/20191111/MODEL/',
    );
  const column = (feel: string, type: string, attributes = '', values = '') =>
    `<input ${attributes}><inputExpression typeRef="${type}">${text(feel)}</inputExpression>${values}</input>`;
  const required = (outputs: string[]) =>
    `<decision id="tier" name="Which tier?">${table({ inputs: [], outputs, rules: [outputs.map((_, at) => `${at + 1}`)] })}</decision>`;

  it.each([
    ['Camunda Cloud', ['level'], 'tier'],
    ['Camunda Cloud', ['level', 'limit'], 'tier.level'],
    ['Camunda Platform', ['level'], 'level'],
    ['Camunda Platform', ['level', 'limit'], 'level'],
  ])('for %s know a required decision with the outputs %j as %s', (platform, outputs, feel) => {
    expect(resultOf(saved(platform, required(outputs) + main(requires('Decision', 'tier') + literal(feel))))).toBe(1);
  });

  it('read undeclared variables, and dates by the type of their column', () => {
    const logic = table({ inputs: [column('order.placed', 'dateTime')], rules: [['?.year = 2030', 'order.id']] });

    expect(resultOf(saved('Camunda Cloud', main(logic)), { order: { id: 7, placed: '2030-01-01T00:00:00Z' } })).toBe(7);
  });

  it('are not held to their types and lists of values', () => {
    const inputs = [column('kind', 'string', '', `<inputValues>${text('"a"')}</inputValues>`)];
    const logic = table({ inputs, outputs: ['<output typeRef="string"/>'], rules: [['-', '5']] });

    expect(resultOf(saved('Camunda Cloud', main(logic)), { kind: 'b' })).toBe(5);
  });

  it("know Camunda 7's input variables and number types", () => {
    const inputs = [column('a', 'integer', 'camunda:inputVariable="n"'), column('b', 'double')];
    const xml = saved('Camunda Platform', main(table({ inputs, rules: [['even(n)', 'cellInput > 1', '"hit"']] })));

    expect(read(xml).problems).toEqual([]);
    expect([resultOf(xml, { a: 2, b: 1.5 }), resultOf(xml, { a: 3, b: 1.5 })]).toEqual(['hit', null]);
  });

  it('keep their version tags', () => {
    const tagged =
      `<decision id="a"><extensionElements><zeebe:versionTag value="v8"/></extensionElements>${literal('1')}</decision>` +
      `<decision id="b" camunda:versionTag="v7">${literal('1')}</decision>`;

    expect(read(saved('Camunda Cloud', tagged)).decisions.map(({ versionTag }) => versionTag)).toEqual(['v8', 'v7']);
  });
});
