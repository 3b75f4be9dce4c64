import { installPeers } from '../peers/install.mjs';
import { startChild } from '../support/child.mjs';
import { count, figure, hundredths, table } from '../support/report.mjs';

/**
 * A module exports `countStored(database)`, and `variants`: functions of `(database, sweep)` that start the engine and
 * return `sweep({ run, levels, pids })`. Millrace must be `goal` times as fast as a peer's best variant.
 */
const MILLRACE = { engine: 'Millrace', module: './millrace.mjs', variants: ['sdk'] };
const PEERS = [{ engine: 'DBOS', module: '../peers/dbos.mjs', variants: ['direct', 'queue'], goal: 2 }];

async function drive(order) {
  const { child, ended } = startChild(new URL('./driver.mjs', import.meta.url), {
    env: { BENCH_ORDER: JSON.stringify(order) },
    stdio: ['ignore', 2, 2],
  });
  let result;
  child.on('message', (message) => (result = message));
  await ended;
  if (!result) throw new Error(`${order.name} could not be measured; its error is above.`);
  return result;
}

async function measureEngine({ engine, module, variants }, { postgres, settings }) {
  const rows = [];
  for (const variant of variants) {
    const name = variants.length > 1 ? `${engine}, ${variant}` : engine;
    const result = await postgres.withDatabase((database) => drive({ name, module, variant, database, settings }));
    rows.push({ name, ...result });
  }
  return rows;
}

const fastest = (rows) => Math.max(...rows.map(({ best }) => best.perSecond));

function describeCpu({ name, best, instances }) {
  const shares = Object.entries(best.cpuMsByRole).map(([role, ms]) => `${role} ${figure(ms / best.instances)}`);
  return `- ${name}: ${count(instances)} completed instances are in the database. CPU ms each: ${shares.join(', ')}.`;
}

export async function threeJobs(context) {
  await installPeers();
  const ours = await measureEngine(MILLRACE, context);
  const rows = [...ours];
  const goals = [];
  for (const peer of PEERS) {
    const theirs = await measureEngine(peer, context);
    rows.push(...theirs);
    const ratio = fastest(ours) / fastest(theirs);
    goals.push({
      goal: `at least ${peer.goal} times as many instances a second as ${peer.engine} at its best`,
      found: `${hundredths(ratio)} times`,
      isMet: ratio >= peer.goal,
    });
  }

  const results = table([
    ['', 'instances/s', 'in flight', 'Millrace ÷ this', 'CPU ms each', 'other cores', 'alone, median ms'],
    ...rows.map(({ name, best, oneAtATime }) => [
      name,
      figure(best.perSecond),
      count(best.concurrency),
      hundredths(fastest(ours) / best.perSecond),
      figure(best.cpuMs / best.instances),
      hundredths(best.otherCores),
      figure(oneAtATime.medianMs),
    ]),
  ]);
  return { text: `${results}\n\n${rows.map(describeCpu).join('\n')}`, goals };
}
