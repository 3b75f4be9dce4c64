import type pg from 'pg';
import type { QueryRunner } from 'typeorm';
import type { Database } from '../database/database.ts';
import type { Row } from './manifest.ts';

/** How long a transaction waits for whoever reads or writes the file. Until it ends, nothing can be vacuumed. */
const PATIENCE = `idle_in_transaction_session_timeout = '30min'`;

/** Whatever the user's own defaults are, values must be written exactly, and in a form that any database reads. */
const SETTINGS = [
  PATIENCE,
  'statement_timeout = 0',
  'lock_timeout = 0',
  'DateStyle = ISO',
  'IntervalStyle = postgres',
  'TimeZone = UTC',
  'bytea_output = hex',
  'extra_float_digits = 3',
  // An error, rather than some of the rows.
  'row_security = off',
]
  .map((setting) => `SET LOCAL ${setting};`)
  .join(' ');

const AS_TEXT = { getTypeParser: () => (text: string) => text } as unknown as pg.CustomTypesConfig;

/** A transaction with no deadline, on a connection of its own. It has taken no snapshot when it has begun. */
export class LongTransaction {
  private constructor(
    readonly runner: QueryRunner,
    readonly client: pg.Client,
  ) {}

  static async begin(database: Database, isolation: 'READ COMMITTED' | 'REPEATABLE READ'): Promise<LongTransaction> {
    const runner = database.orm.createQueryRunner();
    try {
      const client = (await runner.connect()) as pg.Client;
      // The embedded database does not see a local one.
      if (database.embedded) await client.query(`SET ${PATIENCE}`);
      await runner.startTransaction(isolation);
      const transaction = new LongTransaction(runner, client);
      await transaction.run(SETTINGS);
      return transaction;
    } catch (error) {
      await end(runner);
      throw error;
    }
  }

  async run<Result extends object>(text: string, ...values: unknown[]): Promise<Result[]> {
    return (await this.client.query<Result>(text, values)).rows;
  }

  async rawRows(text: string): Promise<Row[]> {
    return (await this.client.query<Row>({ text, rowMode: 'array', types: AS_TEXT })).rows;
  }

  async has(table: string): Promise<boolean> {
    return (await this.run('SELECT WHERE to_regclass($1) IS NOT NULL', table)).length > 0;
  }

  /** Rolls back whatever is not committed. */
  end(): Promise<void> {
    return end(this.runner);
  }
}

async function end(runner: QueryRunner): Promise<void> {
  // If this fails the connection is gone, and the transaction with it.
  if (runner.isTransactionActive) await runner.rollbackTransaction().catch(() => undefined);
  await runner.release();
}
