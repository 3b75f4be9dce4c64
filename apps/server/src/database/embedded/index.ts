/**
 * PostgreSQL in a folder, for when there is no DATABASE_URL.
 *
 *     const embedded = await openEmbedded('.millrace');
 *     const pool = new pg.Pool({ ...embedded.poolConfig, max: 10 });
 *     …
 *     await pool.end();
 *     await embedded.close();
 *
 * It runs one transaction at a time, so a transaction must never wait for a second connection.
 */
import { resolve } from 'node:path';
import type pg from 'pg';
import { Bridge } from './bridge.ts';
import { claimFolder, prepareCluster } from './data-folder.ts';
import { DataFolderError, EmbeddedStoppedError } from './errors.ts';
import { lockFolder, type Unlock } from './lock.ts';
import { Maintenance } from './maintenance.ts';
import { Session } from './session.ts';

export { DataFolderError, DataFolderLockedError, EmbeddedStoppedError } from './errors.ts';

export interface EmbeddedDatabase {
  poolConfig: pg.PoolConfig;
  /** Ends the connections that are still open, shuts down cleanly and frees the folder. */
  close(this: void): Promise<void>;
}

async function start(dataDir: string, unlock: Unlock): Promise<EmbeddedDatabase> {
  const cluster = await prepareCluster(dataDir);
  const poolConfig: pg.PoolConfig = {
    // Named here so that no PG* variable, meant for some other server, applies.
    host: 'embedded',
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    stream: () => bridge.open(),
  };
  const maintenance = new Maintenance(poolConfig);
  const stop = (reason: Error): void => {
    maintenance.stop();
    bridge.shut(reason);
  };
  const session = new Session(cluster.dir, { onWritten: (bytes) => maintenance.noteWritten(bytes), onStopped: stop });
  const bridge: Bridge = new Bridge(session);
  try {
    await session.ready;
    await cluster.finish();
  } catch (error) {
    await session.close();
    throw error;
  }
  let closed: Promise<void> | undefined;
  const close = (): Promise<void> => {
    stop(new EmbeddedStoppedError('it was closed'));
    return (closed ??= session.close().then(unlock));
  };
  return { poolConfig, close };
}

/** Opens the database in `dataDir`, making both if need be. Every refusal is a `DataFolderError`. */
export async function openEmbedded(dataDir: string): Promise<EmbeddedDatabase> {
  const folder = resolve(dataDir);
  let unlock: Unlock | undefined;
  try {
    await claimFolder(folder);
    unlock = await lockFolder(folder);
    return await start(folder, unlock);
  } catch (error) {
    await unlock?.();
    if (error instanceof DataFolderError) throw error;
    const cause = error instanceof EmbeddedStoppedError ? error.reason : (error as Error).message;
    throw new DataFolderError(
      folder,
      `The database in ${folder} cannot be opened: ${cause}\n` +
        'Check that it is a folder that you may write to, on a local disk with free space, or choose another with --data.',
      { cause: error },
    );
  }
}
