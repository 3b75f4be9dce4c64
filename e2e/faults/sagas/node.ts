import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { freePort } from '../../support/command.ts';
import { Link } from './link.ts';
import { Mortal } from './programs.ts';

/** Its input closes however the spec's process ends. A stopped node could not notice that by itself. */
const FREEZER = 'trap "" INT TERM HUP; kill -STOP "$1"; echo; cat; kill -CONT "$1"';

export interface NodeOptions {
  /** The path of the `millrace` command. */
  command: string;
  databaseUrl: string;
  apiKey: string;
}

/** A server in a process of its own, with a link on either side. */
export class FaultyNode {
  private constructor(
    readonly program: Mortal,
    readonly toClients: Link,
    readonly toDatabase: Link,
  ) {}

  /** It is not started yet. */
  static async prepare({ command, databaseUrl, apiKey }: NodeOptions): Promise<FaultyNode> {
    const [port, url] = [await freePort(), new URL(databaseUrl)];
    const toDatabase = await Link.to(url.hostname, Number(url.port || 5432));
    url.host = `127.0.0.1:${toDatabase.port}`;
    const program = new Mortal('Ready.', () => ({
      args: [command, 'serve', '--port', String(port)],
      env: { DATABASE_URL: url.href, MILLRACE_API_KEY: apiKey },
    }));
    return new FaultyNode(program, await Link.to('127.0.0.1', port), toDatabase);
  }

  get url(): string {
    return `http://127.0.0.1:${this.toClients.port}`;
  }

  /** Stops the process, with its connections open and its locks held, until `meanwhile` is done. */
  async frozen(meanwhile: () => Promise<unknown>): Promise<void> {
    const { pid, output } = this.program;
    if (pid === undefined) throw new Error(`The node is not running:\n${output}`);
    const freezer = spawn('sh', ['-c', FREEZER, 'freezer', String(pid)], { stdio: ['pipe', 'pipe', 'inherit'] });
    const thawed = once(freezer, 'exit');
    try {
      await once(freezer.stdout, 'data');
      await meanwhile();
    } finally {
      freezer.stdin.end();
      await thawed;
    }
  }

  async dispose(): Promise<void> {
    await this.program.kill();
    await Promise.all([this.toClients.close(), this.toDatabase.close()]);
  }
}
