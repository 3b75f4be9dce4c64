// How soon does a job that is made on one node reach a worker on another, and how late are the timers of one that dies?
import { startMeter } from './support/cpu.mjs';
import { closedLoop, median, openLoop, percentile } from './support/load.mjs';
import { count, figure, hundredths, progress, table } from './support/report.mjs';
import { diagram, withServer } from './support/server.mjs';
import { checkCompleted } from './three-jobs/millrace.mjs';
import { checkResult, inputOf, outputOf, STEPS } from './three-jobs/workload.mjs';

const REACH_MS = 50;
const PER_SECOND = 100;
const TIMERS = 600;
const TIMERS_APART_MS = 10;
const AHEAD_MS = 3000;
const TAKEOVER_MS = 5000;

/** Lends `run`, which starts an instance on one node, and notes when the worker on the other has its first job. */
async function withDistantWorker(making, working, use) {
  const [sentAt, reached] = [new Map(), []];
  const handlers = Object.fromEntries(STEPS.map((step) => [`job${step}`, () => outputOf(step)]));
  handlers.job1 = ({ variables }) => {
    reached.push(performance.now() - sentAt.get(variables.ref));
    return outputOf(1);
  };
  const worker = working.millrace.work(handlers, { concurrency: 256 });
  const run = async (ref) => {
    sentAt.set(ref, performance.now());
    const { workflowId } = await making.millrace.start({ workflowType: 'three-jobs', input: inputOf(ref) });
    checkResult(ref, (await making.millrace.result(workflowId)).variables);
  };
  return use(run, reached).finally(worker.stop);
}

function measureReach(making, working, database, { seconds, warmUpSeconds }) {
  const pids = { making: making.pid, working: working.pid, postgres: database.pid };
  return withDistantWorker(making, working, async (run, reached) => {
    const during = async (length, load) => {
      const [first, readMeter, end] = [reached.length, startMeter(pids), performance.now() + length * 1000];
      await load(() => performance.now() > end);
      return { times: reached.slice(first), otherCores: readMeter().otherCores };
    };
    await during(warmUpSeconds, (isOver) => closedLoop(run, 64, isOver));
    progress('warm');
    const alone = await during(seconds * 2, (isOver) => closedLoop(run, 1, isOver));
    const loaded = await during(seconds * 2, (isOver) => openLoop(run, PER_SECOND, isOver, () => undefined));
    await checkCompleted(database, reached.length);
    return { alone, loaded };
  });
}

function setTimers({ millrace }) {
  const from = Date.now() + AHEAD_MS;
  const set = async (_, index) => {
    const dueAt = from + index * TIMERS_APART_MS;
    const { workflowId } = await millrace.start({
      workflowType: 'alarm',
      input: { dueAt: new Date(dueAt).toISOString() },
    });
    return { workflowId, dueAt };
  };
  return Promise.all(Array.from({ length: TIMERS }, set));
}

async function latenessOf({ millrace, pid }, database, timers) {
  const readMeter = startMeter({ server: pid, postgres: database.pid });
  const times = await Promise.all(
    timers.map(async ({ workflowId, dueAt }) => Date.parse((await millrace.result(workflowId)).closeTime) - dueAt),
  );
  if (Math.min(...times) < 0) throw new Error('A timer fired early.');
  return { times, otherCores: readMeter().otherCores };
}

function report({ alone, loaded, late }) {
  const row = (name, { times, otherCores }) => [
    name,
    count(times.length),
    ...[median(times), percentile(times, 0.99), Math.max(...times)].map(figure),
    hundredths(otherCores),
  ];
  const reachGoal = (load, { times }) => ({
    goal: `${load}, 99% of jobs reach a worker on the other node within ${REACH_MS} ms`,
    found: `${figure(percentile(times, 0.99))} ms`,
    isMet: percentile(times, 0.99) <= REACH_MS,
  });
  const latest = Math.max(...late.times);
  return {
    text: table([
      ['', 'times', 'median ms', '99th percentile ms', 'most ms', 'other cores'],
      row('start to job, one at a time', alone),
      row(`start to job, ${PER_SECOND} instances a second`, loaded),
      row('lateness of timers as a node is killed', late),
    ]),
    goals: [
      reachGoal('one at a time', alone),
      reachGoal(`at ${PER_SECOND} instances a second`, loaded),
      {
        goal: `when a node is killed, no timer is more than ${count(TAKEOVER_MS)} ms late`,
        found: `${figure(latest)} ms`,
        isMet: latest <= TAKEOVER_MS,
      },
    ],
  };
}

export function twoNodes({ postgres, settings }) {
  return postgres.withDatabase((database) =>
    withServer(database, async (survivor) => {
      await survivor.admin.deploy([diagram('alarm')]);
      // The inner server gets SIGKILL when it is handed back, which is as the first timer falls due.
      const { timers, ...reach } = await withServer(database, async (doomed) => {
        const measured = await measureReach(doomed, survivor, database, settings);
        const set = await setTimers(doomed);
        await survivor.millrace.result(set[0].workflowId);
        return { ...measured, timers: set };
      });
      return report({ ...reach, late: await latenessOf(survivor, database, timers) });
    }),
  );
}
