import type { Millrace } from '@millrace/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { decision, faulty, manySteps, oneJob, oneMessage, oneSignal, oneTask, passThrough } from '../sdk/diagrams.ts';
import { startMany } from '../sdk/support.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { folderWith, inFolder } from './files.ts';

let server: TestServer;
let millrace: Millrace;

beforeAll(async () => {
  server = await startServer();
  millrace = server.client();
  const processes = [passThrough('quick'), oneTask('approval'), oneMessage('paid'), oneSignal('closing')];
  await millrace.deploy([...processes, oneJob('charge', { attempts: 1 }), decision('fee', 'total * 0.1')]);
});

afterAll(() => server.dispose());

async function textOf(...args: string[]) {
  const { code, stdout, stderr } = await server.run(args);
  expect(code, stderr).toBe(0);
  return stdout;
}

const jsonOf = async (...args: string[]) => JSON.parse(await textOf(...args, '--json'));

describe('deploy', () => {
  it('takes the diagrams, decisions and forms in a folder, each once', async () => {
    const form = { name: 'address.form', content: '{"id":"address","components":[]}' };
    const others = [{ name: 'README.md', content: 'Hello' }, inFolder('node_modules', faulty('theirs'))];
    const cwd = await folderWith(oneTask('a'), inFolder('rules', decision('b', '1')), form, ...others);

    const { code, stdout, stderr } = await server.run(['deploy', '.', 'a.bpmn'], { cwd });

    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(/process +a +version 1\n +decision +b +version 1\n +form +address +version 1\n$/);
    expect(stderr).toMatch(/^a\.bpmn:5: warning: /);
  });

  it('deploys nothing if one file is refused, and points to the line', async () => {
    const cwd = await folderWith(passThrough('innocent'), inFolder('drafts', faulty('bad')));

    const { code, stdout, stderr } = await server.run(['deploy', '.', '--json'], { cwd });

    expect(code).toBe(1);
    expect(stderr).toMatch(/^drafts\/bad\.bpmn:5: error: .*\[NO_JOB_TYPE]$/m);
    expect(JSON.parse(stdout)).toMatchObject({ status: 400, problems: [{ code: 'NO_JOB_TYPE' }] });
    expect(await server.run(['start', 'innocent'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('innocent'),
    });
  });
});

describe('start and show', () => {
  it('take input from an argument, a file or standard input', async () => {
    const cwd = await folderWith({ name: 'input.json', content: '\uFEFF{"from":"file"}' });

    for (const [source, from] of [
      ['{"from":"argument"}', 'argument'],
      ['@input.json', 'file'],
      ['-', 'pipe'],
    ]) {
      const args = ['start', 'quick', '--input', source, '--version', '1', '--wait', '30s', '--json'];
      const { stdout } = await server.run(args, { cwd, input: '{"from":"pipe"}' });
      expect(JSON.parse(stdout)).toMatchObject({ status: 'completed', variables: { from } });
    }
  });

  it('refuse a taken id, unless the command is a repeat', async () => {
    const args = ['start', 'quick', '--id', 'taken'];

    expect(await textOf(...args, '--idempotency-key', 'k')).toBe(await textOf(...args, '--idempotency-key', 'k'));
    expect(await server.run(args)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('taken') });
  });

  it('exit 1 if the workflow has not completed by the end of the wait', async () => {
    const { code, stdout } = await server.run(['start', 'approval', '--wait', '100ms']);

    expect(code).toBe(1);
    expect(stdout).toMatch(/^Status +running\n[^]*^Waits at +step$/m);
  });

  it('print escapes in ids and variables as text', async () => {
    const workflowId = 'x\u001b[2J\nforged';
    const input = { '\u001b]0;title\u0007': '\u009b2J\u202e' };
    await millrace.start({ workflowType: 'quick', workflowId, input });

    const outputs = [['show', workflowId], ['show', workflowId, '--json'], ['history', workflowId], ['list']];
    const [shown, asJson, ...others] = await Promise.all(outputs.map((args) => textOf(...args)));

    for (const output of [shown, asJson, ...others]) expect(output).not.toMatch(/[^\P{Cc}\n]|\u202e|^forged/mu);
    expect(shown).toContain(String.raw`x\u001b[2J\nforged`);
    expect(JSON.parse(asJson)).toMatchObject({ workflowId, variables: input });
  });
});

it('history prints every event, past the size of a page', async () => {
  await millrace.deploy([manySteps('long', 600)]);
  await textOf('start', 'long', '--id', 'long', '--wait', '45s');

  const { items, next } = await jsonOf('history', 'long');
  const lines = (await textOf('history', 'long')).trimEnd().split('\n');

  expect(items.length).toBeGreaterThan(1200);
  expect([items.at(-1), next]).toMatchObject([{ number: items.length, type: 'InstanceEnded' }, null]);
  expect(lines).toHaveLength(items.length + 1);
});

