// How long do the overview, a filtered page and an instance take, with a million instances?
import { startMeter } from '../support/cpu.mjs';
import { median } from '../support/load.mjs';
import { signIn } from '../support/people.mjs';
import { query } from '../support/postgres.mjs';
import { count, figure, hundredths, progress, table } from '../support/report.mjs';
import { withServer } from '../support/server.mjs';
import { multiply } from './multiply.mjs';
import { searchesFor } from './searches.mjs';
import { runAll, startAll, until, workloadOf } from './workload.mjs';

const GOAL_MS = 500;
const PAGE = 100;
const CALLS = 5;
const COUNTS = 3;

async function build(server, database, { times, spread, old, rare }) {
  const isMerged = async () => (await query(database.url, 'SELECT FROM tally_delta LIMIT 1')).length === 0;
  await server.admin.deploy([new URL('../diagrams/million.bpmn', import.meta.url)]);
  await runAll(server, [...old, ...spread]);
  await until('the tallies are merged', isMerged);
  progress(`${count(old.length + spread.length)} instances have run`);
  const readMeter = startMeter({ postgres: database.pid });
  await multiply(database, times, old[0].workflowType);
  await startAll(server, rare);
  await until("the copies' tallies are merged", isMerged);
  // Autovacuum would have done this as the rows came, over the hours that they are spread over.
  await query(database.url, 'VACUUM ANALYZE');
  await query(database.url, 'CHECKPOINT');
  const { elapsedMs, cpuMs } = readMeter();
  progress(`copying and vacuuming took ${figure(elapsedMs / 1000)} s, and ${figure(cpuMs / 1000)} s of CPU`);
}

/** Every call counts, also the first. */
async function time(name, ask, isRight, calls = CALLS) {
  const times = [];
  for (let call = 0; call < calls; call++) {
    const startedAt = performance.now();
    const answer = await ask();
    times.push(performance.now() - startedAt);
    if (!isRight(answer)) throw new Error(`The answer to "${name}" is wrong.`);
  }
  return { name, medianMs: median(times), slowestMs: Math.max(...times) };
}

function isRightPage({ items }, matches, total) {
  const started = items.map(({ startTime }) => startTime);
  return (
    new Set(items.map(({ executionId }) => executionId)).size === Math.min(PAGE, total) &&
    items.every((item) => matches({ ...item, at: item.activeElements[0]?.id })) &&
    started.every((startTime, index) => startTime <= (started[index - 1] ?? startTime))
  );
}

async function measure(call, workload) {
  const originals = [...workload.spread, ...workload.old, ...workload.rare];
  const totalOf = (matches) => originals.filter(matches).reduce((sum, { times }) => sum + times, 0);
  const [size, running] = [totalOf(() => true), totalOf(({ status }) => status === 'running')];

  const isWhole = ({ figures }) => figures.started.count === size && figures.running.count === running;
  const overview = [];
  for (const period of ['24h', '90d']) {
    overview.push(await time(`the overview of ${period}`, () => call('GET', `/overview?period=${period}`), isWhole));
  }

  const pages = [];
  for (const [filter, matches, total = totalOf(matches)] of searchesFor(workload)) {
    const name = filter ? `\`${String(filter)}\`` : 'no filter';
    const ask = () => call('POST', '/workflows:search', { filter, limit: PAGE });
    const page = await time(name, ask, (answer) => isRightPage(answer, matches, total));
    const counting = () => call('POST', '/workflows:count', { filter });
    const counted = await time(`the count of ${name}`, counting, (answer) => answer.count === total, COUNTS);
    pages.push({ ...page, total, countMs: counted.medianMs });
  }

  const instances = [];
  for (const { workflowId, status } of workload.spread.slice(1, 3)) {
    const { executionId } = await call('GET', `/workflows/${workflowId}`);
    const ask = () => Promise.all(['', '/timeline'].map((part) => call('GET', `/instances/${executionId}${part}`)));
    const isRight = ([instance, timeline]) => instance.status === status && timeline.items.length > 0;
    instances.push(await time(`a ${status} instance, with its timeline`, ask, isRight));
  }
  return {
    size,
    running,
    groups: { 'the overview': overview, 'every filtered page': pages, 'an instance': instances },
  };
}

function goalOf(size, what, rows) {
  const worst = rows.reduce((one, other) => (other.slowestMs > one.slowestMs ? other : one));
  return {
    goal: `with ${count(size)} instances, ${what} in under ${GOAL_MS} ms`,
    found: `the slowest call took ${figure(worst.slowestMs)} ms (${worst.name})`,
    isMet: worst.slowestMs < GOAL_MS,
  };
}

export function million({ postgres, settings }) {
  const workload = workloadOf(settings.instances);
  return postgres.withDatabase((database) =>
    withServer(database, async (server) => {
      await build(server, database, workload);
      const call = await signIn(server, 'operator', { roles: ['operator'], groups: [] });
      const readMeter = startMeter({ server: server.pid, postgres: database.pid });
      const { size, running, groups } = await measure(call, workload);
      const { otherCores } = readMeter();
      const [{ stored }] = await query(
        database.url,
        'SELECT pg_size_pretty(pg_database_size(current_database())) AS stored',
      );
      const rows = Object.values(groups)
        .flat()
        .map(({ name, total, medianMs, slowestMs, countMs }) => [
          name,
          total === undefined ? '' : count(total),
          figure(medianMs),
          figure(slowestMs),
          countMs === undefined ? '' : figure(countMs),
        ]);
      const head = ['call', 'matches', 'median ms', `slowest of ${CALLS}, ms`, 'counting them, median ms'];
      const facts = `- ${count(running)} are running. The database takes ${stored}. Other cores: ${hundredths(otherCores)}.`;
      return {
        text: `${table([head, ...rows])}\n\n${facts}`,
        goals: Object.entries(groups).map(([what, some]) => goalOf(size, what, some)),
      };
    }),
  );
}
