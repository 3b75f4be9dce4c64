// Measures one variant of one engine. It is a process of its own, because an engine's library leaves its mark on one:
// AsyncLocalStorage, for example, slows every later promise.
import { setTimeout } from 'node:timers/promises';
import { measure } from '../support/load.mjs';
import { query } from '../support/postgres.mjs';
import { count, figure, hundredths, progress } from '../support/report.mjs';
import { STEPS } from './workload.mjs';

const LAST_WRITE_MS = 5000;

const { name, module, variant, database, settings } = JSON.parse(process.env.BENCH_ORDER);
const { variants, countStored } = await import(module);

/** The database must agree with the driver. A variant may report an end just before its last write. */
async function checkStored(instances) {
  for (const deadline = performance.now() + LAST_WRITE_MS; ; await setTimeout(100)) {
    const { completed, steps } = await countStored(database);
    if (completed === instances && steps === instances * STEPS.length) return;
    if (performance.now() < deadline) continue;
    throw new Error(
      `${instances} instances were counted, but ${completed} are stored as completed, with ${steps} steps.`,
    );
  }
}

async function sweep({ run, levels: ownLevels, pids }) {
  const levels = settings.levels ?? ownLevels;
  let instances = 0;
  const measureAt = async (concurrency, seconds) => {
    await query(database.url, 'VACUUM ANALYZE');
    const result = await measure({ run, concurrency, seconds, pids: { ...pids, postgres: database.pid } });
    instances += result.instances;
    return result;
  };

  progress(`${name}: warming up`);
  await measureAt(Math.max(...levels), settings.warmUpSeconds);
  const results = [];
  for (const concurrency of [...levels, 1]) {
    const result = await measureAt(concurrency, settings.seconds);
    const rate = `${figure(result.perSecond)} a second with ${count(concurrency)} in flight`;
    progress(`${name}: ${rate}; other cores ${hundredths(result.otherCores)}`);
    results.push(result);
  }
  await checkStored(instances);
  const best = results.reduce((a, b) => (b.perSecond > a.perSecond ? b : a));
  return { best, oneAtATime: results.at(-1), instances };
}

process.send(await variants[variant](database, sweep), () => process.exit());
