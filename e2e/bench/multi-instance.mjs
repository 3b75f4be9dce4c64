// Does a job cost the same in a large parallel multi-instance as in a small one?
import { isDeepStrictEqual } from 'node:util';
import { startMeter } from './support/cpu.mjs';
import { median } from './support/load.mjs';
import { count, figure, hundredths, progress, table } from './support/report.mjs';
import { withServer } from './support/server.mjs';

const SMALL = 1000;
const LARGE = 10_000;
const MAX_RATIO = 15;
const WORKER_CONCURRENCY = 256;
const TIMEOUT_MS = 300_000;

const itemsOf = (size) => Array.from({ length: size }, (_, index) => index + 1);
const double = (item) => item * 2;

const IN_A_VARIABLE = { workflowType: 'each-of-variable', inputOf: (size) => ({ items: itemsOf(size) }) };
const CASES = [
  { name: 'computed by the expression', workflowType: 'each-of-expression', inputOf: (size) => ({ size }) },
  { name: 'in a variable, with fetchVariables', ...IN_A_VARIABLE, fetchVariables: ['item'] },
  { name: 'in a variable, which every job sees', ...IN_A_VARIABLE },
];

/** From the start to the result in hand. */
async function runOnce({ millrace, pids }, { workflowType, inputOf, fetchVariables }, size) {
  const jobs = { handled: 0, first: undefined };
  const handle = ({ variables }) => {
    jobs.handled++;
    jobs.first ??= variables;
    return { result: double(variables.item) };
  };
  const worker = millrace.work({ double: handle }, { concurrency: WORKER_CONCURRENCY, fetchVariables });
  try {
    const input = inputOf(size);
    const readMeter = startMeter(pids);
    const { workflowId } = await millrace.start({ workflowType, input });
    const { status, variables } = await millrace.result(workflowId, { timeoutMs: TIMEOUT_MS });
    const used = readMeter();

    if (status !== 'completed') throw new Error(`A multi-instance of ${size} ended as ${status}.`);
    if (jobs.handled !== size) throw new Error(`A multi-instance of ${size} ran ${jobs.handled} jobs.`);
    if (!isDeepStrictEqual(variables.results, itemsOf(size).map(double))) {
      throw new Error(`A multi-instance of ${size} did not collect every result in order.`);
    }
    return { ...used, jobBytes: JSON.stringify(jobs.first).length };
  } finally {
    await worker.stop();
  }
}

/** The sizes take turns, so that a change in the machine's speed meets both. */
async function measureCase(server, kind, runs) {
  const [small, large] = [[], []];
  for (let run = 0; run < runs; run++) {
    small.push(await runOnce(server, kind, SMALL));
    large.push(await runOnce(server, kind, LARGE));
    progress(`${kind.name}: ${figure(small[run].elapsedMs)} ms and ${figure(large[run].elapsedMs)} ms`);
  }
  const [smallMs, largeMs] = [small, large].map((results) => median(results.map(({ elapsedMs }) => elapsedMs)));
  const otherCores = median([...small, ...large].map((result) => result.otherCores));
  return { name: kind.name, smallMs, largeMs, ratio: largeMs / smallMs, jobBytes: large[0].jobBytes, otherCores };
}

async function measureAll(server, { runs, warmUpSeconds }) {
  // A cold start would slow the small size most, and so flatter the ratio.
  progress('warming up');
  for (const deadline = performance.now() + warmUpSeconds * 1000; performance.now() < deadline;) {
    for (const kind of CASES) await runOnce(server, kind, SMALL);
  }
  const rows = [];
  for (const kind of CASES) rows.push(await measureCase(server, kind, runs));
  return rows;
}

export async function multiInstance({ postgres, settings }) {
  const rows = await postgres.withDatabase((database) =>
    withServer(database, ({ millrace, pid }) =>
      measureAll({ millrace, pids: { server: pid, postgres: database.pid } }, settings),
    ),
  );
  const text = table([
    ['collection', `${count(SMALL)} jobs, ms`, `${count(LARGE)} jobs, ms`, 'ratio', 'bytes per job', 'other cores'],
    ...rows.map(({ name, smallMs, largeMs, ratio, jobBytes, otherCores }) => [
      name,
      figure(smallMs),
      figure(largeMs),
      hundredths(ratio),
      count(jobBytes),
      hundredths(otherCores),
    ]),
  ]);
  const goals = rows.map(({ name, ratio }) => ({
    goal: `${count(LARGE)} jobs in at most ${MAX_RATIO} times the time of ${count(SMALL)} (${name})`,
    found: `${hundredths(ratio)} times`,
    isMet: ratio <= MAX_RATIO,
  }));
  return { text, goals };
}
