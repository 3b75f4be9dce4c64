import { once } from 'node:events';
import { chmod, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { DataFolderError, type EmbeddedDatabase, openEmbedded } from './index.ts';

const PATIENCE = { timeout: 30_000 };

let scratch: string;
let dataDir: string;
let opened: { embedded: EmbeddedDatabase; pool: pg.Pool } | undefined;

async function open() {
  const embedded = await openEmbedded(dataDir);
  const pool = new pg.Pool({ ...embedded.poolConfig, idleTimeoutMillis: 0 }).on('error', () => {});
  const value = async (sql: string) => Object.values((await pool.query(sql)).rows[0])[0];
  opened = { embedded, pool };
  return { embedded, pool, value };
}

/** Runs `check` while a file of the cluster holds something else. */
async function withFileChanged(name: string, content: string, check: () => Promise<void>) {
  const file = join(dataDir, 'postgres', name);
  const original = await readFile(file);
  await writeFile(file, content);
  await check().finally(() => writeFile(file, original));
}

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'millrace-embedded-'));
  dataDir = join(scratch, 'new', 'data é');
  await (await openEmbedded(dataDir)).close();
});

afterEach(async () => {
  vi.useRealTimers();
  await opened?.pool.end();
  await opened?.embedded.close();
  opened = undefined;
});

afterAll(() => rm(scratch, { recursive: true }));

describe('the folder', () => {
  it('is made private, and may hold other files too', async () => {
    await chmod(dataDir, 0o755);
    await writeFile(join(dataDir, 'demo.json'), '{}');
    await open();
    expect((await stat(dataDir)).mode & 0o777).toBe(0o700);
  });

  it('is refused, and left as it was, if it holds something else', async () => {
    const documents = join(scratch, 'documents');
    await mkdir(documents);
    await chmod(documents, 0o755);
    await writeFile(join(documents, 'thesis.txt'), '');

    await expect(openEmbedded(documents)).rejects.toThrow(`${documents} is not a Millrace data folder`);
    await expect(openEmbedded(join(documents, 'thesis.txt'))).rejects.toBeInstanceOf(DataFolderError);

    expect(await readdir(documents)).toEqual(['thesis.txt']);
    expect((await stat(documents)).mode & 0o777).toBe(0o755);
  });

  it('is refused if another version of PostgreSQL made it', async () => {
    await withFileChanged('PG_VERSION', '16\n', () =>
      expect(openEmbedded(dataDir)).rejects.toThrow('made by PostgreSQL 16'),
    );
  });

  it("is refused in PostgreSQL's own words if it is damaged", async () => {
    await withFileChanged('global/pg_control', 'x'.repeat(8192), () =>
      expect(openEmbedded(dataDir)).rejects.toThrow(/cannot be opened: .*incompatible with server/s),
    );
  });
});

describe('stopping', () => {
  it.each([
    ['is ended from outside', 'SELECT count(*) FROM generate_series(1, 1e6), generate_series(1, 1e6) AS b', true],
    ['crashes', "SELECT repeat('[', 5000000)::jsonb", false],
  ])('fails running, waiting and later queries when the thread %s', async (_, first, terminate) => {
    const started = once(process, 'worker');
    const { pool, value } = await open();
    const [thread] = await started;
    await value('SELECT 0');
    const queries = [pool.query(first), pool.query('SELECT 1'), pool.query('SELECT 2')];
    if (terminate) setImmediate(() => thread.terminate());

    const stopped = { status: 'rejected', reason: { name: 'EmbeddedStoppedError' } };
    expect(await Promise.allSettled(queries)).toMatchObject([stopped, stopped, stopped]);
    await expect(pool.query('SELECT 3')).rejects.toThrow('The embedded database has stopped');
  });

  it('closes with a transaction open, which is lost', async () => {
    const first = await open();
    const client = (await first.pool.connect()).on('error', () => {});
    await client.query('BEGIN; CREATE TABLE unfinished (id int)');
    await first.embedded.close();
    await expect(client.query('COMMIT')).rejects.toThrow('not queryable');
    client.release();

    expect(await (await open()).value("SELECT to_regclass('unfinished')")).toBeNull();
  });
});

describe('upkeep', () => {
  const CHECKPOINT = 'SELECT checkpoint_lsn FROM pg_control_checkpoint()';

  it('vacuums, analyses and checkpoints soon after a write, and then rests', async () => {
    const { pool, value } = await open();
    const checkpoint = await value(CHECKPOINT);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    await pool.query('CREATE TABLE "odd queue" AS SELECT generate_series(1, 20000) AS id');
    await pool.query('DELETE FROM "odd queue" WHERE id > 100');

    vi.runOnlyPendingTimers();
    while ((await value(CHECKPOINT)) === checkpoint);

    expect(await value(`SELECT pg_relation_size('"odd queue"')::int`)).toBe(8192);
    expect(await value("SELECT count(*)::int FROM pg_stats WHERE tablename = 'odd queue'")).toBe(1);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('keeps the log and a busy queue bounded', { timeout: 180_000 }, async () => {
    const { pool, value } = await open();
    await pool.query('CREATE TABLE jobs (body text); ALTER TABLE jobs ALTER body SET STORAGE PLAIN');
    const megabytes = 400;
    for (let written = 0; written < megabytes; written += 4) {
      await pool.query("INSERT INTO jobs SELECT repeat('x', 4000) FROM generate_series(1, 1000)");
      await pool.query('DELETE FROM jobs');
    }

    const megabytesOf = async (bytes: string) => Number(await value(`SELECT (${bytes}) / 1000000`));
    await expect.poll(() => megabytesOf('SELECT sum(size) FROM pg_ls_waldir()'), PATIENCE).toBeLessThan(megabytes / 2);
    expect(await megabytesOf("pg_total_relation_size('jobs')")).toBeLessThan(megabytes / 4);
  });
});
