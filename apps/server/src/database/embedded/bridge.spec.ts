import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { DataSource } from 'typeorm';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { POSTGRES_VERSION } from './data-folder.ts';
import { type EmbeddedDatabase, openEmbedded } from './index.ts';

let folder: string;
let embedded: EmbeddedDatabase;
let pool: pg.Pool;
const clients: pg.Client[] = [];

async function connect(config: pg.ClientConfig = {}) {
  const client = new pg.Client({ ...embedded.poolConfig, ...config });
  clients.push(client);
  await client.connect();
  return client;
}

async function value(client: pg.Client | pg.Pool, query: string | pg.QueryConfig, values?: unknown[]) {
  const { rows } = await client.query(query, values);
  return Object.values(rows[0])[0];
}

function heardBy(client: pg.Client) {
  const heard: string[] = [];
  client.on('notification', ({ channel, payload }) => heard.push(`${channel}:${payload}`));
  return heard;
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'millrace-bridge-'));
  embedded = await openEmbedded(folder);
  pool = new pg.Pool({ ...embedded.poolConfig, max: 10 });
});

afterEach(() => Promise.all(clients.splice(0).map((client) => client.end())));

afterAll(async () => {
  await pool.end();
  await embedded.close();
  await rm(folder, { recursive: true });
});

describe('queries', () => {
  it('runs the version that data folders are checked against', async () => {
    expect(await value(pool, "SELECT (current_setting('server_version_num')::int / 10000)::text")).toBe(
      POSTGRES_VERSION,
    );
  });

  it('carries binary parameters and values of many megabytes', async () => {
    const bytes = randomBytes(12 * 1024 * 1024);
    await pool.query('CREATE TABLE blobs (body bytea)');
    await pool.query({ name: 'store', text: 'INSERT INTO blobs VALUES ($1)', values: [bytes] });
    expect(bytes.equals((await value(pool, 'SELECT body FROM blobs')) as Buffer)).toBe(true);
    expect(await value(pool, 'SELECT $1::bytea[]', [[Buffer.of(0, 255), null]])).toEqual([Buffer.of(0, 255), null]);
  });

  it('reports errors in full, however many, and goes on', async () => {
    const client = await connect();
    await client.query('CREATE TABLE once (id int PRIMARY KEY); INSERT INTO once VALUES (1)');
    for (let round = 0; round < 1000; round++) {
      await expect(client.query('INSERT INTO once VALUES ($1)', [1])).rejects.toMatchObject({
        code: '23505',
        constraint: 'once_pkey',
      });
      await expect(client.query('SELEC')).rejects.toMatchObject({ code: '42601' });
      expect(await value(client, 'SELECT $1::int', [round])).toBe(round);
    }
  });

  it('reports an error that comes only at the commit', async () => {
    const client = await connect();
    await client.query('CREATE TABLE deferred (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)');
    await expect(client.query('INSERT INTO deferred VALUES ($1), ($1)', [1])).rejects.toMatchObject({ code: '23505' });
    expect(await value(client, 'SELECT count(*)::int FROM deferred')).toBe(0);
  });

  it('survives statements that PGlite cannot finish', async () => {
    const client = await connect();
    await client.query('CREATE TABLE copied (id int)');
    await expect(client.query('COPY copied FROM STDIN')).rejects.toThrow('use INSERT');
    await expect(client.query(`SELECT ${'1 + '.repeat(100_000)} 1`)).rejects.toMatchObject({ code: '54001' });
    expect(await value(pool, 'SELECT 1')).toBe(1);
  });

  it('serves TypeORM', async () => {
    const source = await new DataSource({ type: 'postgres', extra: embedded.poolConfig }).initialize();
    await source.query('CREATE TABLE typed (id int)');
    await Promise.all(
      [1, 2, 3].map((id) => source.transaction((tx) => tx.query('INSERT INTO typed VALUES ($1)', [id]))),
    );
    expect(await source.query('SELECT sum(id)::int FROM typed')).toEqual([{ sum: 6 }]);
    await source.destroy();
  });
});

describe('transactions', () => {
  it('keeps concurrent transactions apart', async () => {
    await pool.query('CREATE TABLE counter AS SELECT 0 AS n');
    await Promise.all(
      Array.from({ length: 60 }, async (_, index) => {
        const client = await pool.connect();
        await client.query('BEGIN');
        const { rows } = await client.query('SELECT n FROM counter FOR UPDATE');
        await client.query('UPDATE counter SET n = $1', [rows[0].n + 1]);
        await client.query(index % 3 ? 'COMMIT' : 'ROLLBACK');
        client.release();
      }),
    );
    expect(await value(pool, 'SELECT n FROM counter')).toBe(40);
  });

  it('gives turns in the order of asking, even against a busy connection', async () => {
    const [busy, second, third] = [await connect(), await connect(), await connect()];
    await busy.query('CREATE SEQUENCE turn');
    await busy.query('BEGIN');
    const next = "SELECT nextval('turn')::int";
    const turns = [value(second, next), value(third, next), busy.query('COMMIT').then(() => value(busy, next))];
    expect(await Promise.all(turns)).toEqual([1, 2, 3]);
  });

  it.each(['open', 'failed'])('rolls back the %s transaction of a connection that dies', async (state) => {
    const client = await connect();
    client.on('error', () => {});
    await client.query(`BEGIN; CREATE TABLE abandoned (id int)`);
    if (state === 'failed') await expect(client.query('SELECT 1 / 0')).rejects.toThrow('division by zero');
    client.connection.stream.destroy();
    expect(await value(pool, "SELECT to_regclass('abandoned')")).toBeNull();
  });

  it('ends only the connection that stays idle in a transaction for too long', async () => {
    const client = await connect({ idle_in_transaction_session_timeout: 20 });
    client.on('error', () => {});
    const ended = once(client, 'error');
    await client.query('BEGIN; CREATE TABLE forgotten (id int)');
    expect(await value(pool, "SELECT to_regclass('forgotten')")).toBeNull();
    expect(await ended).toMatchObject([{ code: '25P03' }]);
  });
});

