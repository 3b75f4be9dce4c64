import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';

export type Env = Record<string, string | undefined>;

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/** Standard input closes however the spec's process ends, so no child outlives it. */
const DIE_WITH_PARENT = `data:text/javascript,${encodeURIComponent(`
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.stdin.on('end', () => process.kill(process.pid, 'SIGKILL')).resume().unref();
`)}`;

/** Only what is given: the developer's own DATABASE_URL or MILLRACE_URL must never reach a program under test. */
export const isolated = (env: Env): Env => ({ PATH: process.env.PATH, TMPDIR: process.env.TMPDIR, ...env });

/** A Node program that runs until it is signalled. */
export class Child {
  /** Its standard output and error, as they came. */
  output = '';
  readonly exited: Promise<Exit>;
  private readonly process: ChildProcessWithoutNullStreams;

  constructor(args: string[], options: { env: Env; cwd?: string }) {
    const env = isolated(options.env);
    this.process = spawn(process.execPath, ['--import', DIE_WITH_PARENT, ...args], { cwd: options.cwd, env });
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => (this.output += text));
    }
    this.exited = once(this.process, 'close').then(([code, signal]) => ({ code, signal }));
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  /** Resolves once it has printed this text to standard output. Rejects, with all that it printed, if it ends first. */
  printed(text: string): Promise<void> {
    return new Promise((resolve, reject) => {
      const look = () => {
        if (!this.output.includes(text)) return;
        this.process.stdout.off('data', look);
        resolve();
      };
      this.process.stdout.on('data', look);
      look();
      void this.exited.then(() => reject(new Error(`It ended before it printed "${text}":\n${this.output}`)));
    });
  }

  kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<Exit> {
    this.process.kill(signal);
    return this.exited;
  }
}