it('list filters, counts, and says when there are more', async () => {
  await millrace.deploy([oneTask('listed')]);
  await startMany(millrace, 'listed', 4);
  await textOf('terminate', 'listed-0', '--reason', 'Entered twice');
  const running = ['list', '--type', 'listed', '--status', 'running'];

  const first = await server.run([...running, '--limit', '2']);
  const rest = await textOf(...running, '--cursor', /--cursor (\S+)/.exec(first.stderr)?.[1] ?? '');

  expect((first.stdout + rest).match(/^listed-\d/gm)?.sort()).toEqual(['listed-1', 'listed-2', 'listed-3']);
  expect(await textOf('list', '--type', 'listed', '--filter', "status = 'terminated'", '--count')).toBe('1\n');
  expect(await jsonOf('list', '--type', "x' OR workflowType = 'listed")).toEqual({ items: [], next: null });
  expect((await textOf('history', 'listed-0')).match(/reason="Entered twice"/g)).toHaveLength(1);
});

it('list takes a saved view, prints CSV, and points at a mistake in its filter', async () => {
  await millrace.deploy([oneTask('viewed')]);
  await startMany(millrace, 'viewed', 2);
  await textOf('views', 'save', 'Either', '--filter', "workflowId = 'viewed-0' OR workflowId = 'viewed-1'");

  const [csv, mistaken, fields] = await Promise.all([
    textOf('list', '--view', 'Either', '--filter', "workflowId != 'viewed-0'", '--csv'),
    server.run(['list', '--type', 'viewed', '--filter', 'version = one']),
    textOf('fields'),
  ]);

  expect(csv.match(/^"[\w-]+"/gm)).toEqual(['"workflowId"', '"viewed-1"']);
  expect(mistaken).toMatchObject({ code: 1, stderr: expect.stringMatching(/^( *)version = one\n\1 {10}\^{3}$/m) });
  expect(fields).toMatch(/^activeElement +text +a list$/m);
});

it('publish reaches the instance with that key, and says so if there is none', async () => {
  await millrace.start({ workflowType: 'paid', workflowId: 'invoice', input: { key: 7 } });

  expect(await textOf('publish', 'paid', '--key', '8')).toContain('nothing was waiting');
  expect(await textOf('publish', 'paid', '--key', '7', '--variables', '{"sum":5}')).toContain('1 recipient.');
  expect((await millrace.result('invoice')).variables).toEqual({ key: 7, sum: 5 });
});

it('broadcast reaches every instance that waits', async () => {
  const ids = await startMany(millrace, 'closing', 2);

  expect(await jsonOf('broadcast', 'closing')).toMatchObject({ recipients: 2 });
  for (const id of ids) expect((await millrace.result(id)).status).toBe('completed');
});

it('complete-task completes what tasks lists, once', async () => {
  await millrace.start({ workflowType: 'approval', workflowId: 'expense' });
  const [, key] =
    /^(\d+) +expense +step +operators .* Approve$/m.exec(await textOf('tasks', '--workflow', 'expense')) ?? [];

  await textOf('complete-task', key, '--variables', '{"approved":true}');

  expect(await millrace.get('expense')).toMatchObject({ status: 'completed', variables: { approved: true } });
  expect((await server.run(['complete-task', key])).code).toBe(1);
});

it.each([
  ['retry', [], { status: 'running', parked: false, active: ['step'] }],
  ['complete', ['--variables', '{"paid":true}'], { status: 'completed', variables: { paid: true } }],
  ['throw', ['--code', 'Refused'], { status: 'completed' }],
])('resolve can %s what incidents lists', async (action, args, after) => {
  await millrace.start({ workflowType: 'charge', workflowId: action, taskQueue: action });
  const { jobs } = await millrace.activateJobs({ types: ['charge'], worker: 'till', taskQueue: action });
  expect(await textOf('jobs', '--workflow', action)).toMatch(/step +charge +leased +1 +till\n$/);
  await millrace.failJob(jobs[0].key, { leaseToken: jobs[0].leaseToken, message: 'The bank is down' });
  const [, key] = /^(\d+) .*The bank is down$/m.exec(await textOf('incidents', '--workflow', action)) ?? [];
  expect(await textOf('show', action)).toMatch(new RegExp(`running \\(parked\\)[^]*${key} +step `));

  await textOf('resolve', key, '--action', action, '--reason', 'The bank is back', ...args);

  expect(await millrace.get(action)).toMatchObject(after);
});

it('evaluate prints the result, and the trace as JSON', async () => {
  const args = ['evaluate', 'fee', '--variables', '{"total":3}'];

  expect(await textOf(...args)).toBe('0.3\n');
  expect(await jsonOf(...args)).toMatchObject({ result: 0.3, trace: [{ decisionId: 'fee' }] });
});

it('keys makes a key for one namespace and role, lists it without its secret, and revokes it', async () => {
  await textOf('namespaces', 'create', 'shop');
  const inShop = (args: string[], key = server.apiKey) =>
    server.run(args, { env: { MILLRACE_NAMESPACE: 'shop', MILLRACE_API_KEY: key } });

  const key = (await inShop(['keys', 'create', 'dashboard', '--role', 'viewer'])).stdout.trim();
  const listed = (await inShop(['keys', 'list'])).stdout;

  expect(await inShop(['list', '--count'], key)).toMatchObject({ code: 0, stdout: '0\n' });
  expect((await inShop(['keys', 'list'], key)).code).toBe(1);
  expect(listed).not.toContain(key);
  await inShop(['keys', 'revoke', /^(\d+) +dashboard +viewer/m.exec(listed)?.[1] ?? '']);
  await expect.poll(async () => (await inShop(['list'], key)).code, { timeout: 30_000 }).toBe(1);
});
