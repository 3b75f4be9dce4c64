import { Logger } from '@nestjs/common';
import pg from 'pg';
import { DataSource } from 'typeorm';
import { migrations } from '../../../../migrations/index.ts';
import { SetupError } from '../setup-error.ts';
import { IS_STANDBY } from './choice.ts';
import { noticeCitus } from './citus/notice.ts';
import { Database } from './database.ts';
import { DataFolderError } from './embedded/index.ts';
import { entities } from './entities.ts';
import { causeOf, errorCode } from './errors.ts';
import type { PrimaryOptions } from './primary.ts';
import { prepareSchema } from './schema.ts';
import { closeSource, openSource, type DatabaseOptions, type Source } from './source.ts';

export type { DatabaseOptions };

interface OpenOptions extends PrimaryOptions {
  migrate: boolean;
  /** Leaves the schema as it is, and unchecked: it may be older, or missing. */
  bare?: boolean;
  connections: number;
}

/** Kept apart from the write path's connections, so that slow searches cannot hold it up. */
const ORM_CONNECTIONS = 5;

async function checkServer(orm: DataSource): Promise<void> {
  const [server] = await orm.query<{ version: number; encoding: string; durable: boolean }[]>(`
    SELECT current_setting('server_version_num')::integer / 10000 AS version, current_setting('server_encoding') AS encoding,
      current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off' AS durable`);
  if (!server || server.version < 15)
    throw new SetupError('Millrace needs PostgreSQL 15 or later. Upgrade the server.');
  if (server.encoding !== 'UTF8') {
    throw new SetupError(
      `The database's encoding is ${server.encoding}. Create one with ENCODING 'UTF8', and use that.`,
    );
  }
  if (!server.durable) {
    new Logger('Database').warn(
      'fsync or synchronous_commit is off: a crash of PostgreSQL can lose acknowledged work.',
    );
  }
}

function mendFor(error: unknown): string {
  if (errorCode(error) === '42P07')
    return 'Give Millrace a database, or a schema first in the search path, of its own.';
  if (causeOf(error).includes(IS_STANDBY)) return 'Name a running primary in DATABASE_URL, or promote a standby first.';
  return 'Check DATABASE_URL, that the server is running, and that the user may create tables.';
}

function explain(error: unknown): SetupError {
  if (error instanceof SetupError) return error;
  if (error instanceof DataFolderError) return new SetupError(error.message, { cause: error });
  return new SetupError(`The database cannot be used: ${causeOf(error)}. ${mendFor(error)}`, { cause: error });
}

const silent = (): void => undefined;

export async function openDatabase(
  options: DatabaseOptions,
  { migrate, bare, connections, ...choosing }: OpenOptions,
): Promise<Database> {
  let source: Source | undefined;
  let orm: DataSource | undefined;
  try {
    source = await openSource(options, { ...choosing, isServer: migrate });
    orm = new DataSource({
      type: 'postgres',
      driver: pg,
      extra: { ...source.poolConfig, max: ORM_CONNECTIONS },
      entities,
      migrations,
      migrationsTableName: 'millrace_migration',
      installExtensions: false,
      // The default logger prints a failed migration, which `explain` says better.
      logger: 'debug',
      poolErrorHandler: silent,
    });
    await orm.initialize();
    if (!source.embedded) await checkServer(orm);
    if (!bare) await prepareSchema(orm, migrate);
    const database = new Database(source, orm, connections);
    if (!source.embedded) await noticeCitus(database);
    return database;
  } catch (error) {
    if (orm?.isInitialized) await orm.destroy();
    await closeSource(source ?? {});
    throw explain(error);
  }
}
