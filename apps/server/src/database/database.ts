import pg from 'pg';
import type { DataSource, EntityManager } from 'typeorm';
import { Sql } from './sql.ts';

// A prepared plan outlives the empty table that it was made on, so plans are held to index look-ups.
const BEGIN = `
  BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL lock_timeout = '5s'; SET LOCAL idle_in_transaction_session_timeout = '30s'; SET LOCAL jit = off;
  SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_sort = off;
  SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off`;

const SNAPSHOT = `SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = '30s'; SET LOCAL jit = off`;

/** A connection can go silent without closing, as in a failover. No transaction of ours takes nearly this long. */
const DEADLINE_MS = 15_000;

/** A connection that breaks also fails its next statement, which is where that is handled. */
const ignore = (): void => undefined;

const sqlOf = async ({ queryRunner }: EntityManager): Promise<Sql> =>
  new Sql((await queryRunner?.connect()) as pg.ClientBase);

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

  /** For the write path and other look-ups by key. It resolves only after the commit. */
  async transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect();
    const sql = new Sql(client);
    const cutOff = (): void => void client.connection.stream.destroy();
    const deadline = this.embedded ? undefined : setTimeout(cutOff, DEADLINE_MS);
    let isBroken = false;
    try {
      await client.query(BEGIN);
      const result = await work(sql).finally(() => sql.end());
      const { command } = await client.query('COMMIT');
      // After an error that was swallowed, PostgreSQL answers a COMMIT with a rollback and no complaint.
      if (command !== 'COMMIT')
        throw new Error('The transaction was rolled back, because one of its statements failed');
      return result;
    } catch (error) {
      await client.query('ROLLBACK').catch(() => (isBroken = true));
      throw error;
    } finally {
      clearTimeout(deadline);
      client.release(isBroken);
    }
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
}
