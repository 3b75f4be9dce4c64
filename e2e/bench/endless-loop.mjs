// Does a loop with no wait park, and do its neighbours in the namespace move meanwhile?
import { setTimeout } from 'node:timers/promises';
import { startMeter } from './support/cpu.mjs';
import { closedLoop, median, percentile } from './support/load.mjs';
import { query } from './support/postgres.mjs';
import { count, figure, hundredths, progress, table } from './support/report.mjs';
import { withServer } from './support/server.mjs';
import { checkCompleted, withWorker } from './three-jobs/millrace.mjs';

const HISTORY_LIMIT = 200_000;
/** The step that reaches the limit still ends, and the incident is an event too. */
const EVENTS_PAST_LIMIT = 10;
const NEIGHBOURS = 16;
/** Of the time that the loop runs. Neighbours that had to wait for it would pause for all of it. */
const MAX_PAUSE_SHARE = 0.25;
const LOOK_EVERY_MS = 50;
const TIMEOUT_MS = 120_000;

async function timeWindow(pids, action) {
  const readMeter = startMeter(pids);
  const from = performance.now();
  const result = await action();
  return { from, to: performance.now(), otherCores: readMeter().otherCores, result };
}

/** Resolves with the workflow once it has parked or closed, or the time is up. */
async function spin(millrace) {
  const { workflowId } = await millrace.start({ workflowType: 'endless-loop' });
  for (const deadline = performance.now() + TIMEOUT_MS; ; await setTimeout(LOOK_EVERY_MS)) {
    const workflow = await millrace.get(workflowId);
    if (workflow.parked || workflow.status !== 'running' || performance.now() > deadline) return workflow;
  }
}

/** The neighbours run throughout, while quiet spells and loops take turns. */
async function measureRounds({ millrace, pids, run }, { runs, seconds, warmUpSeconds }) {
  const [before, during] = [[], []];
  let isOver = false;
  const takeTurns = async () => {
    progress('warming up');
    await setTimeout(warmUpSeconds * 1000);
    for (let round = 0; round < runs; round++) {
      before.push(await timeWindow(pids, () => setTimeout(seconds * 1000)));
      during.push(await timeWindow(pids, () => spin(millrace)));
      progress(`a loop ran for ${figure(during[round].to - during[round].from)} ms`);
    }
  };
  const [instances] = await Promise.all([
    closedLoop(run, NEIGHBOURS, () => isOver),
    takeTurns().finally(() => (isOver = true)),
  ]);
  return { instances, before, during };
}

/** How the instances fared that ended inside these windows. A pause is a time in which none ended. */
export function summarise(instances, windows) {
  const parts = windows.map(({ from, to }) => {
    const ended = instances.filter(({ endedAt }) => endedAt >= from && endedAt < to);
    const times = [from, ...ended.map(({ endedAt }) => endedAt), to];
    const pauseMs = times.slice(1).reduce((longest, time, index) => Math.max(longest, time - times[index]), 0);
    return { ended, pauseMs, lengthMs: to - from };
  });
  const latencies = parts.flatMap(({ ended }) => ended.map(({ ms }) => ms));
  return {
    perSecond: (latencies.length / parts.reduce((sum, { lengthMs }) => sum + lengthMs, 0)) * 1000,
    medianMs: median(latencies),
    p99Ms: percentile(latencies, 0.99),
    pauseMs: Math.max(...parts.map(({ pauseMs }) => pauseMs)),
    pauseShare: Math.max(...parts.map(({ pauseMs, lengthMs }) => pauseMs / lengthMs)),
  };
}

async function parkingGoal(database, windows) {
  const sql = "SELECT version FROM instance WHERE workflow_type = 'endless-loop'";
  const events = (await query(database.url, sql)).map(({ version }) => version);
  const parked = windows.filter(({ result }) => result.incidents[0]?.code === 'LIMIT_REACHED');
  const [least, most] = [Math.min(...events), Math.max(...events)];
  const afterMs = median(windows.map(({ from, to }) => to - from));
  return {
    goal: `the loop parks at the history limit of ${count(HISTORY_LIMIT)} events`,
    found: `${parked.length} of ${windows.length} parked, after ${figure(afterMs)} ms and at most ${count(most)} events`,
    isMet: parked.length === windows.length && least >= HISTORY_LIMIT && most <= HISTORY_LIMIT + EVENTS_PAST_LIMIT,
  };
}

function compare(rounds) {
  const [before, during] = [rounds.before, rounds.during].map((windows) => ({
    ...summarise(rounds.instances, windows),
    otherCores: median(windows.map(({ otherCores }) => otherCores)),
  }));
  const columns = ['perSecond', 'medianMs', 'p99Ms', 'pauseMs'];
  const row = (name, found) => [name, ...columns.map((column) => figure(found[column])), hundredths(found.otherCores)];
  const text = table([
    ['other instances', 'instances/s', 'median ms', '99th percentile ms', 'longest pause ms', 'other cores'],
    row('before the loop', before),
    row('during the loop', during),
    ['during ÷ before', ...columns.map((column) => hundredths(during[column] / before[column])), ''],
  ]);
  const moving = {
    goal: `other instances never pause for more than ${MAX_PAUSE_SHARE * 100}% of the time that a loop runs`,
    found: `${figure(during.pauseShare * 100)}%`,
    isMet: during.pauseShare <= MAX_PAUSE_SHARE,
  };
  return { text, moving };
}

export function endlessLoop({ postgres, settings }) {
  return postgres.withDatabase(async (database) => {
    const rounds = await withServer(database, ({ millrace, pid }) => {
      const pids = { server: pid, postgres: database.pid };
      return withWorker(millrace, NEIGHBOURS, (run) => measureRounds({ millrace, pids, run }, settings));
    });
    await checkCompleted(database, rounds.instances.length);
    const { text, moving } = compare(rounds);
    return { text, goals: [await parkingGoal(database, rounds.during), moving] };
  });
}
