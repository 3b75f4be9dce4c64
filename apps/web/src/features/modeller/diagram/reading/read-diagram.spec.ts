import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readResources } from '@millrace/engine';
import { decodeText } from '@millrace/xml';
import { describe, expect, it } from 'vitest';
import { fileWith, flow, processWith } from './files.fixture.ts';
import { readDiagram, writeDiagram } from './read-diagram.ts';

const read = (xml: string) => readDiagram(xml, { findLosses: true });
const rewritten = async (xml: string) => writeDiagram(await read(xml));
const lossesIn = async (xml: string) => (await read(xml)).losses.map(({ kind, name }) => `${kind} ${name}`);

/** What the engine makes of a file, but for the lines. */
const meaningOf = (content: string) =>
  JSON.stringify(readResources([{ name: 'a.bpmn', content }], 0), (key, value) =>
    key === 'line' ? undefined : value instanceof Map ? [...value] : value,
  );

describe('what the engine accepts means the same after the editor has written it', () => {
  const timer = '<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>';
  it.each([
    [
      'ids in any script',
      `<startEvent id="開始" /><task id="prüfen" /><endEvent id="1st" />${flow('開始', 'prüfen')}${flow('prüfen', '1st')}`,
    ],
    ['an id like those that stand in', `<startEvent id="ä" /><task id="alias0_2" />${flow('ä', 'alias0_2')}`],
    [
      'references with a prefix or spaces',
      '<startEvent id="a" /><task id="b" /><sequenceFlow id="f" sourceRef="tns:a" targetRef=" b " />',
    ],
    ...['1', '0', ' true ', 'TRUE', 'False'].map((value) => [
      `"${value}" as a flag`,
      `<startEvent id="a" /><userTask id="b" />${flow('a', 'b')}<boundaryEvent id="t" attachedToRef="b" cancelActivity="${value}">${timer}</boundaryEvent>`,
    ]),
    [
      'a type with a prefix that is not declared',
      `<startEvent id="a" /><task id="b" /><task id="c" />${flow('a', 'b')}<sequenceFlow id="f" sourceRef="b" targetRef="c">
       <conditionExpression xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="x:tFormalExpression">=ok</conditionExpression></sequenceFlow>`,
    ],
    [
      'an empty flag',
      `<startEvent id="a" /><userTask id="b" />${flow('a', 'b')}<boundaryEvent id="t" attachedToRef="b" cancelActivity="">${timer}</boundaryEvent>`,
    ],
    [
      'a tab or a return in a value',
      `<startEvent id="a" />${flow('a', 'b')}<serviceTask id="b"><extensionElements><zeebe:taskDefinition type="x" />
       <zeebe:taskHeaders><zeebe:header key="k" value="a&#9;b&#13;&#10;c" /></zeebe:taskHeaders></extensionElements></serviceTask>`,
    ],
    [
      'a value that runs over two lines',
      `<startEvent id="a" />${flow('a', 'b')}<serviceTask id="b"><extensionElements><zeebe:taskDefinition type="x" />
       <zeebe:taskHeaders><zeebe:header key="k" value="a\r\nb" /></zeebe:taskHeaders></extensionElements></serviceTask>`,
    ],
  ])('%s', async (_, body) => {
    const xml = processWith(body);
    expect(await lossesIn(xml)).toEqual([]);
    expect(meaningOf(await rewritten(xml))).toBe(meaningOf(xml));
  });
});

describe.each(['processes', '../shared/corpus/camunda8'])('the diagrams in %s', (path) => {
  const folder = join(import.meta.dirname, '../../../../../../..', path);
  it.skipIf(!existsSync(folder))('lose nothing, and mean the same to the engine once written', async () => {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.bpmn'));
    expect(names.length).toBeGreaterThan(5);
    for (const name of names) {
      const xml = decodeText(readFileSync(join(folder, name)));
      const file = await read(xml);
      expect(file.losses, name).toEqual([]);
      expect(meaningOf(await writeDiagram(file)), name).toBe(meaningOf(xml));
    }
  });
});

