import type pg from 'pg';
import { SetupError } from '../setup-error.ts';
import { must } from '../support/collections.ts';
import { requireDataFolder } from './embedded/data-folder.ts';
import { openEmbedded, type EmbeddedDatabase } from './embedded/index.ts';
import { causeOf } from './errors.ts';
import { hostsOf } from './hosts.ts';
import { Primary, type PrimaryOptions } from './primary.ts';

export interface DatabaseOptions {
  /** The folder of the embedded database, which is used unless there is a `databaseUrl`. */
  dataDir: string;
  /** It may list several hosts, so `pg` and `URL` cannot read it: see `hostsOf`. */
  databaseUrl?: string;
  /** The same database without a pooler in between, for what needs a session. */
  directUrl?: string;
}

/** Where connections come from: `embedded`, or `primary` and perhaps `direct`. */
export interface Source {
  poolConfig: pg.PoolConfig;
  /** False if each transaction may get another session, which would not know a statement by its name. */
  prepares: boolean;
  embedded?: EmbeddedDatabase;
  primary?: Primary;
  direct?: Primary;
}

interface SourceOptions extends PrimaryOptions {
  /** A server needs sessions, and makes the embedded database if there is none. */
  isServer: boolean;
}

export const sessionsOf = ({ direct, poolConfig }: Source): pg.PoolConfig => direct?.poolConfig ?? poolConfig;

export async function closeSource({ embedded, primary, direct }: Partial<Source>): Promise<void> {
  await Promise.all([embedded?.close(), primary?.close(), direct?.close()]);
}

async function openDirect(url: string, pooled: Primary, options: PrimaryOptions): Promise<Primary> {
  const direct = await Primary.open(hostsOf(url, 'DATABASE_DIRECT_URL'), options).catch((error: unknown) => {
    const detail = `DATABASE_DIRECT_URL cannot be used: ${causeOf(error)}. Check it, and that the server is running.`;
    throw new SetupError(detail, { cause: error });
  });
  const { isPooled, identity } = must(direct.sighting, 'host in use');
  if (!isPooled && identity === pooled.sighting?.identity) return direct;
  await direct.close();
  throw new SetupError(
    isPooled
      ? 'DATABASE_DIRECT_URL leads to a pooler. Give it the address of PostgreSQL itself.'
      : 'DATABASE_URL and DATABASE_DIRECT_URL lead to different databases. Make both name the same one.',
  );
}

export async function openSource(
  { dataDir, databaseUrl, directUrl }: DatabaseOptions,
  { isServer, ...options }: SourceOptions,
): Promise<Source> {
  if (!databaseUrl) {
    if (directUrl) throw new SetupError('DATABASE_DIRECT_URL is set, but DATABASE_URL is not. Set both, or neither.');
    if (!isServer) requireDataFolder(dataDir);
    const embedded = await openEmbedded(dataDir);
    return { embedded, poolConfig: { ...embedded.poolConfig, pipeline: true }, prepares: true };
  }
  const primary = await Primary.open(hostsOf(databaseUrl, 'DATABASE_URL'), options);
  const { poolConfig, sighting } = primary;
  // Whoever sets both alike says that the pooler keeps sessions.
  if (directUrl === databaseUrl || (!directUrl && !sighting?.isPooled)) return { primary, poolConfig, prepares: true };
  if (!isServer) return { primary, poolConfig, prepares: false };
  try {
    if (directUrl)
      return { primary, poolConfig, prepares: false, direct: await openDirect(directUrl, primary, options) };
    throw new SetupError(
      'DATABASE_URL leads to a pooler, such as PgBouncer, and some work needs a session of its own. Set ' +
        'DATABASE_DIRECT_URL to the address of PostgreSQL itself; or to the same address, if the pooler is in session mode.',
    );
  } catch (error) {
    await primary.close();
    throw error;
  }
}