describe('prepared statements', () => {
  it('lets connections use one name for different statements', async () => {
    const [first, second] = [await connect(), await connect()];
    const name = 'n'.repeat(63);
    for (const round of [1, 2]) {
      expect(await value(first, { name, text: 'SELECT $1::int + 10', values: [round] })).toBe(round + 10);
      expect(await value(second, { name, text: 'SELECT $1::int + 20', values: [round] })).toBe(round + 20);
    }
  });

  it('frees them with their connection', async () => {
    const count = "SELECT count(*)::int FROM pg_prepared_statements WHERE statement = 'SELECT 77'";
    const client = await connect();
    await client.query({ name: 'brief', text: 'SELECT 77' });
    expect(await value(pool, count)).toBe(1);
    await client.end();
    expect(await value(pool, count)).toBe(0);
  });

  it('keeps them when another connection discards its own', async () => {
    const [keeper, discarder] = [await connect(), await connect()];
    await keeper.query({ name: 'kept', text: 'SELECT 5' });
    await discarder.query('DISCARD ALL');
    expect(await value(keeper, { name: 'kept', text: 'SELECT 5' })).toBe(5);
  });
});

describe('settings', () => {
  it('keeps startup options to their connection, and resets to them', async () => {
    const client = await connect({ options: '-c search_path=queue,\\ public --work-mem=9MB', application_name: "o'q" });
    const settings = "SELECT current_setting('search_path') || current_setting('work_mem')";
    expect(await value(pool, settings)).toBe('"$user", public4MB');
    expect(await value(client, settings)).toBe('queue, public9MB');
    await client.query('SET search_path = other');
    await client.query('RESET search_path');
    expect(await value(client, settings)).toBe('queue, public9MB');
    expect(await value(client, 'SHOW application_name')).toBe("o'q");
  });

  it.each([
    ["SET lock_timeout = '7s'", 'lock_timeout', '7s'],
    ["/* why */ set session TIME ZONE 'Asia/Tokyo'", 'TimeZone', 'Asia/Tokyo'],
    ["SELECT set_config('app.tenant', 'acme', false)", 'app.tenant', 'acme'],
    ["DO $$ BEGIN SET work_mem = '5MB'; END $$", 'work_mem', '5MB'],
    ['SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY', 'transaction_read_only', 'on'],
    ['SET ROLE pg_monitor', 'role', 'pg_monitor'],
  ])('keeps "%s" to its connection', async (statement, name, expected) => {
    const client = await connect();
    await client.query(statement);
    expect(await value(pool, 'SELECT current_setting($1, true)', [name])).not.toBe(expected);
    expect(await value(client, 'SELECT current_setting($1)', [name])).toBe(expected);
  });

  it('forgets a setting that was local or rolled back', async () => {
    const client = await connect();
    await client.query("BEGIN; SET work_mem = '6MB'; ROLLBACK; BEGIN; SET LOCAL work_mem = '7MB'; COMMIT");
    await pool.query('SELECT 1');
    expect(await value(client, 'SHOW work_mem')).toBe('4MB');
  });

  it('refuses a connection with a bad option', async () => {
    await expect(connect({ options: '-c nonsense=1' })).rejects.toMatchObject({ code: '42704' });
  });
});

describe('notifications', () => {
  it('reach those who listen, once committed', async () => {
    const [first, second, sender] = [await connect(), await connect(), await connect()];
    const heard = [first, second, sender].map(heardBy);
    await first.query('LISTEN Jobs; LISTEN "Odd ""one"""');
    await second.query('listen jobs');
    await sender.query('BEGIN; LISTEN jobs; NOTIFY jobs, $$undone$$; ROLLBACK');
    await sender.query('SELECT pg_notify($1, $2), pg_notify($3, $2)', ['jobs', 'é', 'Odd "one"']);
    await Promise.all([first, second].map((client) => client.query('SELECT 1')));
    expect(heard).toEqual([['jobs:é', 'Odd "one":é'], ['jobs:é'], []]);
  });

  it('go on for one listener when others leave', async () => {
    const [stays, unlistens, ends] = [await connect(), await connect(), await connect()];
    const heard = [stays, unlistens].map(heardBy);
    for (const client of [stays, unlistens, ends]) await client.query('LISTEN timers');
    await unlistens.query('UNLISTEN *');
    await ends.end();
    await stays.query("NOTIFY timers, 'due'");
    await unlistens.query('SELECT 1');
    expect(heard).toEqual([['timers:due'], []]);
  });
});
