import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, it } from 'vitest';
import { faulty } from '../sdk/diagrams.ts';
import { builtCommand, freePort, runCommand } from '../support/command.ts';
import { folderWith } from './files.ts';

const env = { MILLRACE_API_KEY: 'key' };

beforeAll(builtCommand);

it('has help for every command that it lists', async () => {
  const { code, stdout } = await runCommand(['--help']);
  const names = [...stdout.matchAll(/^ {2}([a-z][a-z-]*) /gm)]
    .map(([, name]) => name)
    .filter((name) => name !== 'help');

  expect(code).toBe(0);
  expect(names).toEqual(expect.arrayContaining(['serve', 'verify', 'test', 'lint', 'deploy', 'start', 'show', 'list']));
  for (const name of [...names, 'keys create']) {
    const help = { code: 0, stdout: expect.stringContaining(`Usage: millrace ${name} `), stderr: '' };
    expect(await runCommand([...name.split(' '), '--help'])).toEqual(help);
  }
});

it.each([
  [[], 'Usage: millrace'],
  [['lst'], 'Did you mean list?'],
  [['\u001b[2J'], "'\\u001b[2J'"],
  [['show'], "missing required argument 'workflowId'"],
  [['show', 'a', 'b'], 'too many arguments'],
  [['show', 'a', '--wait', 'soon'], 'is not a duration'],
  [['serve', '--port', '70000'], 'from 0 to 65535'],
  [['list', '--status', 'done'], 'running, completed'],
  [['terminate', 'a'], '--reason'],
  [['start', 'a', '--input', '{total: 1}'], 'It is not JSON'],
  [['start', 'a', '--input', '[1]'], 'Give an object'],
  [['start', 'a', '--input', '@missing.json'], 'cannot be read'],
  [['start', 'a', '--input', '{"id":9007199254740993}'], 'Send it as a string'],
  [['resolve', '1', '--reason', 'why', '--action', 'throw'], '--code'],
  [['keys', 'create', 'a', '--role', 'king'], 'admin, operator'],
  [['deploy', 'missing.bpmn'], 'missing.bpmn: It does not exist'],
  [['test', 'missing.yaml'], 'does not exist'],
])('exits 2 for %j, and says why', async (args, message) => {
  expect(await runCommand(args, { env })).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

it('asks for a key when there is none', async () => {
  expect(await runCommand(['list'])).toMatchObject({ code: 2, stderr: expect.stringContaining('MILLRACE_API_KEY') });
});

it('exits 1 and names the address when no server is there', async () => {
  const MILLRACE_URL = `http://127.0.0.1:${await freePort()}`;

  const result = await runCommand(['list', '--json'], { env: { ...env, MILLRACE_URL } });

  expect(result).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(`No answer from Millrace at ${MILLRACE_URL}`),
  });
});

describe('output that is larger than a pipe', () => {
  const manyFaults = () => folderWith(...Array.from({ length: 1000 }, (_, index) => faulty(`faulty-${index}`)));

  it('arrives whole, though the command fails', async () => {
    const { code, stdout } = await runCommand(['lint', '--json', await manyFaults()]);

    expect(code).toBe(1);
    expect(stdout.length).toBeGreaterThan(400_000);
    expect(JSON.parse(stdout)).toHaveLength(1000);
  });

  it('may be left unread, and the exit status still tells', async () => {
    const child = spawn(process.execPath, [await builtCommand(), 'lint', '--json', await manyFaults()], { env: {} });

    child.stdout.once('data', () => child.stdout.destroy());

    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [1, null]]);
  });
});
