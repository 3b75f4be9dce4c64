import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdtempSync, chownSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { vi } from 'vitest';
import { findPostgres, serverUser } from '../../scripts/postgres/cluster.mjs';

/** Waits for its input to close, which happens however our process ends, and then cleans up. */
const JANITOR = `trap "" INT TERM HUP; cat
  for file in "$1"/*.pid; do kill -KILL $(cat "$file"); done
  for data in "$1"/*.data; do "$2/pg_ctl" stop -D "$data" -m immediate; done
  rm -rf "$1"`;

/** A folder for servers other than PostgreSQL itself. They run as its user, and never outlive the calling process. */
export class Daemons {
  private readonly user = serverUser();
  readonly folder = mkdtempSync(join(this.user ? '/tmp' : tmpdir(), 'millrace-daemons-'));
  private readonly janitor: ChildProcess;
  private readonly cleanedUp: Promise<unknown>;

  constructor() {
    if (this.user) chownSync(this.folder, this.user.uid, this.user.gid);
    const args = ['-c', JANITOR, 'janitor', this.folder, findPostgres() ?? ''];
    this.janitor = spawn('sh', args, { ...this.user, cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
    this.cleanedUp = once(this.janitor, 'exit');
  }

  /** Gives the path. Only the servers' user can enter the folder. */
  write(name: string, content: string): string {
    writeFileSync(join(this.folder, name), content, { mode: 0o644 });
    return join(this.folder, name);
  }

  start(name: string, command: string, args: string[]): ChildProcess {
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    const env = { PATH: ['/usr/bin', '/bin'].join(delimiter), HOME: this.folder, LC_ALL: 'C' };
    const child = spawn(command, args, { ...this.user, cwd: this.folder, env, stdio: ['ignore', log, log] });
    closeSync(log);
    child.once('exit', this.killAtEnd(name, [child.pid]));
    return child;
  }

  /** Gives the function that takes it back. */
  killAtEnd(name: string, pids: (number | undefined)[]): () => void {
    const file = this.write(`${name}.pid`, pids.join(' '));
    return () => rmSync(file, { force: true });
  }

  /** Tries until `attempt` does not throw. If that never happens, the error has the end of these servers' logs. */
  async until<Result>(names: string[], attempt: () => Promise<Result>): Promise<Result> {
    try {
      return await vi.waitFor(attempt, { timeout: 120_000, interval: 100 });
    } catch (cause) {
      const logs = names
        .map((name) => join(this.folder, `${name}.log`))
        .filter((file) => existsSync(file))
        .map((file) => `${file}:\n${readFileSync(file, 'utf8').slice(-3000)}`);
      throw new Error([(cause as Error).message, ...logs].join('\n\n'), { cause });
    }
  }

  async stop(): Promise<void> {
    this.janitor.stdin?.end();
    await this.cleanedUp;
  }
}
