// The benchmarks; docs/benchmarks.md has their method. `npm run bench` builds first.
import { availableParallelism, cpus, totalmem } from 'node:os';
import { bulkMigration } from './bulk-migration.mjs';
import { core } from './core/index.mjs';
import { endlessLoop } from './endless-loop.mjs';
import { inbox } from './inbox/index.mjs';
import { overload } from './load/overload.mjs';
import { soak } from './load/soak.mjs';
import { storage } from './load/storage.mjs';
import { timers } from './load/timers.mjs';
import { waiting } from './load/waiting.mjs';
import { longHistory } from './long-history.mjs';
import { million } from './million/index.mjs';
import { modeller } from './modeller/index.mjs';
import { multiInstance } from './multi-instance.mjs';
import { startPostgres } from './support/postgres.mjs';
import { readSettings, UsageError } from './support/settings.mjs';
import { threeJobs } from './three-jobs/index.mjs';
import { twoNodes } from './two-nodes.mjs';

/** Each resolves with `{ text, goals: [{ goal, found, isMet }] }`, and rejects if a result was wrong. */
const BENCHMARKS = new Map([
  ['three-jobs', threeJobs],
  ['core', core],
  ['storage', storage],
  ['long-history', longHistory],
  ['timers', timers],
  ['two-nodes', twoNodes],
  ['overload', overload],
  ['waiting', waiting],
  ['multi-instance', multiInstance],
  ['endless-loop', endlessLoop],
  ['bulk-migration', bulkMigration],
  ['inbox', inbox],
  ['million', million],
  ['modeller', modeller],
  ['soak', soak],
]);
const NAMES = [...BENCHMARKS.keys()];
const USAGE = `Usage: npm run bench -- [${NAMES.join('] [')}]\nWithout a name, all but soak run. See docs/benchmarks.md.`;

function choose(args) {
  const unknown = args.find((name) => !BENCHMARKS.has(name));
  if (unknown !== undefined) throw new UsageError(`There is no benchmark ${JSON.stringify(unknown)}.`);
  return args.length > 0 ? new Set(args) : NAMES.filter((name) => name !== 'soak');
}

function describeMachine({ version, fsync }) {
  const hardware = `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}, Node ${process.versions.node}, PostgreSQL ${version} with fsync ${fsync}.`;
}

/** @returns {Promise<boolean>} Whether it ran, and met its goals. */
async function runBenchmark(name, context) {
  console.log(`\n## ${name}\n`);
  try {
    const { text, goals } = await BENCHMARKS.get(name)(context);
    const verdicts = goals.map(({ goal, found, isMet }) => `- Goal: ${goal}. ${isMet ? 'Met' : 'MISSED'}: ${found}.`);
    console.log(`${text}\n\n${verdicts.join('\n')}`);
    return goals.every(({ isMet }) => isMet);
  } catch (error) {
    console.log(`FAILED: ${error.message}`);
    return false;
  }
}

async function main(args) {
  if (args.includes('--help') || args.includes('-h')) {
    console.log(USAGE);
    return 0;
  }
  const names = choose(args);
  const settings = readSettings(process.env);
  const postgres = await startPostgres();
  console.log(describeMachine(postgres));
  const missed = [];
  for (const name of names) if (!(await runBenchmark(name, { postgres, settings }))) missed.push(name);
  await postgres.stop();
  console.log(missed.length > 0 ? `\nFailed, or missed a goal: ${missed.join(', ')}.` : '\nEvery goal was met.');
  return missed.length > 0 ? 1 : 0;
}

// A benchmark that failed may have left requests in flight, so the exit is explicit.
const status = await main(process.argv.slice(2)).catch((error) => {
  const isUsage = error instanceof UsageError;
  console.error(isUsage ? `${error.message}\n${USAGE}` : error.message);
  return isUsage ? 2 : 1;
});
process.stdout.write('', () => process.exit(status));
