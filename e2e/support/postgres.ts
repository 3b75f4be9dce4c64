import { randomBytes } from 'node:crypto';
import pg from 'pg';

export { findPostgres, startCluster, type Cluster } from '../../scripts/postgres/cluster.mjs';

export interface TestDatabase {
  url: string;
  /** Removes it, ending any connection that is still open. */
  drop(this: void): Promise<void>;
}

async function run(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** An empty database of its own: by default in the PostgreSQL that Vitest's global set-up started for this run. */
export async function createDatabase(clusterUrl = process.env.MILLRACE_TEST_CLUSTER_URL): Promise<TestDatabase> {
  if (!clusterUrl) {
    throw new Error('Only specs under apps/ and e2e/ are given a PostgreSQL. Move the spec, or call startCluster().');
  }
  const name = `test_${randomBytes(8).toString('hex')}`;
  await run(clusterUrl, `CREATE DATABASE ${name}`);
  const url = new URL(clusterUrl);
  url.pathname = name;
  return { url: url.href, drop: () => run(clusterUrl, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`) };
}

/** The first URL, with the hosts of them all. */
export function listingHosts(urls: string[]): string {
  const hosts = urls.map((url) => new URL(url).host);
  return (urls[0] ?? '').replace(`@${hosts[0]}`, `@${hosts.join()}`);
}
