import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readDmn } from '@millrace/dmn';
import { decodeText, parseXml } from '@millrace/xml';
import { describe, expect, it } from 'vitest';
import { readDecisions } from './read-decisions.ts';

const CORPUS = join(import.meta.dirname, '../../../../../../../../shared/corpus');
const VERSIONS = {
  '1.1': 'http://www.omg.org/spec/DMN/20151101/dmn.xsd',
  '1.2': 'http://www.omg.org/spec/DMN/20180521/MODEL/',
  '1.3': 'https://www.omg.org/spec/DMN/20191111/MODEL/',
  '1.4': 'https://www.omg.org/spec/DMN/20211108/MODEL/',
  '1.5': 'https://www.omg.org/spec/DMN/20230324/MODEL/',
};
const TABLE = `<decisionTable>
  <input><inputExpression typeRef="number"><text>total</text></inputExpression></input><output />
  <rule><inputEntry><text>&gt; 10</text></inputEntry><outputEntry><text>5</text></outputEntry></rule>
</decisionTable>`;

const file = (
  namespace: string,
  logic = TABLE,
) => `<definitions xmlns="${namespace}" xmlns:acme="urn:acme" id="d" name="d" namespace="n"
    xmlns:feel="http://www.omg.org/spec/FEEL/20140401">
  <inputData id="total" name="total" />
  <!-- Agreed with finance -->
  <decision id="discount" name="Discount" acme:owner="sales">
    <extensionElements><acme:audit level="2" /></extensionElements>
    <informationRequirement><requiredInput href="#total" /></informationRequirement>${logic}
  </decision>
</definitions>`;

async function rewritten(content: string) {
  const { xml, restore, losses } = await readDecisions(content);
  return { losses, saved: restore(xml), xml };
}

describe('a file with no layout and few ids', () => {
  it.each(Object.entries(VERSIONS))('opens as DMN %s, and decides the same once saved', async (version, namespace) => {
    const { losses, saved, xml } = await rewritten(file(namespace));
    const { decisions, problems } = readDmn(parseXml(saved));

    expect(losses).toEqual([]);
    expect(parseXml(xml).namespace).toBe(VERSIONS['1.3']);
    expect(parseXml(saved).namespace).toBe(version === '1.1' ? VERSIONS['1.3'] : namespace);
    expect(saved.match(/<dmndi:DMN(?:Shape|Edge) /g)).toHaveLength(3);
    for (const kept of ['acme:owner="sales"', '<acme:audit level="2"', '<!-- Agreed with finance -->'])
      expect(saved).toContain(kept);
    expect(problems).toEqual([]);
    expect(decisions[0]?.evaluate({ variable: () => 20, now: 0 })).toMatchObject({ ok: true, result: 5 });
  });
});

it("gives DMN 1.1's types their plain names", async () => {
  const { saved } = await rewritten(file(VERSIONS['1.1'], TABLE.replace('"number"', '"feel:number"')));
  expect(saved).toContain('typeRef="number"');
});

it('finds what the editor would drop', async () => {
  const box = (name: string) => `<${name}><literalExpression><text>true</text></literalExpression></${name}>`;
  const { losses } = await rewritten(
    file(VERSIONS['1.4'], `<conditional>${['if', 'then', 'else'].map(box).join('')}</conditional>`),
  );
  expect(losses).toMatchObject([{ title: 'Discount' }]);
});

it('keeps logic that has no editor, and names its decision', async () => {
  const context =
    '<context><contextEntry><literalExpression><text>5</text></literalExpression></contextEntry></context>';
  expect(await readDecisions(file(VERSIONS['1.3'], context))).toMatchObject({ losses: [], unshown: ['Discount'] });
});

it('says why what is not DMN cannot be opened', async () => {
  await expect(readDecisions('<html />')).rejects.toThrow('It is not DMN');
  await expect(readDecisions('<definitions>')).rejects.toThrow('not well-formed');
});

it.skipIf(!existsSync(CORPUS))("leaves other tools' files with the problems and decisions that they had", async () => {
  const paths = readdirSync(CORPUS, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.dmn'));
  const reading = (xml: string) => {
    const { decisions, problems } = readDmn(parseXml(xml));
    return { ids: decisions.map(({ id }) => id).sort(), codes: problems.map(({ code }) => code).sort() };
  };
  let editable = 0;
  for (const path of paths) {
    const content = decodeText(readFileSync(join(CORPUS, path)));
    const { losses, saved } = await rewritten(content);
    if (losses.length > 0) continue;
    editable++;
    expect.soft(reading(saved), path).toEqual(reading(content));
  }
  expect(editable / paths.length).toBeGreaterThan(0.9);
});