describe('what is kept', () => {
  it("other tools' elements and attributes, as they are", async () => {
    const audit = '<acme:audit id="ä" isExpanded="1">a &amp; b</acme:audit>';
    const xml = processWith(`<task id="a" acme:cost="1"><extensionElements>${audit}</extensionElements></task>`);
    expect(await lossesIn(xml)).toEqual([]);
    expect(await rewritten(xml)).toContain(audit);
    expect(await rewritten(xml)).toContain('acme:cost="1"');
  });

  it.each([
    [
      'an element in no namespace',
      '<task id="a"><extensionElements><acme:x>KEPT</acme:x></extensionElements></task>',
      '<Grid xmlns="" size="5" />',
    ],
    [
      'an id that is not ours to read',
      '<task id="a"><extensionElements><acme:x>KEPT</acme:x></extensionElements></task>',
      '<task id=".a" />',
    ],
    [
      "another engine's assignment",
      '<userTask id="a"><potentialOwner><resourceAssignmentExpression>KEPT</resourceAssignmentExpression></potentialOwner></userTask>',
      '<formalExpression>sales</formalExpression>',
    ],
  ])('%s', async (_, around, kept) => {
    const xml = processWith(around.replace('KEPT', kept));
    expect(await lossesIn(xml)).toEqual([]);
    expect(await rewritten(xml)).toContain(kept);
  });

  it('a reference into another file', async () => {
    const xml = processWith('<dataObject id="a" itemSubjectRef="acme:invoice" />');
    expect(await rewritten(xml)).toContain('itemSubjectRef="acme:invoice"');
  });

  it('comments, with their element even if its id changes', async () => {
    const xml = processWith(
      '<!-- Why <task> --><task id="a"><documentation><![CDATA[<!-- no -->]]></documentation></task>',
    );
    const file = await read(xml.replace('<definitions', '<!-- Licence -->\n<definitions'));
    file.elementsById.get('a')?.set('id', 'b');

    const written = await writeDiagram(file);
    expect(written).toMatch(/\?>\n<!-- Licence -->\n<definitions/);
    expect(written).toContain('    <!-- Why <task> -->\n    <task id="b">');
    expect(await rewritten(written)).toBe(written);
  });

  it('both of two elements with one id', async () => {
    const file = await read(processWith('<task id="a" name="First" /><task id="a" name="Second" /><task id="a_2" />'));
    expect(file).toMatchObject({ renamed: ['a_3'], losses: [] });
    expect(await writeDiagram(file)).toMatch(/id="a" name="First".*id="a_3" name="Second"/s);
  });
});

describe('what would be lost is named', () => {
  const extended = (content: string) => `<task id="a"><extensionElements>${content}</extensionElements></task>`;
  it.each([
    ['<tusk id="a"><documentation>Text</documentation></tusk>', 'element tusk'],
    [extended('<millrace:retyr maxAttempts="2" />'), 'element retyr'],
    [extended('<zeebe:novelty />'), 'element novelty'],
    ['<task id="a"><acme:audit /></task>', 'element audit'],
    ['<task id="a">stray</task>', 'text task'],
    ['<endEvent id="a"><errorEventDefinition errorRef="gone" /></endEvent>', 'attribute errorRef'],
    ['<task id="a" isForCompensation="yes" />', 'attribute isForCompensation'],
    ['<task id="a" startQuantity="many" />', 'attribute startQuantity'],
  ])('%s', async (body, loss) => {
    expect(await lossesIn(processWith(body))).toEqual([loss]);
  });

  it('with its line, and the element around it', async () => {
    const { losses } = await read(processWith('<task id="a" name="Pay">\n<acme:audit /></task>'));
    expect(losses).toEqual([{ kind: 'element', name: 'audit', line: 4, within: 'Pay' }]);
  });

  it('but not a default, or a flow that a step only lists', async () => {
    const body = '<task id="a" isForCompensation="false" startQuantity="1"><incoming>gone</incoming></task>';
    expect(await lossesIn(processWith(body))).toEqual([]);
  });
});

it.each([
  ['', /empty/i],
  ['<a><b></a>', /not well-formed/],
  ['<definitions />', /not a BPMN 2.0 file/],
  [fileWith('').replace('<definitions', '<!DOCTYPE d [<!ENTITY a "b">]><definitions'), /DOCTYPE/],
])('refuses %j in words', async (xml, message) => {
  await expect(readDiagram(xml)).rejects.toThrow(message);
});
