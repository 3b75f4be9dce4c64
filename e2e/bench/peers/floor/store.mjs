// The floor's tables, and its one write: a batch of commands as one statement.
import pg from 'pg';

export const SCHEMA = `
  CREATE TABLE instance (id bigint PRIMARY KEY, version int NOT NULL, done bool NOT NULL, state json NOT NULL) WITH (fillfactor = 70);
  CREATE TABLE history (instance_id bigint, seq int, at timestamptz NOT NULL DEFAULT now(), body json NOT NULL, PRIMARY KEY (instance_id, seq));
  CREATE TABLE job (instance_id bigint, key int, type text NOT NULL, lease_until timestamptz, PRIMARY KEY (instance_id, key)) WITH (fillfactor = 70);
  CREATE INDEX ON job (type, instance_id) WHERE lease_until IS NULL`;

const JSON_OID = 114;

// Prepared plans outlive the empty tables that they were made on, so they are held to index look-ups.
const SETTINGS = [
  'plan_cache_mode=force_generic_plan',
  ...['seqscan', 'bitmapscan', 'hashjoin', 'mergejoin'].map((way) => `enable_${way}=off`),
];

/** What a batch may hold: the types of its rows' columns, and the SQL that takes them. */
const PARTS = {
  created: [['bigint', 'json'], (rows) => `INSERT INTO instance SELECT id, 1, false, state FROM ${rows} u(id, state)`],
  advanced: [
    ['bigint', 'int', 'bool', 'json'],
    (rows) => `UPDATE instance i SET version = u.expected + 1, done = u.done, state = u.state
      FROM ${rows} u(id, expected, done, state) WHERE i.id = u.id AND i.version = u.expected RETURNING 1`,
  ],
  history: [
    ['bigint', 'int', 'json'],
    (rows) => `INSERT INTO history (instance_id, seq, body) SELECT * FROM ${rows} u`,
  ],
  finished: [
    ['bigint', 'int'],
    (rows) => `DELETE FROM job j USING ${rows} u(id, key) WHERE j.instance_id = u.id AND j.key = u.key`,
  ],
  jobs: [['bigint', 'int'], (rows) => `INSERT INTO job SELECT id, key, 'work' FROM ${rows} u(id, key)`],
};

const CLAIM = `
  WITH picked AS MATERIALIZED (
    SELECT instance_id, key FROM job WHERE type = 'work' AND lease_until IS NULL ORDER BY instance_id LIMIT $1 FOR UPDATE SKIP LOCKED)
  UPDATE job j SET lease_until = now() + interval '1 minute' FROM picked p WHERE j.instance_id = p.instance_id AND j.key = p.key
  RETURNING j.instance_id, j.key, (SELECT state FROM instance i WHERE i.id = j.instance_id)`;

/** PostgreSQL's binary array format, so that nothing is quoted or escaped. */
function jsonArray(texts) {
  const buffer = Buffer.allocUnsafe(texts.reduce((size, text) => size + 4 + Buffer.byteLength(text), 20));
  let at = 0;
  for (const word of [1, 0, JSON_OID, texts.length, 1]) at = buffer.writeInt32BE(word, at);
  for (const text of texts) {
    const length = buffer.write(text, at + 4);
    at = buffer.writeInt32BE(length, at) + length;
  }
  return buffer;
}

function render(name, rows, values) {
  const [types, sql] = PARTS[name];
  const arrays = types.map((type, index) => {
    const column = rows.map((row) => row[index]);
    return `$${values.push(type === 'json' ? jsonArray(column) : column)}::${type}[]`;
  });
  return `w_${name} AS (${sql(`unnest(${arrays.join(', ')})`)})`;
}

export function openStore(url) {
  const options = SETTINGS.map((setting) => `-c ${setting}`).join(' ');
  const pool = new pg.Pool({ connectionString: url, max: 4, idleTimeoutMillis: 0, options });
  const names = new Map();
  const prepared = async (text, values) => {
    if (!names.has(text)) names.set(text, `s${names.size}`);
    return (await pool.query({ name: names.get(text), text, values })).rows;
  };

  return {
    /** One durable transaction. A stale version fails all of it. */
    async write(batch) {
      const values = [];
      const parts = Object.entries(batch).flatMap(([name, rows]) =>
        rows.length > 0 ? [render(name, rows, values)] : [],
      );
      const { length } = batch.advanced;
      const guard = length > 0 ? `1 / (count(*) = $${values.push(length)})::int FROM w_advanced` : '';
      await prepared(`WITH ${parts.join(', ')} SELECT ${guard}`, values);
    },

    async read(ids) {
      const rows = await prepared('SELECT id, version, state FROM instance WHERE id = ANY($1::bigint[])', [ids]);
      return new Map(rows.map(({ id, version, state }) => [Number(id), { version, variables: state.variables }]));
    },

    async claim(max) {
      const rows = await prepared(CLAIM, [max]);
      return rows.map((row) => ({ id: Number(row.instance_id), key: row.key, variables: row.state.variables }));
    },
  };
}
