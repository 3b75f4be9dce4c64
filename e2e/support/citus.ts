import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { distributeDatabase } from '@millrace/server';
import { createDatabase, type TestDatabase } from './postgres.ts';

/** A superuser's address for a coordinator that has workers. Its name and password must open those too. */
export const CITUS_URL = process.env.CITUS_URL || undefined;

/** Enough to part a namespace's partitions, and to share shards among them too. Making 64 takes much longer. */
const FEW_SHARDS = 4;

interface Node {
  host: string;
  port: number;
  is_coordinator: boolean;
}

const NODES = `
  SELECT nodename AS host, nodeport AS port, groupid = 0 AS is_coordinator FROM pg_dist_node
  WHERE isactive AND noderole = 'primary' ORDER BY groupid`;

async function run<Row extends object>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query<Row>(text, values).finally(() => client.end())).rows;
}

/** An empty database on every node of that cluster, joined into a Citus of its own. Nothing is distributed yet. */
export async function createCitusDatabase(clusterUrl: string): Promise<TestDatabase & { workerUrls: string[] }> {
  const name = `test_${randomBytes(8).toString('hex')}`;
  const nodes = await run<Node>(clusterUrl, NODES);
  const workerUrl = ({ host, port }: Node): string =>
    Object.assign(new URL(clusterUrl), { hostname: host, port: String(port) }).href;
  const inNew = (url: string): string => Object.assign(new URL(url), { pathname: name }).href;
  const servers = [clusterUrl, ...nodes.filter((node) => !node.is_coordinator).map(workerUrl)];
  for (const server of servers) {
    await run(server, `CREATE DATABASE ${name}`);
    // Specs make a table fail or wait with a trigger.
    await run(inNew(server), `CREATE EXTENSION citus; ALTER DATABASE ${name} SET citus.enable_unsafe_triggers = on`);
  }
  for (const { host, port, is_coordinator: isCoordinator } of nodes) {
    const add = isCoordinator ? 'citus_set_coordinator_host' : 'citus_add_node';
    await run(inNew(clusterUrl), `SELECT ${add}($1, $2)`, [host, port]);
  }
  return {
    url: inNew(clusterUrl),
    workerUrls: servers.slice(1).map(inNew),
    async drop() {
      for (const server of servers) await run(server, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
    },
  };
}

/** A database for a server: distributed over the Citus of `CITUS_URL` if that is set, and otherwise a plain one. */
export async function createServerDatabase({ shards = FEW_SHARDS } = {}): Promise<TestDatabase> {
  if (!CITUS_URL) return createDatabase();
  const database = await createCitusDatabase(CITUS_URL);
  try {
    await distributeDatabase({ dataDir: '', databaseUrl: database.url, shards });
    return database;
  } catch (error) {
    await database.drop();
    throw error;
  }
}
