// Migrates waiting loan applications to a version with one more step, and kills the server halfway.
import { spawnSync } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { closedLoop, median, percentile } from './support/load.mjs';
import { signIn } from './support/people.mjs';
import { query } from './support/postgres.mjs';
import { count, figure, progress, table } from './support/report.mjs';
import { COMMAND, withServer } from './support/server.mjs';

const [BEFORE, AFTER] = ['', '-2'].map((end) => new URL(`diagrams/loan-application${end}.bpmn`, import.meta.url));
const LOANS = "workflowType = 'loan-application'";
const HIGHEST_RATE = 10_000;
const AT_ONCE = 256;
const POLL_MS = 20;
const IDLE_STARTS = 200;
const PATIENCE_MS = 600_000;

const idOf = (index) => `loan-${index}`;

async function forEach(size, work) {
  let next = 0;
  const oneAfterAnother = async () => {
    while (next < size) await work(next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, oneAfterAnother));
}

async function until(what, read, isThere) {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await pause(POLL_MS)) {
    const found = await read();
    if (isThere(found)) return found;
  }
  throw new Error(`Waited ${PATIENCE_MS / 1000} s in vain for ${what}.`);
}

async function timed(work) {
  const from = performance.now();
  const value = await work();
  return { value, ms: performance.now() - from };
}

/** Ordinary traffic in the same partition: one start after another, of a process that is not being migrated. */
const neighbours = (millrace, isOver) => closedLoop(() => millrace.start({ workflowType: 'three-jobs' }), 1, isOver);

async function upToHalfway(server, size) {
  const { millrace, admin } = server;
  await admin.deploy([BEFORE]);
  progress(`starting ${count(size)} applications`);
  await forEach(size, (index) => {
    const input = { applicationId: idOf(index), amount: 5000 + index, termMonths: 36 };
    return millrace.start({ workflowType: 'loan-application', workflowId: idOf(index), input });
  });
  await admin.deploy([AFTER]);
  let starts = 0;
  const idle = await neighbours(millrace, () => ++starts >= IDLE_STARTS);

  const approver = await signIn(server, 'second-operator', { roles: ['operator'] });
  const proposal = await timed(() =>
    admin.proposeOperation({
      filter: `${LOANS} AND version = 1 AND status = 'running'`,
      action: { type: 'migrate', version: 2 },
      reason: 'Every application needs the fraud check',
      rate: HIGHEST_RATE,
    }),
  );
  const { id } = proposal.value;
  progress('migrating');
  await approver('POST', `/operations/${id}/approve`, {});
  let isHalfway = false;
  const traffic = neighbours(millrace, () => isHalfway);
  const half = await timed(() =>
    until(
      'half of them',
      () => admin.getOperation(id),
      ({ counts }) => counts.pending <= size / 2,
    ),
  ).finally(() => (isHalfway = true));
  return { id, idle, busy: await traffic, proposalMs: proposal.ms, halfMs: half.ms, half: half.value.counts.done };
}

async function countMigratedOnce(admin, size) {
  let once = 0;
  await forEach(size, async (index) => {
    const { items } = await admin.history(idOf(index));
    if (items.filter(({ type }) => type === 'InstanceMigrated').length === 1) once++;
  });
  return once;
}

async function finishAll({ millrace, admin }, size) {
  const checked = new Set();
  const handlers = { 'check-fraud': ({ workflowId }) => void checked.add(workflowId), 'pay-out': () => undefined };
  const worker = millrace.work(handlers, { concurrency: AT_ONCE });
  try {
    await forEach(size, (index) => millrace.publish({ name: 'documents', correlationKey: idOf(index) }));
    const running = () => admin.count({ filter: `${LOANS} AND status = 'running' AND parked = false` });
    await until(
      'the applications to end',
      () => pause(500).then(running),
      (found) => found.count === 0,
    );
  } finally {
    await worker.stop();
  }
  const completed = await admin.count({ filter: `${LOANS} AND version = 2 AND status = 'completed'` });
  return Math.min(completed.count, checked.size);
}

async function afterRestart(server, id, size, atKill) {
  const read = () => server.admin.getOperation(id);
  const standstill = await timed(() => until('it to go on', read, ({ counts }) => counts.done > atKill));
  const rest = await timed(() => until('it to complete', read, ({ status }) => status === 'completed'));
  progress('reading every history');
  const once = await countMigratedOnce(server.admin, size);
  progress('finishing every application');
  const finished = await finishAll(server, size);
  return { standstillMs: standstill.ms, restMs: rest.ms, done: rest.value.counts.done, once, finished };
}

async function run(database, size) {
  // Leaving `withServer` is a SIGKILL.
  const first = await withServer(database, (server) => upToHalfway(server, size));
  const [{ atKill }] = await query(
    database.url,
    `SELECT count(*)::integer AS "atKill" FROM bulk_item WHERE result <> 'pending'`,
  );
  if (atKill >= size) throw new Error('The migration ended before the kill. Raise BENCH_LOANS.');
  progress(`killed after ${count(atKill)}`);
  const second = await withServer(database, (server) => afterRestart(server, first.id, size, atKill));
  progress('verifying');
  const env = { DATABASE_URL: database.url };
  const verified = spawnSync(process.execPath, [fileURLToPath(COMMAND), 'verify'], { env, encoding: 'utf8' });
  return { ...first, ...second, atKill, verified };
}

export async function bulkMigration({ postgres, settings: { loans: size } }) {
  const { value: found, ms: wholeMs } = await timed(() => postgres.withDatabase((database) => run(database, size)));
  const { atKill, done, once, finished, verified } = found;
  const latency = (starts) => {
    const times = starts.map(({ ms }) => ms);
    return `${figure(median(times))} / ${figure(percentile(times, 0.99))}`;
  };
  const text = table([
    [`${count(size)} applications`, 'measured'],
    ['freezing the list, ms', figure(found.proposalMs)],
    ['migrated a second, beside other traffic', figure((found.half / found.halfMs) * 1000)],
    ['migrated when the server was killed', count(atKill)],
    ['from the restart until it goes on, ms', figure(found.standstillMs)],
    ['migrated a second, after that', figure(((size - atKill) / found.restMs) * 1000)],
    ['another start before, median / 99th percentile ms', latency(found.idle)],
    ['another start meanwhile, median / 99th percentile ms', latency(found.busy)],
    ['all of this benchmark, with its checks, s', figure(wholeMs / 1000)],
  ]);
  const goals = [
    {
      goal: `each of ${count(size)} is migrated once, though the server is killed halfway`,
      found: `${count(done)} results say done, and ${count(once)} histories hold one migration`,
      isMet: done === size && once === size,
    },
    { goal: 'all finish, through the added step', found: count(finished), isMet: finished === size },
    {
      goal: '`millrace verify` is clean',
      found: `${verified.stdout}${verified.stderr}`.trim().split('\n').at(-1).replace(/\.$/, ''),
      isMet: verified.status === 0,
    },
  ];
  return { text, goals };
}
