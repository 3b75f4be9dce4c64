import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { expect } from 'vitest';
import { startCluster, type Cluster } from './postgres.ts';

const PATIENTLY = { timeout: 30_000, interval: 20 };
const NAME = 'millrace';

async function rowsOf(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** A PostgreSQL of a spec's own, with a database for Millrace. */
export class Region {
  readonly host: string;
  /** For the database's owner, who has no other rights. */
  readonly url: string;
  readonly adminUrl: string;

  constructor(
    readonly cluster: Cluster,
    password: string,
  ) {
    this.host = `127.0.0.1:${cluster.port}`;
    this.url = `postgres://${NAME}:${password}@${this.host}/${NAME}`;
    this.adminUrl = cluster.url.replace(/\/postgres$/, `/${NAME}`);
  }

  query(text: string) {
    return rowsOf(this.adminUrl, text);
  }

  /** Resolves once its standby has replayed all that is committed now. */
  async caughtUp(): Promise<void> {
    const [{ lsn }] = await this.query('SELECT pg_current_wal_flush_lsn() AS lsn');
    const replayed = () => this.query(`SELECT FROM pg_stat_replication WHERE replay_lsn >= '${lsn}'`);
    await expect.poll(replayed, PATIENTLY).toHaveLength(1);
  }

  /** Shuts the nodes out. */
  async refuseConnections(): Promise<void> {
    await this.query(`ALTER ROLE ${NAME} NOLOGIN`);
    await this.query(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '${NAME}'`);
  }

  async acceptConnections(): Promise<void> {
    await this.query(`ALTER ROLE ${NAME} LOGIN`);
  }

  stop(): Promise<void> {
    return this.cluster.stop();
  }
}

/** A primary, and an asynchronous standby on the slot `second_region`. Only Millrace takes transaction ids in them. */
export async function startRegions(): Promise<{ primary: Region; standby: Region; bothUrl: string }> {
  const password = randomBytes(16).toString('hex');
  const first = await startCluster({ settings: { autovacuum: 'off' } });
  try {
    await rowsOf(first.url, `CREATE ROLE ${NAME} LOGIN PASSWORD '${password}'`);
    await rowsOf(first.url, `CREATE DATABASE ${NAME} OWNER ${NAME}`);
    const second = await startCluster({ standbyOf: first, slot: 'second_region' });
    const [primary, standby] = [new Region(first, password), new Region(second, password)];
    return { primary, standby, bothUrl: primary.url.replace(primary.host, `${primary.host},${standby.host}`) };
  } catch (error) {
    await first.stop();
    throw error;
  }
}

/** As when the line between the regions fails. */
export async function cutOffFromPrimary(standby: Region): Promise<void> {
  await standby.query(`ALTER SYSTEM SET primary_conninfo = ''`);
  await standby.query('SELECT pg_reload_conf()');
  await expect.poll(() => standby.query('SELECT FROM pg_stat_wal_receiver'), PATIENTLY).toEqual([]);
}
