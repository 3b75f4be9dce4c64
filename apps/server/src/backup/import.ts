// An import makes the schema as it was when the export was made, fills it, and then upgrades it as a starting server
// would. So a migration is written once, for databases, and every older export passes through it.
import { Migration, MigrationExecutor, type MigrationInterface } from 'typeorm';
import { binaryArray } from '../database/arrays.ts';
import type { Database } from '../database/database.ts';
import { MIGRATION_LOCK } from '../database/schema.ts';
import { SetupError } from '../setup-error.ts';
import { quoted, readSequenceNames, readTables, withoutIndexes, type Table } from './catalogue.ts';
import { refuseIfNewer, type OpenExport } from './export-file.ts';
import { LongTransaction } from './long-transaction.ts';
import { summaryOf, type ExportedTable, type ExportSummary, type Manifest } from './manifest.ts';
import { recordRestoration } from './restorations.sql.ts';
import { forgetEarlierJobs } from './restored-jobs.ts';

export type NamedMigration = MigrationInterface & { name: string };

export interface Imported extends ExportSummary {
  epoch: number;
  /** Those that the export was made before. */
  migrations: string[];
  /** Tables that shared the exported schema, and are not Millrace's. */
  leftOut: string[];
}

/** TypeORM keeps a migration's time at the end of its name. */
const TIMESTAMP_DIGITS = 13;

async function claimEmpty(transaction: LongTransaction): Promise<void> {
  await transaction.run('SELECT pg_advisory_xact_lock($1)', MIGRATION_LOCK);
  // Not `to_regclass`, whose cache may not know yet what was committed during that wait.
  const found = await transaction.run(
    `SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'millrace_migration'`,
  );
  if (found.length === 0) return;
  throw new SetupError(
    'This database holds a Millrace installation already, and an import replaces nothing. ' +
      'Name a new folder with --data, or a new, empty database in DATABASE_URL, before any server is started on it.',
  );
}

async function migrate({ runner }: LongTransaction, database: Database, some: NamedMigration[]): Promise<void> {
  const executor = new MigrationExecutor(database.orm, runner);
  for (const instance of some) {
    const { name } = instance;
    await executor.executeMigration(new Migration(undefined, Number(name.slice(-TIMESTAMP_DIGITS)), name, instance));
  }
}

/** Only names that the catalogue has confirmed, and its types, get into SQL. */
function insertInto({ name, columns }: Table, exported: ExportedTable): string {
  const values = exported.columns.map((column, index) => {
    const type = columns.find((known) => known.name === column)?.type;
    if (type) return `v${index}::${type}`;
    throw new SetupError(
      `The export has a column "${column}" in the table "${name}", which none of Millrace's migrations makes. ` +
        'Drop it from the database that was exported, and export again.',
    );
  });
  return `
    INSERT INTO ${quoted(name)} (${exported.columns.map(quoted).join(', ')}) OVERRIDING SYSTEM VALUE
    SELECT ${values.join(', ')} FROM unnest(${values.map((_, index) => `$${index + 1}::text[]`).join(', ')})
      AS given (${values.map((_, index) => `v${index}`).join(', ')})`;
}

async function loadRows(transaction: LongTransaction, tables: Table[], file: OpenExport): Promise<void> {
  const inserts = new Map<ExportedTable, string>();
  for (const exported of file.manifest.tables) {
    const table = tables.find(({ name }) => name === exported.name);
    if (!table) continue;
    inserts.set(exported, insertInto(table, exported));
    // A migration may have put first rows there.
    await transaction.run(`DELETE FROM ${quoted(table.name)}`);
  }
  for await (const portion of file.portions) {
    const insert = inserts.get(portion.table);
    if (!insert) continue;
    const rows = await portion.rows();
    const valuesAt = (index: number): (string | null)[] => rows.map((row) => row[index] ?? null);
    await transaction.run(insert, ...portion.table.columns.map((_, index) => binaryArray('text', valuesAt(index))));
  }
}

async function setSequences(transaction: LongTransaction, own: string[], { sequences }: Manifest): Promise<void> {
  for (const { name, value, isCalled } of sequences) {
    if (own.includes(name)) await transaction.run('SELECT setval($1, $2, $3)', quoted(name), value, isCalled);
  }
}

/** Makes the export's schema, and gives what that has added. Whatever was there before is someone else's. */
async function makeSchema(
  transaction: LongTransaction,
  database: Database,
  migrations: NamedMigration[],
): Promise<{ tables: Table[]; sequences: string[] }> {
  const tablesBefore = (await readTables(transaction)).map(({ name }) => name);
  const sequencesBefore = await readSequenceNames(transaction);
  await migrate(transaction, database, migrations);
  return {
    tables: (await readTables(transaction)).filter(({ name }) => !tablesBefore.includes(name)),
    sequences: (await readSequenceNames(transaction)).filter((name) => !sequencesBefore.includes(name)),
  };
}

/** All in one transaction. A server that starts meanwhile waits for it. */
export async function importInto(
  database: Database,
  file: OpenExport,
  migrations: NamedMigration[],
  epochAtLeast?: number,
): Promise<Imported> {
  const { manifest } = file;
  refuseIfNewer(
    manifest,
    migrations.map(({ name }) => name),
  );
  const earlier = migrations.filter(({ name }) => manifest.migrations.includes(name));
  const later = migrations.filter((migration) => !earlier.includes(migration));
  const transaction = await LongTransaction.begin(database, 'READ COMMITTED');
  try {
    await claimEmpty(transaction);
    await forgetEarlierJobs(transaction);
    const { tables, sequences } = await makeSchema(transaction, database, earlier);
    const names = tables.map(({ name }) => name);
    await withoutIndexes(transaction, names, () => loadRows(transaction, tables, file));
    await setSequences(transaction, sequences, manifest);
    await transaction.run(`ANALYZE ${names.map(quoted).join(', ')}`);
    await migrate(transaction, database, later);
    const { epoch } = await recordRestoration(database.sqlOn(transaction.client), manifest.exportedAt, epochAtLeast);
    await transaction.runner.commitTransaction();
    return {
      ...summaryOf(manifest),
      epoch,
      migrations: later.map(({ name }) => name),
      leftOut: manifest.tables.map(({ name }) => name).filter((name) => !names.includes(name)),
    };
  } finally {
    await transaction.end();
  }
}
