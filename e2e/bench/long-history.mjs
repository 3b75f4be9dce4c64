// Does a step cost more when the history behind it is long?
import { startMeter } from './support/cpu.mjs';
import { median } from './support/load.mjs';
import { query } from './support/postgres.mjs';
import { count, figure, hundredths, table } from './support/report.mjs';
import { diagram, withServer } from './support/server.mjs';

const EVENTS = 10_000;
const GOAL = 2;
const WINDOW = 300;
/** A step has at least 8 events. */
const STEPS = EVENTS / 8 + WINDOW;
const WINDOWS = { early: 0, late: STEPS - WINDOW - 1 };

/** A step's time runs from one call of the handler to the next. */
async function runOnce(millrace, pids) {
  const [calledAt, used] = [[], {}];
  let readMeter;
  const step = ({ variables: { taken } }) => {
    calledAt.push(performance.now());
    for (const [name, first] of Object.entries(WINDOWS)) {
      if (taken === first) readMeter = startMeter(pids);
      if (taken === first + WINDOW) used[name] = readMeter();
    }
    return { taken: taken + 1 };
  };
  const worker = millrace.work({ step });
  const { workflowId } = await millrace.start({ workflowType: 'long-history', input: { taken: 0, steps: STEPS } });
  const { variables } = await millrace.result(workflowId).finally(worker.stop);
  if (variables.taken !== STEPS || calledAt.length !== STEPS)
    throw new Error(`${calledAt.length} of ${STEPS} steps ran.`);
  const timesFrom = (first) =>
    calledAt.slice(first + 1, first + WINDOW + 1).map((at, index) => at - calledAt[first + index]);
  return Object.entries(WINDOWS).map(([name, first]) => ({
    ms: median(timesFrom(first)),
    cpuMs: used[name].cpuMs / WINDOW,
    otherCores: used[name].otherCores,
  }));
}

export function longHistory({ postgres, settings }) {
  return postgres.withDatabase((database) =>
    withServer(database, async ({ admin, millrace, pid }) => {
      await admin.deploy([diagram('long-history')]);
      const runs = [];
      for (let run = 0; run <= settings.runs; run++)
        runs.push(await runOnce(millrace, { server: pid, postgres: database.pid }));
      const [{ events }] = await query(database.url, 'SELECT min(version) AS events FROM instance');
      const behind = Math.floor((events * WINDOWS.late) / STEPS);
      if (behind < EVENTS) throw new Error(`The late steps had only ${behind} events behind them.`);
      // The first run is the warm-up.
      const middle = (window, field) => median(runs.slice(1).map((run) => run[window][field]));
      const row = (name, window) => [
        name,
        figure(middle(window, 'ms')),
        figure(middle(window, 'cpuMs')),
        hundredths(middle(window, 'otherCores')),
      ];
      const ratio = Math.max(...['ms', 'cpuMs'].map((field) => middle(1, field) / middle(0, field)));
      return {
        text: table([
          ['a step', 'median ms', 'CPU ms', 'other cores'],
          row('from the first event', 0),
          row(`after ${count(behind)} events`, 1),
        ]),
        goals: [
          {
            goal: `a late step costs at most ${GOAL} times an early one`,
            found: `${hundredths(ratio)} times`,
            isMet: ratio <= GOAL,
          },
        ],
      };
    }),
  );
}
