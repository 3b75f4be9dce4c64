import pg from 'pg';
import type { DataSource, EntityManager } from 'typeorm';
import { Sql, statement, type Statement } from './sql.ts';

// A prepared plan outlives the empty table that it was made on, so plans are held to index look-ups.
const SETTINGS = {
  lock_timeout: '5s',
  idle_in_transaction_session_timeout: '30s',
  jit: 'off',
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  enable_sort: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
};

const setLocally = (settings: Record<string, string>): Statement<never> =>
  statement(
    `SELECT WHERE ${Object.entries(settings)
      .map(([name, value]) => `set_config('${name}', '${value}', true) IS NOT NULL`)
      .join(' AND ')}`,
  );

const BEGIN = statement('BEGIN ISOLATION LEVEL READ COMMITTED');
const CONFIGURE = setLocally(SETTINGS);
// Left to itself, PostgreSQL plans a statement over an array anew each time, which takes longer than running it.
const CONFIGURE_PIPELINE = setLocally({ ...SETTINGS, plan_cache_mode: 'force_generic_plan' });

const SNAPSHOT = `SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = '30s'; SET LOCAL jit = off`;

/** A connection can go silent without closing, as in a failover. No transaction of ours takes nearly this long. */
const DEADLINE_MS = 15_000;

/** A connection that breaks also fails its next statement, which is where that is handled. */
const ignore = (): void => undefined;

const sqlOf = async ({ queryRunner }: EntityManager): Promise<Sql> =>
  new Sql((await queryRunner?.connect()) as pg.Client);

async function commitAfter<Result>(client: pg.Client, sql: Sql, work: (sql: Sql) => Promise<Result>): Promise<Result> {
  const result = await work(sql).finally(() => sql.end());
  // After a failed statement, PostgreSQL answers a COMMIT with a rollback and no complaint.
  const [, { command }] = await Promise.all([sql.finishWrites(), client.query('COMMIT')]);
  if (command !== 'COMMIT') throw new Error('The transaction was rolled back, because one of its statements failed');
  return result;
}

/** PostgreSQL, or the embedded one. Work inside a transaction must never ask for a second connection. */
export class Database {
  private readonly pool: pg.Pool;

  constructor(
    readonly config: pg.PoolConfig,
    readonly orm: DataSource,
    /** Present for the embedded database, which no other node can share. */
    readonly embedded?: { close(): Promise<void> },
  ) {
    this.pool = new pg.Pool(config);
    this.pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  }

  /** For look-ups and changes by key. It resolves only after the commit. */
  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.withClient((client) =>
      commitAfter(client, new Sql(client), async (sql) => {
        await Promise.all([sql.run(BEGIN), sql.run(CONFIGURE)]);
        return work(sql);
      }),
    );
  }

  /**
   * A transaction in as few round trips as can be, for the write path. It begins along with its first statements, which
   * must therefore only read, and commits along with its last writes. Each statement keeps its first plan.
   */
  pipeline<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.withClient((client) =>
      commitAfter(client, new Sql(client, true), async (sql) => {
        const [, , result] = await Promise.all([sql.run(BEGIN), sql.run(CONFIGURE_PIPELINE), work(sql)]);
        return result;
      }),
    );
  }

  /** One statement that needs no transaction around it. */
  alone<Row>(what: Statement<Row>, ...values: unknown[]): Promise<Row[]> {
    return this.withClient((client) => new Sql(client).run(what, ...values));
  }

  /** For searches, on connections of their own. Every statement sees the database as the first one did. */
  snapshot<Result>(work: (sql: Sql, manager: EntityManager) => Promise<Result>): Promise<Result> {
    return this.orm.transaction('REPEATABLE READ', async (manager) => {
      await manager.query(SNAPSHOT);
      return work(await sqlOf(manager), manager);
    });
  }

  /** For ordinary writes, through TypeORM. `sql` is the same transaction. */
  ormTransaction<Result>(work: (manager: EntityManager, sql: Sql) => Promise<Result>): Promise<Result> {
    return this.orm.transaction('READ COMMITTED', async (manager) => {
      await manager.query(`SET LOCAL lock_timeout = '30s'; SET LOCAL idle_in_transaction_session_timeout = '30s'`);
      return work(manager, await sqlOf(manager));
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.pool.end(), this.orm.destroy()]);
    await this.embedded?.close();
  }

  private async withClient<Result>(use: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    const cutOff = (): void => void client.connection.stream.destroy();
    const deadline = this.embedded ? undefined : setTimeout(cutOff, DEADLINE_MS);
    let isBroken = false;
    try {
      return await use(client);
    } catch (error) {
      await client.query('ROLLBACK').catch(() => (isBroken = true));
      throw error;
    } finally {
      clearTimeout(deadline);
      client.release(isBroken);
    }
  }
}
