import { zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { exampleFiles } from '../projects/example-files.ts';
import { newFile } from '../workspace/templates.ts';
import { planImport } from './plan-import.ts';
import { LIMITS, readImport } from './read-import.ts';
import { zipOf } from './zip.ts';

const DIAGRAM = newFile('bpmn', 'Prüfung').content;
const FORM = newFile('form', 'Review').content;

const read = (files: Record<string, string | Uint8Array>) =>
  readImport(
    Object.entries(files).map(
      ([name, content]) => new File([typeof content === 'string' ? content : new Uint8Array(content)], name),
    ),
  );
const zip = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
const declaring = (encoding: string): string => DIAGRAM.replace('UTF-8', encoding);

it.each([
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${DIAGRAM}`)],
  ['UTF-16', Buffer.from(`\uFEFF${declaring('UTF-16')}`, 'utf16le')],
  ['Latin-1', Buffer.from(declaring('ISO-8859-1'), 'latin1')],
])('reads %s, and declares what it will be stored as', async (_, bytes) => {
  expect(await read({ 'a.bpmn': bytes })).toMatchObject({ files: [{ name: 'a.bpmn', content: DIAGRAM }], leftOut: [] });
});

it('tells kinds by content, and says why it leaves a file out', async () => {
  const { files, leftOut } = await read({
    'a.bpmn20.xml': DIAGRAM,
    'b.JSON': FORM,
    'c.bpmn': newFile('dmn', 'c').content,
    'd.yml': 'deploy: [a.bpmn]',
    'broken.bpmn': '<a>\n<b></a>',
    'broken.form': '{"components": [',
    'compose.yaml': 'services: {}',
    'empty.dmn': '',
    'photo.png': Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0, 0xc3, 0xa9),
    'huge.bpmn': 'x'.repeat(LIMITS.fileBytes + 1),
    'cut.zip': zip({ 'a.bpmn': DIAGRAM }).slice(0, 100),
    'photos.zip': zip({ 'a.png': '' }),
  });
  expect(files.map(({ name }) => name)).toEqual(['a.bpmn', 'b.form', 'c.dmn', 'd.yaml']);
  const reasons = [
    /^Line 2/,
    /not valid JSON/,
    /not BPMN/,
    /empty/,
    /not BPMN/,
    /limit of 5/,
    /damaged/,
    /has no BPMN/,
  ];
  expect(leftOut.map(({ reason }) => reason)).toEqual(reasons.map((reason) => expect.stringMatching(reason)));
});

it('takes nothing of a zip that is past the limits', async () => {
  const many = Object.fromEntries(Array.from({ length: LIMITS.files + 1 }, (_, index) => [`${index}.form`, FORM]));
  const large = Object.fromEntries([1, 2, 3, 4].map((index) => [`${index}.form`, FORM.padEnd(LIMITS.fileBytes)]));
  for (const files of [many, large]) {
    expect(await read({ 'all.zip': zip(files) })).toEqual({
      files: [],
      leftOut: [{ path: 'all.zip', reason: expect.stringContaining('up to 200 files') }],
    });
  }
});

it('flattens folders, so that each scenario keeps its own diagram', async () => {
  const { files } = await read({
    'all.zip': zip({
      'v1/order.bpmn': DIAGRAM,
      'v2/order.bpmn': `${DIAGRAM} `,
      'v2/scenarios/paid.yaml': 'name: old line ends\rdeploy: [../order.bpmn, ../../review.form.json]',
      '../../up.form': FORM,
      'review.form.json': FORM,
      '__MACOSX/v1/._order.bpmn': 'junk',
    }),
  });
  const plan = planImport(files, [], false);
  expect(plan.files.map(({ name }) => name)).toEqual([
    'order.bpmn',
    'order-2.bpmn',
    'paid.yaml',
    'up.form',
    'review.form',
  ]);
  expect(plan.files[2].content).toBe('name: old line ends\ndeploy: [order-2.bpmn, review.form]');
});

it('replaces or numbers a file whose name is taken, and passes over one that is there already', async () => {
  const present = [
    { name: 'Order.bpmn', content: 'old' },
    { name: 'review.form', content: FORM },
  ];
  const { files } = await read({
    'order.bpmn': DIAGRAM,
    'review.form': FORM,
    'paid.yaml': 'deploy: [order.bpmn, review.form]',
  });
  expect(planImport(files, present, true)).toMatchObject({
    files: [{ name: 'order.bpmn' }, {}],
    same: ['review.form'],
    clashes: ['order.bpmn'],
  });
  expect(planImport(files, present, false).files).toMatchObject([
    { name: 'order-2.bpmn' },
    { content: 'deploy: [order-2.bpmn, review.form]' },
  ]);
});

it('passes over only the unchanged one of two files with one path', async () => {
  const { files } = await read({
    'old.zip': zip({ 'order.bpmn': DIAGRAM }),
    'new.zip': zip({ 'order.bpmn': `${DIAGRAM} ` }),
  });
  for (const replace of [true, false]) {
    expect(planImport(files, [{ name: 'order.bpmn', content: DIAGRAM }], replace).files).toEqual([
      { name: 'order-2.bpmn', content: `${DIAGRAM} ` },
    ]);
  }
});

it('keeps the scenarios of two zips with the diagrams that they came with', async () => {
  const scenario = { 'paid.yaml': 'deploy: [order.bpmn]' };
  const { files } = await read({
    'old.zip': zip({ 'order.bpmn': DIAGRAM, ...scenario }),
    'new.zip': zip({ 'order.bpmn': `${DIAGRAM} `, ...scenario }),
  });
  expect(planImport(files, [], false).files.at(-1)).toEqual({ name: 'paid-2.yaml', content: 'deploy: [order-2.bpmn]' });
});

it('reads back exactly what it exports', async () => {
  const project = [...exampleFiles('expense-approval'), { name: 'Prüfung 語.bpmn', content: DIAGRAM }];
  const { files } = await read({ 'project.zip': zipOf(project) });
  expect(project).toHaveLength(11);
  expect(planImport(files, [], false).files).toEqual(project);
});
