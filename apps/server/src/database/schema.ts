// Whether the database's schema is this version's, and bringing it there.
import { MigrationExecutor, type DataSource, type QueryRunner } from 'typeorm';
import { migrations } from '../../../../migrations/index.ts';
import { SetupError } from '../setup-error.ts';
import { askOf, distributeTables, isDistributed } from './citus/tables.ts';

export const MIGRATION_LOCK = 0x6d_69_6c_6c;
/** Each export shares it. */
export const EXPORT_LOCK = MIGRATION_LOCK + 1;

/** SQL that every transaction begins with. It fails with `NEWER_SCHEMA`, and waits for a migration that is under way. */
export const REQUIRE_SCHEMA = `require_schema(${migrations.length})`;
export const NEWER_SCHEMA = '57M02';

export const newerSchema = (): SetupError =>
  new SetupError('A newer version of Millrace has migrated this database. Upgrade Millrace.');

export const noData = (): SetupError =>
  new SetupError('This database holds no Millrace data. Check DATABASE_URL, or --data.');

/** It refuses a schema that is newer than this version. */
export async function appliedMigrations(runner: QueryRunner): Promise<string[]> {
  const known = migrations.map((Migration) => new Migration().name);
  const [table] = (await runner.query(`SELECT to_regclass('millrace_migration') AS name`)) as { name: string | null }[];
  const rows = table?.name ? await runner.query('SELECT name FROM millrace_migration ORDER BY id') : [];
  const applied = (rows as { name: string }[]).map(({ name }) => name);
  if (applied.some((name) => !known.includes(name))) throw newerSchema();
  return applied;
}

/** Waits for the transactions of older nodes. Their next ones wait in turn, and then find the schema too new. */
async function shutOutOlderNodes(runner: QueryRunner): Promise<void> {
  const held = (await runner.query('SELECT WHERE pg_try_advisory_xact_lock($1)', [EXPORT_LOCK])) as unknown[];
  if (held.length === 0) {
    throw new SetupError('This version must migrate the database, which is being exported. Start it after the export.');
  }
  await runner.query('LOCK TABLE millrace_migration');
}

/** The lock lets one of several starting nodes migrate. The others wait, and then find nothing left to do. */
export async function prepareSchema(orm: DataSource, isMigrating: boolean): Promise<void> {
  await orm.transaction('READ COMMITTED', async ({ queryRunner: runner }) => {
    if (!runner) throw new Error('Invariant broken: a transaction has no query runner');
    if (isMigrating) await runner.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    const { length } = await appliedMigrations(runner);
    const isOlder = length < migrations.length;
    if (!isMigrating) {
      if (length === 0) throw noData();
      if (!isOlder) return;
      throw new SetupError(
        'This database is from an older version of Millrace. Run `millrace serve` once to migrate it.',
      );
    }
    if (isOlder && length > 0) await shutOutOlderNodes(runner);
    await new MigrationExecutor(orm, runner).executePendingMigrations();
    const ask = askOf(runner.manager);
    if (await isDistributed(ask)) await distributeTables(ask);
  });
}
