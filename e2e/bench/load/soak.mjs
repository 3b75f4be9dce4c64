// Does anything drift at half load, as the tables grow and vacuum runs?
import { startMeter } from '../support/cpu.mjs';
import { median, openLoop, percentile } from '../support/load.mjs';
import { memoryOf } from '../support/memory.mjs';
import { query } from '../support/postgres.mjs';
import { count, figure, hundredths, progress, table } from '../support/report.mjs';
import { withNewWarmServer } from './capacity.mjs';

const SPELLS = 10;
/** The last three spells are held against the first three. */
const COMPARED = 3;
const COLUMNS = [
  { name: 'instances/s', field: 'perSecond', least: 0.97 },
  { name: 'median ms', field: 'medianMs', most: 1.25 },
  { name: '99th percentile ms', field: 'p99Ms', most: 1.5 },
  { name: 'server MB', field: 'nowMb', most: 1.15 },
];

const GROWTH = `SELECT pg_size_pretty(pg_database_size(current_database())) AS size,
  (SELECT sum(autovacuum_count)::int FROM pg_stat_user_tables) AS vacuums`;

async function runSpells({ run, pid, pids, capacity }, spellMs) {
  const spells = [];
  let [times, readMeter] = [[], startMeter(pids)];
  const timer = setInterval(() => {
    const { elapsedMs, otherCores } = readMeter();
    const spell = {
      perSecond: (times.length / elapsedMs) * 1000,
      medianMs: median(times),
      p99Ms: percentile(times, 0.99),
    };
    spells.push({ ...spell, ...memoryOf(pid), otherCores });
    progress(`spell ${spells.length} of ${SPELLS}: median ${figure(spell.medianMs)} ms`);
    [times, readMeter] = [[], startMeter(pids)];
  }, spellMs);
  await openLoop(
    run,
    capacity.perSecond / 2,
    () => spells.length >= SPELLS,
    ({ ms }) => times.push(ms),
  ).finally(() => clearInterval(timer));
  return spells.slice(0, SPELLS);
}

function driftOf(spells, { name, field, least = 0, most = Infinity }) {
  const middle = (some) => median(some.map((spell) => spell[field]));
  const ratio = middle(spells.slice(-COMPARED)) / middle(spells.slice(0, COMPARED));
  const bound = least > 0 ? `at least ${least}` : `at most ${most}`;
  return {
    goal: `${name}: at the end ${bound} times that at the start`,
    found: `${hundredths(ratio)} times`,
    isMet: ratio >= least && ratio <= most,
  };
}

export function soak(context) {
  const spellMinutes = context.settings.minutes / SPELLS;
  return withNewWarmServer(context, async (server, database) => {
    const spells = await runSpells(server, spellMinutes * 60_000);
    const [{ size, vacuums }] = await query(database.url, GROWTH);
    const rows = spells.map((spell, index) => [
      figure((index + 1) * spellMinutes),
      ...COLUMNS.map(({ field }) => figure(spell[field])),
      hundredths(spell.otherCores),
    ]);
    const facts = `- The database grew to ${size}, with ${count(database.completed)} instances. Autovacuum ran ${count(vacuums)} times.`;
    return {
      text: `${table([['until minute', ...COLUMNS.map(({ name }) => name), 'other cores'], ...rows])}\n\n${facts}`,
      goals: COLUMNS.map((column) => driftOf(spells, column)),
    };
  });
}
