import { afterAll, beforeAll, expect, it } from 'vitest';
import { createDatabase, type TestDatabase } from '../../../../e2e/support/postgres.ts';
import type { Database } from './database.ts';
import { openDatabase } from './open.ts';
import { statement } from './sql.ts';

const INSERT = statement('INSERT INTO note VALUES ($1)');
const ALL = statement('SELECT text FROM note');

let created: TestDatabase;
let database: Database;

beforeAll(async () => {
  created = await createDatabase();
  database = await openDatabase({ dataDir: '', databaseUrl: created.url }, { migrate: true, connections: 1 });
  await database.alone(statement('CREATE TABLE note (text text PRIMARY KEY)'));
});

afterAll(async () => {
  await database.close();
  await created.drop();
});

it.each([
  ['PostgreSQL refuses', 'first', 'duplicate key'],
  ['cannot be sent', { size: 1n }, 'BigInt'],
])('a pipeline commits nothing, and says why, if one of its writes %s', async (_, value, cause) => {
  const committed = database.pipeline(async (sql) => {
    await sql.run(ALL);
    for (const text of ['first', value, 'last']) await sql.write(INSERT, text);
  });
  await expect(committed).rejects.toThrow(cause);
  expect(await database.alone(ALL)).toEqual([]);
});

it('has PostgreSQL end the transaction of a node that freezes, be it idle or in the middle of an answer', async () => {
  const limits = statement(`
    SELECT setting FROM pg_settings WHERE name IN ('idle_in_transaction_session_timeout', 'tcp_user_timeout')`);
  expect(await database.pipeline((sql) => sql.run(limits))).toEqual([{ setting: '10000' }, { setting: '10000' }]);
});
