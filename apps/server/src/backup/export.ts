import type { Database } from '../database/database.ts';
import { errorCode } from '../database/errors.ts';
import { appliedMigrations, EXPORT_LOCK, noData } from '../database/schema.ts';
import { SetupError } from '../setup-error.ts';
import { must } from '../support/collections.ts';
import { quoted, readSequences, readTables, type Table } from './catalogue.ts';
import { alignSnapshots } from './citus-snapshot.ts';
import { writeExport } from './export-file.ts';
import { LongTransaction } from './long-transaction.ts';
import type { ExportedTable, Manifest } from './manifest.ts';
import { RESTORED_JOBS, unfinishedJobs } from './restored-jobs.ts';
import { spooled } from './spool.ts';
import { TableReader } from './table-reader.ts';

const UNDEFINED_TABLE = '42P01';

async function takeSnapshot(database: Database, transaction: LongTransaction): Promise<void> {
  await transaction.run('SET TRANSACTION READ ONLY');
  // Before the snapshot, which must not be older than a migration that this has waited for.
  await transaction.run('LOCK TABLE millrace_migration IN ACCESS SHARE MODE').catch((error: unknown) => {
    throw errorCode(error) === UNDEFINED_TABLE ? noData() : error;
  });
  await alignSnapshots(database, transaction);
  const held = await transaction.run('SELECT WHERE pg_try_advisory_xact_lock_shared($1)', EXPORT_LOCK);
  if (held.length === 0) throw new SetupError('The database is being migrated. Export it when that has ended.');
}

async function readersOf(transaction: LongTransaction, { name, columns }: Table): Promise<TableReader[]> {
  const readers: TableReader[] = [];
  for (const from of [quoted(name), ...(name === RESTORED_JOBS ? await unfinishedJobs(transaction) : [])]) {
    readers.push(await TableReader.open(transaction, from, columns));
  }
  return readers;
}

async function* readAll(database: Database): AsyncGenerator<Buffer> {
  const transaction = await LongTransaction.begin(database, 'REPEATABLE READ');
  try {
    await takeSnapshot(database, transaction);
    const [moment] = await transaction.run<{ now: Date }>('SELECT now()');
    const migrations = await appliedMigrations(transaction.runner);
    const sequences = await readSequences(transaction);
    const readers = new Map<ExportedTable, TableReader[]>();
    for (const table of await readTables(transaction)) {
      const some = await readersOf(transaction, table);
      const rows = some.reduce((sum, { count }) => sum + count, 0);
      readers.set({ name: table.name, columns: table.columns.map(({ name }) => name), rows }, some);
    }
    const exportedAt = must(moment, 'time').now.toISOString();
    const manifest: Manifest = { exportedAt, migrations, tables: [...readers.keys()], sequences };
    yield* writeExport(manifest, async function* (table) {
      for (const reader of must(readers.get(table), 'table')) yield* reader.rows();
    });
  } finally {
    await transaction.end();
  }
}

/**
 * The whole database as it was at one moment, while servers go on. Its schema may be older than this version's. The
 * embedded database does nothing else meanwhile, so it is never left waiting for whoever takes the bytes.
 */
export const exportFrom = (database: Database): AsyncGenerator<Buffer> =>
  database.embedded ? spooled(readAll(database)) : readAll(database);
