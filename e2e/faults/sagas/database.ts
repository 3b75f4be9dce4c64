import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import pg from 'pg';
import { startCluster, type Cluster } from '../../support/postgres.ts';
import { SmallDisk } from './small-disk.ts';

const SETTINGS = {
  max_wal_size: '128MB',
  min_wal_size: '32MB',
  log_min_error_statement: 'panic',
  log_lock_waits: 'on',
};
const LOOK_MS = 50;
const RECOVERY_MS = 120_000;

async function takesConnections(url: string): Promise<boolean> {
  const client = new pg.Client(url).on('error', () => undefined);
  try {
    await client.connect();
    return true;
  } catch {
    return false;
  } finally {
    await client.end();
  }
}

/** A PostgreSQL of the run's own, on a small disk if the machine gives one. */
export class FaultyDatabase {
  private constructor(
    readonly cluster: Cluster,
    readonly disk: SmallDisk | { refusal: string },
  ) {}

  static async start(sagas: number): Promise<FaultyDatabase> {
    const disk = await SmallDisk.mount(256 + Math.ceil(sagas / 16));
    const dataDir = disk instanceof SmallDisk ? join(disk.folder, 'data') : undefined;
    try {
      return new FaultyDatabase(await startCluster({ settings: SETTINGS, dataDir }), disk);
    } catch (error) {
      if (disk instanceof SmallDisk) await disk.unmount();
      throw error;
    }
  }

  readLog(): Promise<string> {
    return readFile(this.cluster.logFile, 'utf8');
  }

  /** Keeps the disk full until PostgreSQL has been refused room so many times, or has died of it. It gives the count. */
  async starve(times: number, isOver: () => boolean): Promise<number> {
    const { disk } = this;
    if (!(disk instanceof SmallDisk)) throw new Error(`The disk cannot be filled: ${disk.refusal}`);
    const refusals = async () => (await this.readLog()).split('No space left on device').length;
    const before = await refusals();
    try {
      do {
        // Again and again, since PostgreSQL frees some room by itself.
        await disk.fill();
        await delay(LOOK_MS);
      } while ((await refusals()) - before < times && !isOver() && (await this.cluster.isRunning()));
    } finally {
      await disk.free();
    }
    await this.recover();
    return (await refusals()) - before;
  }

  async dispose(): Promise<void> {
    await this.cluster.stop();
    if (this.disk instanceof SmallDisk) await this.disk.unmount();
  }

  /** With no room for its write-ahead log PostgreSQL restarts itself, and gives up if there is still none. */
  private async recover(): Promise<void> {
    const { cluster } = this;
    for (const deadline = Date.now() + RECOVERY_MS; !(await takesConnections(cluster.url)); await delay(LOOK_MS)) {
      if (Date.now() > deadline) throw new Error('PostgreSQL did not recover from its full disk. Read its log.');
      if (!(await cluster.isRunning())) await cluster.start();
    }
  }
}
