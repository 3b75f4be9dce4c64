// Copies instances in SQL, which is a hundred times quicker than running them.
import { progress } from '../support/report.mjs';
import { query } from '../support/postgres.mjs';

/** Each has the key of an instance, or of something in one, in this column. */
const TABLES = [
  { instance: 'key', job: 'key', incident: 'key', timer: 'key', subscription: 'key', history: 'instance_key' },
  { search_attribute: 'key' },
];

/** More than the originals' keys, and a whole number of sequences. */
const KEY_STEP = 2n ** 23n * 2n ** 20n;

/** All copies lie within the overview's day. */
const SPREAD_MINUTES = 18 * 60;
const OLD_MINUTES = 60;

/** One row for each copy, oldest first: what it adds to the keys of each definition, and how far back it goes. */
const COPIES = `
  SELECT n AS copy, n * ${KEY_STEP} + CASE WHEN is_old THEN 0 ELSE $1 * ${KEY_STEP} END AS key_step, is_old,
    CASE WHEN is_old THEN ${SPREAD_MINUTES} + ${OLD_MINUTES} * ($1 - n) / $1 + 2 ELSE ${SPREAD_MINUTES} * ($1 - n) / $1 END AS back
  FROM unnest(ARRAY[true, false]) is_old, generate_series(1, $1::integer - 1) n ORDER BY key_step`;

function copyOf({ name, type }, key) {
  if (name === key) return `${name} + key_step`;
  if (name === 'workflow_id') return `workflow_id || '.' || copy`;
  if (name === 'text') return `CASE name WHEN 'customerId' THEN text || '.' || copy ELSE text END`;
  // No timer of a copy may fall due.
  return type === 'timestamptz' && name !== 'due_at' ? `${name} - back * interval '1 minute'` : name;
}

async function multiplyTable(url, table, key, times, oldKeys) {
  const columns = await query(
    url,
    `SELECT column_name AS name, udt_name AS type FROM information_schema.columns
     WHERE table_schema = current_schema() AND table_name = $1 ORDER BY ordinal_position`,
    [table],
  );
  await query(
    url,
    `WITH originals AS MATERIALIZED (SELECT *, ${key} & ~131071 = ANY($2::bigint[]) AS of_old FROM ${table} ORDER BY ${key})
     INSERT INTO ${table} SELECT ${columns.map((column) => copyOf(column, key)).join(', ')}
     FROM (${COPIES}) copies, LATERAL (SELECT * FROM originals WHERE of_old = is_old OFFSET 0) original`,
    [times, oldKeys],
  );
  progress(`${table} is multiplied`);
}

/** A delta for each copy, as its commits would have left. The server merges them. */
const TALLIES = `
  INSERT INTO tally_delta (namespace_id, partition, definition_keys, measures, subjects, minutes, counts, totals, longests)
  SELECT namespace_id, 0, array_agg(definition_key), array_agg(measure), array_agg(subject),
    array_agg(CASE measure WHEN 'due' THEN minute ELSE $3::bigint END - back),
    array_agg(count), array_agg(total), array_agg(longest)
  FROM (${COPIES}) copies, tally JOIN definition ON key = definition_key
  WHERE grain = 0 AND (id = $2) = is_old GROUP BY namespace_id, key_step`;

/** Makes every instance `times` as many. Those of the process `oldProcess` become older than all the others. */
export async function multiply({ url }, times, oldProcess) {
  const old = await query(url, 'SELECT key FROM instance WHERE workflow_type = $1', [oldProcess]);
  const oldKeys = old.map(({ key }) => key);
  const minute = Math.floor(Date.now() / 60_000);
  await Promise.all(
    TABLES.map(async (tables) => {
      for (const [table, key] of Object.entries(tables)) await multiplyTable(url, table, key, times, oldKeys);
    }),
  );
  await query(url, TALLIES, [times, oldProcess, minute]);
}
