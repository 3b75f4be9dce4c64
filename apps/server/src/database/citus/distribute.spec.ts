import { catching, job, on } from '@millrace/engine/diagrams';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { CITUS_URL, createCitusDatabase } from '../../../../../e2e/support/citus.ts';
import { createDatabase } from '../../../../../e2e/support/postgres.ts';
import { distributeDatabase, verifyDatabase, type Distribution, type RunningServer } from '../../index.ts';
import { inLine, nodeOn, PATIENTLY, send, Tenant, times } from '../../spec-support/nodes.ts';
import { openDatabase } from '../open.ts';
import { statement } from '../sql.ts';

async function query(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

const at = (databaseUrl: string) => ({ dataDir: '', databaseUrl });

it('refuses a database without Citus, and leaves it empty', async () => {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  await expect(distributeDatabase(at(url))).rejects.toThrow('CREATE EXTENSION citus');
  expect(await query(url, `SELECT FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);
  await expect(distributeDatabase({ dataDir: 'unused' })).rejects.toThrow('Set DATABASE_URL to a Citus coordinator');
});

describe.skipIf(!CITUS_URL)('on the Citus of CITUS_URL', () => {
  let database: Awaited<ReturnType<typeof createCitusDatabase>>;
  let node: RunningServer;
  let tenant: Tenant;
  let done: Distribution;

  beforeAll(async () => {
    database = await createCitusDatabase(CITUS_URL ?? '');
    node = await nodeOn(database.url);
    await send(`${node.url}/v1/namespaces`, 'POST', { name: 'shop', partitions: 8 });
    tenant = new Tenant(node, 'shop');
    await tenant.deploy(inLine(job('work'), catching('wait', on.message('paid'))));
    await times(40, (index) => tenant.start(`w${index}`, { key: index }));
    await node.close();
    done = await distributeDatabase(at(database.url));
    node = await nodeOn(database.url);
    tenant = tenant.via(node);
  }, 600_000);

  afterAll(async () => {
    await node?.close();
    await database?.drop();
  });

  it('gives each partition a shard, and deals them out over the workers in turn', async () => {
    const count = database.workerUrls.length;
    expect(done.shards).toBe(64);
    expect(done.tables).toEqual(expect.arrayContaining(['instance', 'history', 'job', 'tally', 'suspension']));
    expect(done.workers.map(({ partitions }) => new Set(partitions.map((one) => one % count)).size)).toEqual(
      Array(count).fill(1),
    );
    const counts = await query(
      database.url,
      `SELECT * FROM run_command_on_shards('instance', 'SELECT count(*) FROM %s')`,
    );
    expect(counts.filter(({ result }) => result !== '0')).toHaveLength(8);
  });

  it('goes on with the instances that were running', async () => {
    onTestFinished(tenant.sdk.work({ work: () => ({ worked: true }) }).stop);
    await times(40, (index) => tenant.sdk.publish({ name: 'paid', correlationKey: index, ttl: '1h' }));
    await expect.poll(() => tenant.count(`status = 'completed'`), PATIENTLY).toBe(40);
    expect(await verifyDatabase(at(database.url))).toEqual({ instances: 40, differences: [] });
  });

  it('changes nothing when it is run again', async () => {
    expect(await distributeDatabase({ ...at(database.url), shards: 2 })).toEqual({ ...done, tables: [] });
  });

  it('refuses the address of a worker', async () => {
    await expect(distributeDatabase(at(database.workerUrls[0]))).rejects.toThrow('Name the coordinator');
  });

  it('distributes the tables that a later version adds', async () => {
    await query(database.url, 'CREATE TABLE later (key bigint, partition smallint, PRIMARY KEY (key, partition))');
    await (await nodeOn(database.url)).close();
    expect(await query(database.url, `SELECT FROM pg_dist_shard WHERE logicalrelid = 'later'::regclass`)).toHaveLength(
      64,
    );
  });

  it('commits in two phases when it writes to the coordinator and a worker, and in one otherwise', async () => {
    await node.close();
    const own = await openDatabase(at(database.url), { migrate: false, connections: 1 });
    onTestFinished(() => own.close());
    /** Citus notes each such commit under the id of the process that made it. */
    const NOTED = statement(
      `SELECT gid FROM pg_dist_transaction WHERE split_part(gid, '_', 3) = pg_backend_pid()::text`,
    );
    const onWorker = statement('UPDATE receipt SET fingerprint = fingerprint WHERE partition = 0');
    const commit = async (...statements: (typeof onWorker)[]) => {
      await own.transaction(async (sql) => {
        sql.acknowledge();
        for (const one of statements) await sql.run(one);
      });
      return (await own.alone(NOTED)).length;
    };
    const before = (await own.alone(NOTED)).length;
    expect(await commit(onWorker)).toBe(before);
    expect(await commit(onWorker, statement('UPDATE namespace SET revision = revision + 1'))).toBe(before + 1);
  });
});
