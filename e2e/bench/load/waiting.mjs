// Do a million waiting instances cost anything but storage?
import { setTimeout } from 'node:timers/promises';
import { multiply } from '../million/multiply.mjs';
import { until } from '../million/workload.mjs';
import { startMeter } from '../support/cpu.mjs';
import { median } from '../support/load.mjs';
import { memoryOf } from '../support/memory.mjs';
import { query } from '../support/postgres.mjs';
import { count, figure, hundredths, table } from '../support/report.mjs';
import { diagram, withServer } from '../support/server.mjs';
import { withWorker } from '../three-jobs/millrace.mjs';
import { inputOf } from '../three-jobs/workload.mjs';
import { withWarmServer } from './capacity.mjs';

const ORIGINALS = 2000;
const GOALS = { kept: 0.85, peakMb: 400, idleCores: 0.02, readyMs: 5000 };

const WAITING = `
  SELECT least((SELECT count(*) FROM instance WHERE status = 'running'), (SELECT count(*) FROM timer))::int AS size,
    pg_database_size(current_database())::float8 AS bytes`;

async function fill(database, size) {
  await withServer(database, async ({ admin, millrace }) => {
    const isMerged = async () => (await query(database.url, 'SELECT FROM tally_delta LIMIT 1')).length === 0;
    await admin.deploy([diagram('loan-application')]);
    const start = (_, ref) =>
      millrace.start({ workflowType: 'loan-application', input: { ...inputOf(ref), applicationId: `a${ref}` } });
    await Promise.all(Array.from({ length: ORIGINALS }, start));
    await until('the tallies are merged', isMerged);
    await multiply(database, Math.ceil(size / ORIGINALS), '');
    await until("the copies' tallies are merged", isMerged);
  });
  await query(database.url, 'VACUUM ANALYZE');
  await query(database.url, 'CHECKPOINT');
  return (await query(database.url, WAITING))[0];
}

/** With a worker that waits for jobs. */
const idleCores = (database, { seconds, warmUpSeconds }) =>
  withServer(database, ({ millrace, pid }) =>
    withWorker(millrace, 1, async () => {
      await setTimeout(warmUpSeconds * 1000);
      const readMeter = startMeter({ server: pid, postgres: database.pid });
      await setTimeout(seconds * 6000);
      const { cpuMsByRole, elapsedMs } = readMeter();
      return { server: cpuMsByRole.server / elapsedMs, postgres: cpuMsByRole.postgres / elapsedMs };
    }),
  );

async function takeTurns(databases, settings) {
  const turns = databases.map(() => []);
  for (let round = 0; round < settings.runs; round++) {
    for (const [index, database] of databases.entries()) {
      await query(database.url, 'CHECKPOINT');
      turns[index].push(
        await withWarmServer(database, settings, ({ capacity, readyMs, pid }) => ({
          ...capacity,
          readyMs,
          ...memoryOf(pid),
        })),
      );
    }
  }
  return turns.map((some) => ({
    perSecond: median(some.map(({ perSecond }) => perSecond)),
    otherCores: median(some.map(({ otherCores }) => otherCores)),
    peakMb: Math.max(...some.map(({ peakMb }) => peakMb)),
    readyMs: Math.max(...some.map(({ readyMs }) => readyMs)),
  }));
}

function report({ size, bytes }, idle, [empty, full]) {
  const kept = full.perSecond / empty.perSecond;
  const percent = (share) => `${figure(share * 100)}%`;
  const row = (name, { perSecond, peakMb, readyMs, otherCores }) => [
    name,
    ...[perSecond, peakMb, readyMs].map(figure),
    hundredths(otherCores),
  ];
  const rows = table([
    ['waiting instances', 'three-jobs/s', "server's peak MB", 'ready in ms', 'other cores'],
    row('none', empty),
    row(count(size), full),
  ]);
  return {
    text: `${rows}\n\n- Each takes ${count(Math.round(bytes / size))} bytes, with its history, timer, subscription and indexes.`,
    goals: [
      {
        goal: `at least ${percent(GOALS.kept)} of an empty database's throughput`,
        found: percent(kept),
        isMet: kept >= GOALS.kept,
      },
      {
        goal: `the server under ${GOALS.peakMb} MB`,
        found: `${figure(full.peakMb)} MB at full load`,
        isMet: full.peakMb < GOALS.peakMb,
      },
      {
        goal: `idle, under ${percent(GOALS.idleCores)} of a core`,
        found: `the server ${percent(idle.server)}, and PostgreSQL ${percent(idle.postgres)}`,
        isMet: idle.server + idle.postgres < GOALS.idleCores,
      },
      {
        goal: `ready in under ${GOALS.readyMs / 1000} s`,
        found: `${figure(full.readyMs / 1000)} s`,
        isMet: full.readyMs < GOALS.readyMs,
      },
    ],
  };
}

export function waiting({ postgres, settings }) {
  return postgres.withDatabase(async (full) => {
    const filled = await fill(full, settings.instances);
    const idle = await idleCores(full, settings);
    return postgres.withDatabase(async (empty) => report(filled, idle, await takeTurns([empty, full], settings)));
  });
}
