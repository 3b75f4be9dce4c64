import { installPeers } from '../peers/install.mjs';
import { findTemporal } from '../peers/temporal/find.mjs';
import { startChild } from '../support/child.mjs';
import { median } from '../support/load.mjs';
import { count, figure, hundredths, table } from '../support/report.mjs';

/**
 * A module exports `countStored(database)`, and `variants`: functions of `(database, sweep)` that start the engine and
 * return `sweep({ run, levels, pids })`.
 */
const ENGINES = [
  { engine: 'Millrace', module: './millrace.mjs', variants: ['SDK', 'plain HTTP'] },
  { engine: 'the floor', module: '../peers/floor/index.mjs', variants: ['c-stateless'] },
  { engine: 'DBOS', module: '../peers/dbos.mjs', variants: ['direct', 'queue'] },
  { engine: 'BullMQ', module: '../peers/bullmq.mjs', variants: ['flow'] },
];
const TEMPORAL = { engine: 'Temporal', module: '../peers/temporal/index.mjs', variants: ['dev server'] };
const NO_TEMPORAL = '- Temporal was left out: there is no `temporal` command. Set TEMPORAL_BIN to one.';

async function drive(order, env) {
  const { child, ended } = startChild(new URL('./driver.mjs', import.meta.url), {
    env: { ...env, BENCH_ORDER: JSON.stringify(order) },
    stdio: ['ignore', 2, 2],
  });
  let result;
  child.on('message', (message) => (result = message));
  await ended;
  if (!result) throw new Error(`${order.name} could not be measured; its error is above.`);
  return result;
}

/** Each takes a turn in each round, so a slow spell of the machine falls on all. The first finds its best level. */
async function measureRounds(engines, { postgres, settings }, env) {
  const rows = engines.flatMap(({ engine, module, variants }) =>
    variants.map((variant) => ({ name: `${engine}, ${variant}`, module, variant, rounds: [] })),
  );
  for (let round = 0; round < settings.runs; round++) {
    for (const { rounds, ...order } of rows) {
      const levels = rounds[0] ? [rounds[0].best.concurrency] : settings.levels;
      rounds.push(
        await postgres.withDatabase((database) =>
          drive({ ...order, database, settings: { ...settings, levels } }, env),
        ),
      );
    }
  }
  return rows;
}

function summarise({ name, rounds }) {
  const rates = rounds.map(({ best }) => best.perSecond);
  return {
    name,
    ...rounds.find(({ best }) => best.perSecond === median(rates)).best,
    range: `${figure(Math.min(...rates))} to ${figure(Math.max(...rates))}`,
    aloneMs: median(rounds.map(({ oneAtATime }) => oneAtATime.medianMs)),
    stored: rounds.reduce((sum, { instances }) => sum + instances, 0),
  };
}

function describeCpu({ name, cpuMsByRole, instances, stored }) {
  const shares = Object.entries(cpuMsByRole).map(([role, ms]) => `${role} ${figure(ms / instances)}`);
  return `- ${name}: ${count(stored)} instances were found completed. CPU ms each: ${shares.join(', ')}.`;
}

function goalsOf([sdk, plain, floor, direct, queue]) {
  const dbos = Math.max(direct.perSecond, queue.perSecond);
  const atLeast = (least, ratio, goal) => ({ goal, found: `${hundredths(ratio)} times`, isMet: ratio >= least });
  return [
    atLeast(10, sdk.perSecond / dbos, "10 times DBOS's best"),
    atLeast(0.5, sdk.perSecond / floor.perSecond, 'half of the floor'),
    atLeast(4, plain.perSecond / dbos, "over plain HTTP, 4 times DBOS's best"),
    {
      goal: 'alone, no slower than DBOS direct',
      found: `${hundredths(sdk.aloneMs / direct.aloneMs)} times its time`,
      isMet: sdk.aloneMs <= direct.aloneMs,
    },
  ];
}

export async function threeJobs(context) {
  const temporal = findTemporal();
  await installPeers();
  if (temporal) await installPeers('temporal');
  const engines = temporal ? [...ENGINES, TEMPORAL] : ENGINES;
  const rows = (await measureRounds(engines, context, { TEMPORAL_BIN: temporal })).map(summarise);
  const results = table([
    ['', 'instances/s', 'rounds', 'in flight', 'SDK ÷ this', 'CPU ms each', 'median ms', 'alone, ms', 'other cores'],
    ...rows.map((row) => [
      row.name,
      figure(row.perSecond),
      row.range,
      count(row.concurrency),
      hundredths(rows[0].perSecond / row.perSecond),
      figure(row.cpuMs / row.instances),
      figure(row.medianMs),
      figure(row.aloneMs),
      hundredths(row.otherCores),
    ]),
  ]);
  const notes = [...rows.map(describeCpu), ...(temporal ? [] : [NO_TEMPORAL])];
  return { text: `${results}\n\n${notes.join('\n')}`, goals: goalsOf(rows) };
}
