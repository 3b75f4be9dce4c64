import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFile, mkdtemp, rm, rmdir, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

const TMPFS = 0x01021994;
const ZEROS = Buffer.alloc(8 * 1024 * 1024);

/** Waits for its input to close, which happens however our process ends. The disk is busy until PostgreSQL has stopped. */
const JANITOR = 'trap "" INT TERM HUP; cat; for try in $(seq 60); do umount "$1" && break; sleep 1; done; rmdir "$1"';

/** A file system in memory, of a fixed size, which can be filled without harm to the machine's own. */
export class SmallDisk {
  private readonly janitor;
  private readonly unmounted: Promise<unknown>;

  private constructor(
    readonly folder: string,
    private readonly bytes: number,
  ) {
    const stdio: ['pipe', 'ignore', 'ignore'] = ['pipe', 'ignore', 'ignore'];
    this.janitor = spawn('sh', ['-c', JANITOR, 'janitor', folder], { cwd: '/', detached: true, stdio });
    this.unmounted = once(this.janitor, 'exit');
  }

  /** Only root on Linux may. Anyone else gets the reason why not. */
  static async mount(mebibytes: number): Promise<SmallDisk | { refusal: string }> {
    // Root's own temporary folder may be closed to PostgreSQL's user.
    const folder = await mkdtemp('/tmp/millrace-disk-');
    try {
      await promisify(execFile)('mount', ['-t', 'tmpfs', '-o', `size=${mebibytes}m,mode=755`, 'millrace', folder]);
      return new SmallDisk(folder, mebibytes * 1024 * 1024);
    } catch (error) {
      await rmdir(folder);
      const { stderr, message } = error as { stderr?: string; message: string };
      return { refusal: `it needs a tmpfs of its own, which takes root on Linux (${stderr?.trim() || message})` };
    }
  }

  /** Takes all the room that is left. */
  async fill(): Promise<void> {
    const { type, blocks, bsize } = await statfs(this.folder);
    if (type !== TMPFS || blocks * bsize !== this.bytes)
      throw new Error(`${this.folder} is no longer the small disk, so it is not filled.`);
    try {
      for (let written = 0; written <= this.bytes; written += ZEROS.length) await appendFile(this.filler, ZEROS);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
    }
  }

  free(): Promise<void> {
    return rm(this.filler, { force: true });
  }

  async unmount(): Promise<void> {
    this.janitor.stdin.end();
    await this.unmounted;
  }

  private get filler(): string {
    return join(this.folder, 'filler');
  }
}
