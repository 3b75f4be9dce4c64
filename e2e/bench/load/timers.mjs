// How late are timers under load, and how soon do very many fire that are due together?
import { setTimeout } from 'node:timers/promises';
import { startMeter } from '../support/cpu.mjs';
import { closedLoop, median, openLoop, percentile } from '../support/load.mjs';
import { query } from '../support/postgres.mjs';
import { count, figure, hundredths, progress, table } from '../support/report.mjs';
import { diagram } from '../support/server.mjs';
import { withNewWarmServer } from './capacity.mjs';

const LATE_MS = 100;
const TIMERS_PER_SECOND = 50;
const AHEAD_MS = 2000;
const BURST_MS = 30_000;
const RESPONSIVE_MS = 1000;
const PROBE_EVERY_MS = 100;

/** The number in a workflow's id gives the millisecond at which its timer is due. */
const STORED = `
  SELECT count(*) FILTER (WHERE status = 'completed' AND commands = 2)::int AS once,
    count(*) FILTER (WHERE closed_at < $1::timestamptz + split_part(workflow_id, '-', 2)::int % 1000 * interval '1 ms')::int AS early
  FROM instance, LATERAL (SELECT count(*) AS commands FROM history WHERE instance_key = key) own
  WHERE workflow_id LIKE 'burst-%'`;

const setAlarm = (millrace, dueAt, workflowId) =>
  millrace.start({ workflowType: 'alarm', workflowId, input: { dueAt: new Date(dueAt).toISOString() } });

/** Lateness runs until the driver hears of the end, so it includes the commit and the answer. */
async function latenessAtHalfLoad({ millrace, run, pids, capacity }, seconds) {
  const [late, fired] = [[], []];
  const timer = async () => {
    const dueAt = Date.now() + AHEAD_MS;
    const { closeTime } = await millrace.result((await setAlarm(millrace, dueAt)).workflowId);
    fired.push(Date.parse(closeTime) - dueAt);
    late.push(Date.now() - dueAt);
  };
  const readMeter = startMeter(pids);
  const end = performance.now() + seconds * 1000;
  await Promise.all([
    openLoop(
      timer,
      TIMERS_PER_SECOND,
      () => performance.now() > end,
      () => undefined,
    ),
    openLoop(
      run,
      capacity.perSecond / 2,
      () => performance.now() > end + AHEAD_MS,
      () => undefined,
    ),
  ]);
  if (Math.min(...fired) < 0) throw new Error('A timer fired early.');
  return { late, fired, otherCores: readMeter().otherCores };
}

async function armAll({ millrace, capacity }, size) {
  // A start costs less than a third of a three-jobs instance, so this leaves time to spare.
  const from = Math.ceil((Date.now() + 5000 + (size / capacity.perSecond) * 700) / 1000) * 1000;
  let next = 0;
  const arm = () => next < size && setAlarm(millrace, from + (next % 1000), `burst-${next++}`);
  await closedLoop(arm, 1000, () => next >= size);
  if (Date.now() > from) throw new Error('The timers fell due before all were set. Run it on a quiet machine.');
  progress(`${count(size)} timers are set`);
  return from;
}

/** Meanwhile it starts a workflow now and then, and times the answer. */
async function burst(server, database, size) {
  const from = await armAll(server, size);
  await setTimeout(from - Date.now());
  const readMeter = startMeter(server.pids);
  const isAnyLeft = async () =>
    (await query(database.url, 'SELECT FROM timer WHERE due_at < $1 LIMIT 1', [new Date(from + 1000)])).length > 0;
  const probes = [];
  for (let isLeft = true; isLeft && Date.now() < from + 4 * BURST_MS; await setTimeout(PROBE_EVERY_MS)) {
    const startedAt = performance.now();
    await setAlarm(server.millrace, from + 86_400_000);
    probes.push(performance.now() - startedAt);
    if (probes.length % 3 === 0) isLeft = await isAnyLeft();
  }
  const result = { tookMs: Date.now() - from, probes, otherCores: readMeter().otherCores };
  const [{ once, early }] = await query(database.url, STORED, [new Date(from)]);
  if (once !== size || early > 0) throw new Error(`Of ${size} timers, ${once} fired once, and ${early} early.`);
  return result;
}

export function timers(context) {
  const { seconds, timers: size } = context.settings;
  return withNewWarmServer(context, async (server, database) => {
    await server.admin.deploy([diagram('alarm')]);
    const half = await latenessAtHalfLoad(server, seconds * 6);
    const { tookMs, probes, otherCores } = await burst(server, database, size);
    const row = (name, values, cores) => [
      name,
      count(values.length),
      ...[median(values), percentile(values, 0.99), Math.max(...values)].map(figure),
      hundredths(cores),
    ];
    const [p99, slowest] = [percentile(half.late, 0.99), Math.max(...probes)];
    return {
      text: table([
        ['', 'times', 'median ms', '99th percentile ms', 'most ms', 'other cores'],
        row('at half load, from due until fired', half.fired, half.otherCores),
        row('until the driver has heard', half.late, half.otherCores),
        row(`a start while ${count(size)} fire`, probes, otherCores),
      ]),
      goals: [
        {
          goal: `at half load, 99% of timers are under ${LATE_MS} ms late`,
          found: `${figure(p99)} ms`,
          isMet: p99 < LATE_MS,
        },
        {
          goal: `${count(size)} timers that are due in one second all fire once within ${BURST_MS / 1000} s`,
          found: `${figure(tookMs / 1000)} s`,
          isMet: tookMs <= BURST_MS,
        },
        {
          goal: `meanwhile every start is answered within ${count(RESPONSIVE_MS)} ms`,
          found: `${figure(slowest)} ms`,
          isMet: slowest < RESPONSIVE_MS,
        },
      ],
    };
  });
}
