import { SetupError } from '../../setup-error.ts';
import { PARTITIONS } from '../../storage/keys.ts';
import { must } from '../../support/collections.ts';
import { causeOf } from '../errors.ts';
import { openDatabase, type DatabaseOptions } from '../open.ts';
import { MIGRATION_LOCK } from '../schema.ts';
import { closeSource, openSource } from '../source.ts';
import { ANCHOR, ANCHOR_SCHEMA } from './anchor.ts';
import { splitOf, type Hashed } from './shards.ts';
import { askOf, askOn, distributeTables, hasCitus, type Ask } from './tables.ts';

export interface DistributeOptions extends DatabaseOptions {
  /** From 1 to 64. By default each partition has its own. */
  shards?: number;
}

export interface Distribution {
  /** The tables that this run has moved. None if all were in place. */
  tables: string[];
  shards: number;
  workers: { host: string; port: number; partitions: number[] }[];
}

const OLDEST_CITUS = 13;

const CLUSTER = `
  SELECT (SELECT split_part(extversion, '.', 1)::integer FROM pg_extension WHERE extname = 'citus') AS version,
    (SELECT groupid = 0 FROM pg_dist_local_group) AS is_coordinator,
    EXISTS (SELECT FROM pg_dist_node WHERE groupid = 0) AS is_listed,
    ARRAY(
      SELECT nodeid FROM pg_dist_node WHERE isactive AND shouldhaveshards AND noderole = 'primary' AND groupid <> 0
      ORDER BY nodeid
    ) AS workers`;

const MAKE_ANCHOR = `
  CREATE SCHEMA IF NOT EXISTS ${ANCHOR_SCHEMA};
  CREATE TABLE ${ANCHOR} (partition smallint PRIMARY KEY);
  SET LOCAL citus.shard_replication_factor = 1;
  SELECT create_distributed_table('${ANCHOR}', 'partition', shard_count => 1, colocate_with => 'none');
  INSERT INTO ${ANCHOR} SELECT generate_series(0, ${PARTITIONS - 1})`;

const SHARDS = `SELECT shardid FROM pg_dist_shard WHERE logicalrelid = to_regclass('${ANCHOR}')`;
const HAS_NEIGHBOURS = `
  SELECT FROM pg_dist_partition anchor JOIN pg_dist_partition other USING (colocationid)
  WHERE anchor.logicalrelid = '${ANCHOR}'::regclass AND other.logicalrelid <> anchor.logicalrelid`;
const HASHES = `SELECT partition, hashint2(partition::smallint) AS hash FROM generate_series(0, ${PARTITIONS - 1}) partition`;
const SPLIT = `SELECT citus_split_shard_by_split_points($1, $2, $3, 'block_writes')`;

const PLACES = `
  SELECT nodename AS host, nodeport AS port, array_agg(partition ORDER BY partition) AS partitions
  FROM generate_series(0, ${PARTITIONS - 1}) partition JOIN pg_dist_shard_placement
    ON shardid = get_shard_id_for_distribution_column('${ANCHOR}', partition::smallint)
  GROUP BY 1, 2 ORDER BY 1, 2`;

/** Gives the workers' node ids. */
async function checkCluster(ask: Ask): Promise<number[]> {
  if (!(await hasCitus(ask))) {
    throw new SetupError(
      'This database does not have Citus. Install it, and run CREATE EXTENSION citus in a database of this name on the ' +
        'coordinator and on each worker.',
    );
  }
  type Row = { version: number; is_coordinator: boolean; is_listed: boolean; workers: number[] };
  const cluster = must((await ask<Row>(CLUSTER))[0], 'cluster');
  if (cluster.version < OLDEST_CITUS) {
    throw new SetupError(`This is Citus ${cluster.version}, and Millrace needs ${OLDEST_CITUS} or later. Upgrade it.`);
  }
  if (!cluster.is_coordinator) throw new SetupError('DATABASE_URL names a Citus worker. Name the coordinator.');
  if (!cluster.is_listed) {
    throw new SetupError(
      `The coordinator has no address. Give it one with SELECT citus_set_coordinator_host('HOST', PORT).`,
    );
  }
  if (cluster.workers.length === 0) {
    throw new SetupError(
      `This Citus has no worker that takes shards. Add each with SELECT citus_add_node('HOST', PORT).`,
    );
  }
  return cluster.workers;
}

/** Before anything is migrated, so that a wrong address leaves no tables behind. */
async function findWorkers(options: DatabaseOptions): Promise<number[]> {
  const source = await openSource(options, { isServer: false }).catch((error: unknown) => {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`The database cannot be used: ${causeOf(error)}. Check DATABASE_URL.`, { cause: error });
  });
  try {
    const client = await must(source.primary, 'primary').connect();
    return await checkCluster(askOn(client)).finally(() => client.end());
  } finally {
    await closeSource(source);
  }
}

/** The anchor is split while it stands alone, so every other table is born with its shards, and is copied only once. */
async function splitAnchor(ask: Ask, count: number, workers: number[]): Promise<void> {
  const [only, ...others] = await ask<{ shardid: string }>(SHARDS);
  if (count === 1 || others.length > 0 || (await ask(HAS_NEIGHBOURS)).length > 0) return;
  const split = splitOf(await ask<Hashed>(HASHES), count, workers);
  await ask(SPLIT, [must(only, 'shard').shardid, split.points, split.workers]);
}

function explain(error: unknown): unknown {
  if (error instanceof SetupError || !(error instanceof Error)) return error;
  return new SetupError(
    `Citus could not distribute the tables, and none was moved: ${error.message}. Check that every worker is up, and ` +
      'that no Millrace node is running. Then run this again.',
    { cause: error },
  );
}

/** Migrates the database if need be, and spreads it over Citus's workers. Running it again changes nothing. */
export async function distributeDatabase({
  shards = PARTITIONS,
  ...options
}: DistributeOptions): Promise<Distribution> {
  if (!options.databaseUrl) {
    throw new SetupError('The embedded database cannot be distributed. Set DATABASE_URL to a Citus coordinator.');
  }
  const workers = await findWorkers(options);
  const database = await openDatabase(options, { migrate: true, connections: 1 });
  const alone = <Result>(work: (ask: Ask) => Promise<Result>): Promise<Result> =>
    database.orm.transaction('READ COMMITTED', async (manager) => {
      await manager.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
      return work(askOf(manager));
    });
  try {
    await alone(async (ask) => (await ask(SHARDS)).length > 0 || ask(MAKE_ANCHOR));
    await alone((ask) => splitAnchor(ask, shards, workers));
    return await alone(async (ask) => ({
      tables: await distributeTables(ask),
      shards: (await ask(SHARDS)).length,
      workers: await ask(PLACES),
    }));
  } catch (error) {
    throw explain(error);
  } finally {
    await database.close();
  }
}
