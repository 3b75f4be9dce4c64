// What does a finished three-jobs instance take on disk?
import { query } from '../support/postgres.mjs';
import { count, table } from '../support/report.mjs';
import { withWarmServer } from './capacity.mjs';

const GOAL_BYTES = 4000;
const SMALL_BYTES = 20;

const SIZES = `
  SELECT relname AS name, pg_table_size(relid)::float8 / $1 AS rows, pg_indexes_size(relid)::float8 / $1 AS indexes
  FROM pg_stat_user_tables ORDER BY pg_total_relation_size(relid) DESC`;

const LOGGED = `SELECT (pg_current_wal_lsn() - '0/0')::float8 AS logged`;

const bytes = (value) => count(Math.round(value));

async function weigh(database, loggedBefore) {
  const [{ logged }] = await query(database.url, LOGGED);
  const tables = await query(database.url, SIZES, [database.completed]);
  const sum = (name, some) => [
    name,
    ...['rows', 'indexes'].map((part) => some.reduce((total, one) => total + one[part], 0)),
  ];
  const large = tables.filter(({ rows, indexes }) => rows + indexes >= SMALL_BYTES);
  const rows = [...large.map((one) => sum(`\`${one.name}\``, [one])), sum('all others', tables.slice(large.length))];
  const total = rows.reduce((all, [, own, indexes]) => all + own + indexes, 0);
  const sizes = table([
    [`bytes for each of ${count(database.completed)}`, 'rows', 'indexes'],
    ...rows.map(([name, ...parts]) => [name, ...parts.map(bytes)]),
  ]);
  return {
    text: `${sizes}\n\n- Each wrote ${bytes((logged - loggedBefore) / database.completed)} bytes of write-ahead log.`,
    goals: [{ goal: `under ${count(GOAL_BYTES)} bytes`, found: `${bytes(total)} bytes`, isMet: total < GOAL_BYTES }],
  };
}

/** Nothing is vacuumed by hand, so dead rows and free space count. So do the tables that hold no instances. */
export function storage({ postgres, settings }) {
  const longer = { ...settings, seconds: settings.seconds * 6 };
  return postgres.withDatabase(async (database) => {
    const [{ logged }] = await query(database.url, LOGGED);
    return withWarmServer(database, longer, () => weigh(database, logged));
  });
}
