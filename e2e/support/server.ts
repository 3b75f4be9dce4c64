/**
 * The built command as a server of a spec's own.
 *
 *     const server = await startServer({ testClock: true });
 *     afterAll(() => server.dispose());
 *
 *     await server.client().deploy(['order.bpmn']);
 *     await server.restart('SIGKILL');
 *     const { code, stdout } = await server.run(['list', '--json']);
 */
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Millrace, type ClientOptions } from '@millrace/sdk';
import { Child, type Env, type Exit } from './child.ts';
import { builtCommand, freePort, runCommand, type CommandOptions, type CommandResult } from './command.ts';
import { createDatabase } from './postgres.ts';

export interface ServerOptions {
  /** Defaults to a new database in the run's PostgreSQL. With `{ url }`, several servers can share one. With `first start`, it makes an embedded one itself. */
  database?: 'postgres' | 'embedded' | 'first start' | { url: string };
  testClock?: boolean;
  demo?: boolean;
  /** Limits, for example. With `MILLRACE_API_KEY: undefined` the server makes its own first key. */
  env?: Env | ((url: string) => Env);
}

const READY = 'Ready.';

export class TestServer {
  readonly url: string;
  readonly dataDir: string;
  readonly databaseUrl: string | undefined;
  /** An administrator's key for all namespaces: the one in the environment, or else the latest that was printed. */
  apiKey: string;

  private child: Child | undefined;
  private readonly args: string[];
  private readonly env: Env;
  private readonly folder: string;
  private readonly dropDatabase: (() => Promise<void>) | undefined;

  constructor(
    port: number,
    folder: string,
    database: { url?: string; drop?: () => Promise<void> },
    options: ServerOptions,
  ) {
    this.url = `http://127.0.0.1:${port}`;
    this.folder = folder;
    this.dataDir = join(folder, 'data');
    this.databaseUrl = database.url;
    this.dropDatabase = database.drop;
    const env = typeof options.env === 'function' ? options.env(this.url) : options.env;
    this.env = { MILLRACE_API_KEY: randomBytes(24).toString('hex'), DATABASE_URL: database.url, ...env };
    this.apiKey = this.env.MILLRACE_API_KEY ?? '';
    this.args = ['serve', '--port', String(port), '--data', this.dataDir];
    if (options.testClock) this.args.push('--test-clock');
    if (options.demo) this.args.push('--demo');
  }

  /** What it has printed since its latest start. */
  get output(): string {
    return this.child?.output ?? '';
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Starts it again after `kill`, on the same port and database, and resolves once it is ready. */
  async start(): Promise<void> {
    this.child = new Child([await builtCommand(), ...this.args], { env: this.env, cwd: this.folder });
    await this.child.printed(READY);
    this.apiKey = /MILLRACE_API_KEY=(\S+)/.exec(this.output)?.[1] ?? this.apiKey;
  }

  /** Resolves once the process has ended. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<Exit | undefined> {
    return this.child?.kill(signal);
  }

  async restart(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    await this.kill(signal);
    await this.start();
  }

  /** Kills it, and removes the folder and the database that were made for it. */
  async dispose(): Promise<void> {
    await this.kill();
    await this.dropDatabase?.();
    await rm(this.folder, { recursive: true, force: true });
  }

  client(options: ClientOptions = {}): Millrace {
    return new Millrace({ url: this.url, apiKey: this.apiKey, namespace: 'default', ...options });
  }

  /** Runs a command of `millrace` against this server. */
  run(args: string[], options: CommandOptions = {}): Promise<CommandResult> {
    const env = { MILLRACE_URL: this.url, MILLRACE_API_KEY: this.apiKey, DATABASE_URL: this.databaseUrl };
    return runCommand(args, { ...options, env: { ...env, ...options.env } });
  }

  /** Runs `millrace verify` on its database. An embedded one is locked until the server has ended. */
  verify(...args: string[]): Promise<CommandResult> {
    return this.run(['verify', '--data', this.dataDir, ...args]);
  }
}

export async function startServer(options: ServerOptions = {}): Promise<TestServer> {
  const { database: choice = 'postgres' } = options;
  await builtCommand();
  const database =
    choice === 'postgres' ? await createDatabase() : typeof choice === 'string' ? {} : { url: choice.url };
  const folder = await mkdtemp(join(tmpdir(), 'millrace-server-'));
  const server = new TestServer(await freePort(), folder, database, options);
  try {
    if (choice === 'embedded') await (await import('./embedded.ts')).copyBlankDatabase(server.dataDir);
    await server.start();
    return server;
  } catch (error) {
    await server.dispose();
    throw error;
  }
}
