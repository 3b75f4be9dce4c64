import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { startCluster } from '../../../scripts/postgres/cluster.mjs';

const SETTINGS = {
  fsync: 'on',
  synchronous_commit: 'on',
  shared_buffers: '1GB',
  max_wal_size: '4GB',
  jit: 'off',
  // So that runs of a few seconds see vacuum and analyze at all.
  autovacuum_naptime: '5s',
};

export async function query(url, sql, values) {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query(sql, values).finally(() => client.end());
  return rows;
}

/** The one PostgreSQL of a run. */
export async function startPostgres() {
  const { url, dataDir, stop } = await startCluster({ settings: SETTINGS });
  const [{ version, fsync }] = await query(
    url,
    "SELECT split_part(current_setting('server_version'), ' ', 1) AS version, current_setting('fsync') AS fsync",
  );
  const pid = Number.parseInt(await readFile(join(dataDir, 'postmaster.pid'), 'utf8'));
  let databases = 0;

  /** Lends an empty database. Dropping it forces a checkpoint, so no one pays for the writes of the one before. */
  async function withDatabase(use) {
    const name = `bench_${++databases}`;
    await query(url, `CREATE DATABASE ${name}`);
    try {
      return await use({ url: new URL(`/${name}`, url).href, pid });
    } finally {
      await query(url, `DROP DATABASE ${name} WITH (FORCE)`);
    }
  }
  return { version, fsync, withDatabase, stop };
}
