import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ORDER } from '../spec-support/order.ts';
import { engineWith, formatReport, PathError, runScenarioFiles } from './index.ts';

const STARTED = 'deploy: [order.bpmn]\nsteps:\n  - start: { process: order, variables: { total: 40 } }\n';

async function folderWith(files) {
  const folder = await mkdtemp(join(tmpdir(), 'millrace-scenarios-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries({ 'order.bpmn': ORDER, ...files }))
    await writeFile(join(folder, name), content);
  return folder;
}

it('reports what passed, what no scenario reached, and why the others failed', async () => {
  const folder = await folderWith({
    'a.yaml': `name: declined\n${STARTED}  - throw: { element: charge, code: Declined }\n`,
    'b.yml': `name: "packed\\e[2J"\n${STARTED}  - complete: { element: charge }\n  - expect: { active: [] }\n`,
    'c.yaml': `${STARTED}  - expcet: {}\n`,
    'd.yaml': STARTED.replace('order.bpmn', 'gone.bpmn'),
  });

  const report = await runScenarioFiles([folder, join(folder, 'a.yaml')]);

  expect(formatReport(report).replaceAll(`${folder}/`, '').split('\n')).toEqual([
    'ok    declined (a.yaml)',
    '',
    'No scenario reached:',
    '  order (order.bpmn)',
    '    3 of 7 elements: stopped, late, packed',
    '    1 of 3 flows: toPacked',
    '',
    'FAIL  packed\uFFFD[2J',
    '      b.yml:6, step 3 (expect)',
    '      The expectation does not hold.',
    '        active',
    '          expected: []',
    '          actual:   [pack]',
    '      Path of "order" (running): placed → charge → pack',
    '        waiting at: pack',
    '',
    'FAIL  c.yaml',
    '      c.yaml:4',
    expect.stringContaining('"expcet" is not a kind of step. Use start, complete,'),
    '',
    'FAIL  d.yaml',
    '      d.yaml:1',
    '      "gone.bpmn" does not exist. Check the path.',
    '',
    '1 passed, 3 failed',
  ]);
});

it('refuses a path that does not exist, and a folder with no scenario', async () => {
  const folder = await folderWith({});
  await expect(runScenarioFiles([folder])).rejects.toThrow('Found no scenario');
  await expect(runScenarioFiles([join(folder, 'gone')])).rejects.toThrow(PathError);
  await expect(engineWith([join(folder, 'gone.bpmn')])).rejects.toThrow('does not exist');
});
