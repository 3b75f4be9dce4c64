// What the command does to a database by itself, with no server.
import { migrations } from '../../../../migrations/index.ts';
import type { Database } from '../database/database.ts';
import { DataFolderLockedError } from '../database/embedded/index.ts';
import { causeOf, errorCode, isUnavailable } from '../database/errors.ts';
import { openDatabase, type DatabaseOptions } from '../database/open.ts';
import { SetupError } from '../setup-error.ts';
import { readExport, refuseIfNewer, type OnProgress } from './export-file.ts';
import { exportFrom } from './export.ts';
import { importInto, type Imported } from './import.ts';
import { recordRestoration } from './restorations.sql.ts';

export interface RestoreOptions extends DatabaseOptions {
  /** The new epoch is above the backup's, and at least this. */
  epoch?: number;
}

const DUPLICATE_TABLE = '42P07';

async function openForExport(options: DatabaseOptions): Promise<Database> {
  try {
    return await openDatabase(options, { migrate: false, bare: true, allowStandby: true, connections: 1 });
  } catch (error) {
    if (!(error instanceof Error && error.cause instanceof DataFolderLockedError)) throw error;
    throw new SetupError(
      `A running Millrace has the data folder ${error.cause.dataDir} open. ` +
        'Add --server to have it make the export, with MILLRACE_URL and MILLRACE_API_KEY set. Or stop it first.',
    );
  }
}

/** The bytes of an export. Servers on PostgreSQL may run meanwhile. */
export async function* exportDatabase(options: DatabaseOptions): AsyncGenerator<Buffer> {
  const database = await openForExport(options);
  try {
    yield* exportFrom(database);
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`The export failed: ${causeOf(error)}. Mend that, and run it again.`, { cause: error });
  } finally {
    await database.close();
  }
}

function explainImport(error: unknown): SetupError {
  if (error instanceof SetupError) return error;
  const next = isUnavailable(error)
    ? 'Check the database, and run it again. If it then finds an installation there, this import did commit, and is whole.'
    : errorCode(error) === DUPLICATE_TABLE
      ? 'Nothing was imported. Give Millrace a database, or a schema first in the search path, of its own.'
      : 'Nothing was imported. Mend that, and run it again.';
  return new SetupError(`The import failed: ${causeOf(error)}. ${next}`, { cause: error });
}

/** Fills an empty database, or else leaves it empty. Servers on it start paused. */
export function importDatabase(
  options: RestoreOptions,
  stream: AsyncIterable<Uint8Array>,
  onProgress?: OnProgress,
): Promise<Imported> {
  return readExport(stream, onProgress, async (file) => {
    // Before a data folder is made for it.
    refuseIfNewer(file.manifest);
    const database = await openDatabase(options, { migrate: true, bare: true, connections: 1 });
    try {
      const known = migrations.map((Migration) => new Migration());
      return await importInto(database, file, known, options.epoch);
    } catch (error) {
      throw explainImport(error);
    } finally {
      await database.close();
    }
  });
}

/** For a database that was restored by other means: it gets the pause and the new epoch that an import would give. */
export async function markRestored(options: RestoreOptions): Promise<{ epoch: number }> {
  const database = await openDatabase(options, { migrate: false, connections: 1 });
  try {
    const { epoch } = await database.transaction((sql) => recordRestoration(sql, null, options.epoch));
    return { epoch };
  } finally {
    await database.close();
  }
}
