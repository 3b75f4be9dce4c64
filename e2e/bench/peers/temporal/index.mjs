// Temporal's dev server: one process on SQLite, which says little about a production cluster. It is tuned as far as that
// goes, with every commit synced, no rate limits, and tasks handed back in the reply that made them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Client } from '@temporalio/client';
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { checkResult, inputOf, outputOf } from '../../three-jobs/workload.mjs';

const HOST = '127.0.0.1';
const START_MS = 30_000;
const PRAGMAS = ['journal_mode=WAL', 'synchronous=FULL', 'cache_size=-262144'];
const RATES = [
  'frontend.rps',
  'frontend.namespaceRPS',
  'history.rps',
  'matching.rps',
  'history.persistenceMaxQPS',
  'matching.persistenceMaxQPS',
];
const CONFIG = [
  ...RATES.map((name) => `${name}=100000`),
  'matching.numTaskqueueReadPartitions=1',
  'matching.numTaskqueueWritePartitions=1',
  'system.enableActivityEagerExecution=true',
  'system.enableEagerWorkflowStart=true',
  'frontend.enableServerVersionCheck=false',
];

let client;
let steps = 0;

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function startServer(folder, port) {
  const args = [
    ...'server start-dev --headless --disable-config-file --disable-config-env --log-level never'.split(' '),
    ...Object.entries({ '--ip': HOST, '--port': String(port), '--db-filename': join(folder, 'temporal.db') }).flat(),
    ...PRAGMAS.flatMap((pragma) => ['--sqlite-pragma', pragma]),
    ...CONFIG.flatMap((setting) => ['--dynamic-config-value', setting]),
  ];
  const env = { TEMPORAL_VERSION_CHECK_DISABLED: '1', HOME: folder, GOGC: '400' };
  return spawn(process.env.TEMPORAL_BIN, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
}

async function connect(address) {
  for (const deadline = Date.now() + START_MS; ; await setTimeout(100)) {
    try {
      const connection = await NativeConnection.connect({ address });
      await connection.workflowService.describeNamespace({ namespace: 'default' });
      return connection;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function run(ref) {
  const options = { taskQueue: 'bench', workflowId: `w${ref}`, args: [inputOf(ref)], requestEagerStart: true };
  checkResult(ref, await client.workflow.execute('threeJobs', options));
}

async function job(step) {
  steps++;
  return outputOf(step);
}

async function devServer(_database, sweep) {
  const logger = new DefaultLogger('ERROR');
  Runtime.install({ logger });
  const workflowsPath = fileURLToPath(new URL('./workflows.mjs', import.meta.url));
  const workflowBundle = await bundleWorkflowCode({ workflowsPath, logger });
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'millrace-bench-')), await freePort()];
  const server = startServer(folder, port);
  try {
    const connection = await connect(`${HOST}:${port}`);
    const worker = await Worker.create({
      connection,
      taskQueue: 'bench',
      workflowBundle,
      maxCachedWorkflows: 1000,
      activities: { job },
    });
    client = new Client({ connection });
    return await worker.runUntil(() => sweep({ run, levels: [8, 32], pids: { server: server.pid } }));
  } finally {
    server.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export const variants = { 'dev server': devServer };

/** The server counts the workflows. The steps are those that the worker ran. */
export async function countStored() {
  return { completed: (await client.workflow.count('ExecutionStatus = "Completed"')).count, steps };
}
