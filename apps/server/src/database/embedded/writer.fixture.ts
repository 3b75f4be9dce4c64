// A process for the specs to kill. It writes rows for ever, and prints each one's id once it is acknowledged.
import { writeSync } from 'node:fs';
import pg from 'pg';
import { openEmbedded } from './index.ts';

const [dataDir = ''] = process.argv.slice(2);
const embedded = await openEmbedded(dataDir);
const pool = new pg.Pool(embedded.poolConfig);
await pool.query('CREATE TABLE IF NOT EXISTS written (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, body text)');
for (;;) {
  const { rows } = await pool.query("INSERT INTO written (body) VALUES (repeat('x', 1000)) RETURNING id");
  writeSync(1, `acknowledged ${rows[0].id}\n`);
  if (rows[0].id % 40 === 0) await pool.query('CHECKPOINT');
}
