import { beforeAll, describe, expect, it } from 'vitest';
import { decision, faulty, oneTask, passThrough } from '../sdk/diagrams.ts';
import { builtCommand, runCommand } from '../support/command.ts';
import { folderWith, inFolder } from './files.ts';

beforeAll(builtCommand);

describe('lint', () => {
  async function lint(cwd: string, ...paths: string[]) {
    const { code, stdout } = await runCommand(['lint', '--json', ...paths], { cwd });
    return { code, verdicts: JSON.parse(stdout) };
  }

  it('gives a verdict on each file, in order', async () => {
    const cwd = await folderWith(passThrough('good'), faulty('bad'), { name: 'notes.txt', content: 'milk' });

    const { code, verdicts } = await lint(cwd, 'good.bpmn', 'bad.bpmn', 'notes.txt', 'missing.bpmn');

    expect(code).toBe(1);
    const noJobType = { severity: 'error', code: 'NO_JOB_TYPE', elementId: 'step', line: 5 };
    expect(verdicts).toMatchObject([
      { file: 'good.bpmn', readable: true, deployable: true, problems: [] },
      { file: 'bad.bpmn', readable: true, deployable: false, problems: [noJobType] },
      { file: 'notes.txt', readable: false, deployable: false, problems: [{ code: 'XML_MALFORMED' }] },
      { file: 'missing.bpmn', readable: false, deployable: false, problems: [{ code: 'UNREADABLE_FILE' }] },
    ]);
  });

  it('prints each warning with its place, and exits 0', async () => {
    const { code, stdout } = await runCommand(['lint', '.'], { cwd: await folderWith(oneTask('approval')) });

    expect(code).toBe(0);
    expect(stdout).toMatch(/^approval\.bpmn:5: warning: .* \[WAIT_WITHOUT_DEADLINE]$/m);
    expect(stdout).toMatch(/0 errors, 2 warnings\. 1 of 1 file can be deployed\.\n$/);
  });

  it('does not hold unrelated files against each other', async () => {
    const cwd = await folderWith(inFolder('old', passThrough('order')), inFolder('new', passThrough('order')));

    expect(await lint(cwd, '.')).toMatchObject({ code: 0, verdicts: [{ problems: [] }, { problems: [] }] });
  });

  it('reads a decision with the files that it imports, directly or not, preferring its own folder', async () => {
    const project = [
      decision('top', '1', { imports: 'middle' }),
      decision('middle', '2', { imports: 'base' }),
      decision('base', '3'),
    ];
    const cwd = await folderWith(...['one', 'two'].flatMap((folder) => project.map((file) => inFolder(folder, file))));

    const together = await lint(cwd, '.');
    const alone = await lint(cwd, 'one/top.dmn');

    expect(together.verdicts.map(({ problems }) => problems)).toEqual([[], [], [], [], [], []]);
    expect(alone).toMatchObject({ code: 1, verdicts: [{ problems: [{ code: 'UNRESOLVED_IMPORT' }] }] });
  });

  it('does not pass a folder that holds nothing to check', async () => {
    const result = await runCommand(['lint', await folderWith()]);

    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no .bpmn, .dmn or .form file') });
  });
});

describe('test', () => {
  it('passes the order saga, whose scenarios reach everything', async () => {
    const { code, stdout } = await runCommand(['test', 'processes/order-fulfilment']);

    expect(code).toBe(0);
    expect(stdout).toMatch(/Every element and flow was reached\.\n\n4 passed, 0 failed\n$/);
  });

  it('exits 1 for a failing scenario, as text and as JSON', async () => {
    const content = 'name: wrong\ndeploy: [a.bpmn]\nsteps:\n  - start: { process: a }\n  - expect: { status: running }';
    const folder = await folderWith(passThrough('a'), { name: 'wrong.yaml', content });

    const asText = await runCommand(['test', folder]);
    const asJson = await runCommand(['test', folder, '--json']);

    expect(asText).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/wrong\.yaml:5[^]*\n0 passed, 1 failed\n$/),
    });
    expect([asJson.code, JSON.parse(asJson.stdout)]).toMatchObject([1, { passed: 0, failed: 1 }]);
  });
});
