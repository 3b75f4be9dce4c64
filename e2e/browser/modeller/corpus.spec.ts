// The diagrams of the OMG's BPMN Model Interchange Working Group, and what other tools made of them.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText, parseXml, type XmlElement } from '@millrace/xml';
import type { Page } from '@playwright/test';
import { ROOT } from '../../../scripts/workspaces.mjs';
import { expect, test } from '../support/index.ts';
import { openFile, openProject, type Files } from './support.ts';

const CORPUS = join(ROOT, '../shared/corpus/miwg');
const STEP =
  /^(?!global).*(?:^task|Task|Event|Gateway|[sS]ubProcess|^transaction|^callActivity|^sequenceFlow|^messageFlow|^participant|^lane)$/;

test.skip(!existsSync(CORPUS), '../shared/corpus/miwg is absent');

function wellFormedIn(folder: string): Files {
  const paths = readdirSync(join(CORPUS, folder), { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(
    paths
      .filter((path) => path.endsWith('.bpmn'))
      .flatMap((path) => {
        try {
          const xml = decodeText(readFileSync(join(CORPUS, folder, path)));
          parseXml(xml);
          return [[path.replaceAll(/[/\\]/g, '_'), xml]];
        } catch {
          return [];
        }
      }),
  );
}

const isStandard = ({ namespace }: XmlElement): boolean => namespace.endsWith('/MODEL');

const stepsIn = (xml: string): string[] =>
  [...parseXml(xml).descendants(isStandard)].flatMap(
    (each) => (isStandard(each) && STEP.test(each.name) && each.attribute('id')) || [],
  );

/** How often each kind of element occurs, each id counting as a kind of its own. */
function census(xml: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const element of parseXml(xml).descendants()) {
    const key = `${element.namespace} ${element.name} ${element.attribute('id') ?? ''}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** Opens a file, and each of its drawings. Returns the steps that none of them has, and the notes above the canvas. */
async function look(page: Page, name: string, xml: string): Promise<{ missing: string[]; notes: string }> {
  await openFile(page, name);
  await expect(page.getByRole('heading', { level: 1 })).toContainText(name);
  const tools = page.getByRole('group', { name: 'Diagram tools' });
  await expect(tools, name).toBeVisible();
  const notes = (await page.getByRole('note').allTextContents()).join(' ');

  const drawn = new Set<string | null>();
  const sheets = await tools.getByRole('option').count();
  for (let index = 0; index < Math.max(sheets, 1); index += 1) {
    if (index > 0) await tools.getByRole('combobox').selectOption({ index });
    const ids = await page
      .locator('.djs-element')
      .evaluateAll((all) => all.map((one) => one.getAttribute('data-element-id')));
    for (const id of ids) drawn.add(id);
  }
  // The inside of a collapsed sub-process is in the page only while it is open.
  const root = parseXml(xml);
  const subProcesses = new Set(
    [...root.descendants()].filter(({ name: tag }) => /[sS]ubProcess$/.test(tag)).map((each) => each.attribute('id')),
  );
  const collapsed = [...root.descendants()]
    .filter((each) => each.name === 'BPMNShape' && each.attribute('isExpanded') !== 'true')
    .map((each) => each.attribute('bpmnElement')?.replace(/^.*:/, ''))
    .filter((id) => subProcesses.has(id));
  for (const each of root.descendants()) {
    if (collapsed.includes(each.attribute('id')))
      for (const inner of each.descendants()) drawn.add(inner.attribute('id') ?? null);
  }
  return { missing: stepsIn(xml).filter((id) => !drawn.has(id)), notes };
}

test('the 21 reference diagrams open whole, and are exported after an edit with no element lost', async ({ site }) => {
  const files = wellFormedIn('reference');
  expect(Object.keys(files)).toHaveLength(21);
  const { page } = await openProject(site, files, { search: '?panel=problems' });

  for (const [name, xml] of Object.entries(files)) {
    const { missing, notes } = await look(page, name, xml);
    expect.soft(missing, name).toEqual([]);
    expect(notes, name).not.toContain('cannot keep');

    // Only an edit makes the editor write the file.
    await page.getByRole('application').press('j');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ControlOrMeta+z');
    await page.getByRole('button', { name: 'Export the diagram' }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'BPMN file' }).click(),
    ]);
    const written = readFileSync(await download.path(), 'utf8');
    expect(written === xml, `${name} was not written`).toBe(false);
    const after = census(written);
    expect
      .soft(
        [...census(xml)].filter(([key, count]) => (after.get(key) ?? 0) < count),
        name,
      )
      .toEqual([]);
  }
});

test('every well-formed export opens, with a note of whatever is not shown', async ({ site }) => {
  // bpmn-js logs each element that it cannot draw.
  site.allowErrors(/^failed to import </);
  const files = wellFormedIn('exports');
  expect(Object.keys(files).length).toBeGreaterThan(40);
  const { page } = await openProject(site, files, { search: '?panel=problems' });

  const counts = { opened: 0, laidOut: 0, partlyShown: 0, readOnly: 0 };
  for (const [name, xml] of Object.entries(files)) {
    const { missing, notes } = await look(page, name, xml);
    expect
      .soft(missing.length, `${name}: ${missing.join(' ')}`)
      .toBeLessThanOrEqual(Number(/(\d+) elements? \w+ in the file but not shown/.exec(notes)?.[1] ?? 0));
    expect(missing.length, name).toBeLessThan(stepsIn(xml).length);
    counts.opened += 1;
    counts.laidOut += Number(notes.includes('had no layout'));
    counts.partlyShown += Number(notes.includes('not shown'));
    counts.readOnly += Number(notes.includes('cannot keep'));
  }
  console.log(`MIWG exports: ${JSON.stringify(counts)}`);
});
