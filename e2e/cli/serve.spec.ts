import { execFile, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CASES } from '../../processes/demo/cases.ts';
import { SHOP_ORDERS } from '../../processes/demo/shop.ts';
import { eventsOf, PATIENTLY } from '../sdk/support.ts';
import { isolated } from '../support/child.ts';
import { builtCommand, freePort } from '../support/command.ts';
import { copyBlankDatabase } from '../support/embedded.ts';
import { createDatabase } from '../support/postgres.ts';
import { startServer, type ServerOptions, type TestServer } from '../support/server.ts';
import { folderWith } from './files.ts';

const NO_KEY = { MILLRACE_API_KEY: undefined };
const ORDERS = "workflowType = 'order-fulfilment' AND NOT workflowId STARTS_WITH 'shop-'";
const SLOW = { timeout: 180_000 };

async function serve(options: ServerOptions) {
  const server = await startServer(options);
  onTestFinished(() => server.dispose());
  return server;
}

async function ordersOf(server: TestServer) {
  const millrace = server.client();
  const { items } = await millrace.search({ filter: ORDERS, order: 'oldest' });
  const orders = await Promise.all(items.map(({ workflowId }) => millrace.get(workflowId)));
  return orders.map(
    ({ workflowId, version, outcome, active }) => `${workflowId} v${version} ${outcome ?? active.join()}`,
  );
}

const DEMO_ORDERS = [
  'order-1001 v1 completed',
  'order-1002 v1 compensated',
  'order-1003 v1 compensated',
  'order-1004 v1 completed',
  'order-1005 v1 await-dispatch',
];

/** Runs the indented lines that the server printed, as a user would paste them into another terminal. */
async function pasteExamples(server: TestServer) {
  const script = ['set -e', ...(server.output.match(/^ {2}\S.*/gm) ?? [])].join('\n');
  const env = isolated({ MILLRACE_URL: server.url });
  return (await promisify(execFile)('sh', ['-c', script], { cwd: dirname(server.dataDir), env })).stdout;
}

describe('serve --demo', () => {
  it('runs five orders, adds none on a restart, and its examples work then too', SLOW, async () => {
    const server = await serve({ database: 'first start', demo: true, env: NO_KEY });
    const firstKey = server.apiKey;
    await expect.poll(() => ordersOf(server), PATIENTLY).toEqual(DEMO_ORDERS);
    expect(await eventsOf(server.client(), 'order-1004', 'JobFailed')).toHaveLength(1);

    expect(await server.kill('SIGINT')).toEqual({ code: 0, signal: null });
    await server.start();

    expect(server.output).not.toContain(firstKey);
    expect(await ordersOf(server)).toEqual(DEMO_ORDERS);
    expect(await pasteExamples(server)).toMatch(/refund-card[^]*release-stock[^]*1 recipient[^]*Started /);
    const afterwards = [
      ...DEMO_ORDERS.slice(0, 4),
      'order-1005 v1 completed',
      expect.stringMatching(/await-dispatch$/),
    ];
    await expect.poll(() => ordersOf(server), PATIENTLY).toEqual(afterwards);
    expect(await server.client({ apiKey: firstKey }).count()).toEqual({ count: 6 + CASES.length + SHOP_ORDERS.length });
  });

  it('hands an order to a person after 48 hours of --test-clock, and parks an invalid one until it is mended', async () => {
    const server = await serve({ demo: true, testClock: true });
    const millrace = server.client();
    await expect.poll(() => ordersOf(server), PATIENTLY).toContain('order-1005 v1 await-dispatch');

    expect((await server.run(['advance-clock', '48h'])).code).toBe(0);
    await millrace.start({ workflowType: 'order-fulfilment', workflowId: 'empty' });

    expect((await millrace.searchTasks({ workflowId: 'order-1005' })).items).toMatchObject([
      { workflowId: 'order-1005', elementId: 'chase-dispatch' },
    ]);
    const incidents = async () => (await millrace.get('empty')).incidents;
    await expect.poll(incidents, PATIENTLY).toMatchObject([{ message: expect.stringContaining('needs an orderId') }]);
    const variables = { orderId: 'mended', total: 5 };
    await millrace.resolveIncident((await incidents())[0].key, { action: 'retry', reason: 'Filled in', variables });
    await millrace.publish({ name: 'order-dispatched', correlationKey: 'mended', ttl: '1h' });
    expect((await millrace.result('empty', { timeoutMs: PATIENTLY.timeout })).outcome).toBe('completed');
  });
});

describe('serve', () => {
  it('shows its first key once, and never the password of the database', async () => {
    const server = await serve({ env: NO_KEY });
    expect(server.output).toContain(`Millrace is listening on ${server.url}`);
    expect(server.output).not.toContain(new URL(server.databaseUrl!).password);

    await server.restart('SIGTERM');

    expect(server.output).not.toContain(server.apiKey);
    expect(await server.client().count()).toEqual({ count: 0 });
  });

  it('does not print the key that it was given, and ends cleanly on SIGTERM while a worker polls', async () => {
    const server = await serve({ demo: true });

    expect(await server.kill('SIGTERM')).toEqual({ code: 0, signal: null });
    expect(server.output).not.toContain(server.apiKey);
    expect(server.output).not.toMatch(/error|failed/i);
  });

  it.each([
    ['npm', ['start']],
    ['npx', ['--no', '--offline', '--', 'millrace', 'serve', '--port', '0']],
  ])('stops with the %s that runs it, whatever shell lies between', async (runner, args) => {
    const { url: DATABASE_URL, drop } = await createDatabase();
    onTestFinished(drop);
    const cwd = await folderWith({ name: 'package.json', content: '{"scripts":{"start":"millrace serve --port 0"}}' });
    await mkdir(join(cwd, 'node_modules/.bin'), { recursive: true });
    await symlink(await builtCommand(), join(cwd, 'node_modules/.bin/millrace'));
    const env = isolated({ DATABASE_URL, npm_config_update_notifier: 'false' });
    const npm = spawn(runner, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
    let output = '';
    npm.stdout.on('data', (text) => (output += text));
    onTestFinished(() => {
      if (!npm.stdout.closed) process.kill(-npm.pid!, 'SIGKILL');
    });
    await expect.poll(() => output, PATIENTLY).toContain('Ready.');

    npm.kill('SIGTERM');

    // The server holds the pipe open for as long as it lives.
    await expect.poll(() => npm.stdout.closed, PATIENTLY).toBe(true);
  });

  it('exits 1 with one line when the port, the folder or the database cannot be had', SLOW, async () => {
    const server = await serve({ database: 'embedded' });
    const { port } = new URL(server.url);
    const elsewhere = join(await folderWith(), 'data');
    await copyBlankDatabase(elsewhere);
    const noDatabase = { DATABASE_URL: `postgres://user:hunter2@127.0.0.1:${await freePort()}/millrace` };

    const refusals = [
      [await server.run(['serve', '--port', port, '--data', elsewhere]), port],
      [await server.run(['serve', '--port', '0', '--data', server.dataDir]), server.dataDir],
      [await server.verify(), server.dataDir],
      [await server.run(['verify', '--data', join(elsewhere, 'missing')]), 'missing'],
      [await server.run(['serve', '--port', '0'], { env: noDatabase }), 'DATABASE_URL'],
    ] as const;

    for (const [result, cause] of refusals) {
      expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^error: .*\n$/) });
      expect(result.stderr).toContain(cause);
      expect(result.stderr).not.toContain('hunter2');
    }
    expect(existsSync(join(elsewhere, 'missing'))).toBe(false);
  });
});
