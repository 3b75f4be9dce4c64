import 'reflect-metadata';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { parseInstant, TimeError } from '@millrace/bpmn';
import { ConsoleLogger } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { ApiKeys, newSecret } from './access/api-keys.service.ts';
import { readAccessConfig } from './access/config.ts';
import { FirstAccess } from './accounts/first-access.ts';
import type { Database } from './database/database.ts';
import { causeOf, errorCode, isUnavailable } from './database/errors.ts';
import { openDatabase, type DatabaseOptions } from './database/open.ts';
import { newerSchema } from './database/schema.ts';
import { configureHttp, createAdapter } from './http/fastify.ts';
import { readLimits } from './limits.ts';
import { readMailConfig } from './mail/config.ts';
import { readOutboundPolicy } from './outbound/index.ts';
import { showEpoch } from './region/epoch-header.ts';
import { Fence, seenAtStart } from './region/fence.ts';
import { Succession } from './region/succession.ts';
import { ServerModule } from './server.module.ts';
import { SetupError } from './setup-error.ts';
import { report } from './support/report.ts';
import { Shutdown } from './support/shutdown.ts';
import { DatabaseClock, TestClock, type Clock } from './time/clock.ts';

export interface ServerOptions extends DatabaseOptions {
  host: string;
  /** 0 takes any free one. */
  port: number;
  /** An administrator's key to all namespaces. It is never stored. */
  apiKey?: string;
  /** Stops the clock, so that only `clock:advance` moves it. */
  testClock?: boolean;
  /** Adds the demo's people, and lets whoever opens `signInLink()` switch between them. */
  demo?: boolean;
  /** Where limits and `MILLRACE_TEST_CLOCK_START` are read. Defaults to the environment. */
  env?: NodeJS.ProcessEnv;
}

export interface RunningServer {
  url: string;
  /** Set only by the start that made it. Only its hash is kept, so show it now. */
  firstKey?: string;
  /** An administrator's key that ends with this process. */
  temporaryKey(): string;
  /** Makes an administrator's one-time link: in the demo, and for as long as no administrator has a password. */
  signInLink(): Promise<string | undefined>;
  /** Fails `/readyz`, and resolves after `MILLRACE_LIMIT_DRAIN_MS`. It serves on until it is closed. */
  drain(this: void): Promise<void>;
  /** Resolves if a newer version migrates the database. This server can then do nothing more, and should be closed. */
  outdated: Promise<SetupError>;
  /** Answers the requests in hand, ends long polls, and closes the database. */
  close(this: void): Promise<void>;
}

const IDLE_CHECK_MS = 20;
const CLOSE_DEADLINE_MS = 10_000;

function testClockStart(text: string): number {
  try {
    return Math.max(0, parseInstant(text));
  } catch (error) {
    throw error instanceof TimeError ? new SetupError(`MILLRACE_TEST_CLOCK_START: ${error.message}`) : error;
  }
}

async function openClock(database: Database, { testClock, env = process.env }: ServerOptions): Promise<Clock> {
  const clock = new DatabaseClock(database);
  await clock.sync();
  const start = env.MILLRACE_TEST_CLOCK_START;
  return testClock ? TestClock.open(database, start ? testClockStart(start) : clock.now()) : clock;
}

async function listen(app: NestFastifyApplication, { host, port }: ServerOptions): Promise<string> {
  await app.init();
  try {
    await app.getHttpAdapter().getInstance().listen({ host, port });
  } catch (error) {
    const code = errorCode(error);
    if (code === 'EADDRINUSE')
      throw new SetupError(`Port ${port} is in use. Stop what uses it, or choose another with --port.`);
    throw new SetupError(`Millrace cannot listen on ${host} port ${port} (${code}). Check --host and --port.`, {
      cause: error,
    });
  }
  const { port: taken } = app.getHttpServer().address() as AddressInfo;
  const reachable = host === '0.0.0.0' ? '127.0.0.1' : host === '::' ? '::1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${taken}`;
}

async function close(app: NestFastifyApplication): Promise<void> {
  const [shutdown, server] = [app.get(Shutdown), app.getHttpServer()];
  shutdown.begin();
  // A connection that is kept alive would hold the server open long after its last answer.
  const idle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
  const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_DEADLINE_MS);
  await app.close();
  clearInterval(idle);
  clearTimeout(deadline);
  await shutdown.finished();
}

/** A node that is serving already must not end for want of a link, which `millrace admin-link` also makes. */
function doWithoutLink(error: unknown): undefined {
  if (!isUnavailable(error)) throw error;
  report('Making a sign-in link failed', error);
  return undefined;
}

/** It serves one epoch. `temporaryKeys` holds those of the nodes before it, and it adds its own. */
async function startNode(options: ServerOptions, fence: Fence, temporaryKeys: string[]): Promise<RunningServer> {
  const limits = readLimits(options.env ?? process.env);
  const mailConfig = readMailConfig(options.env ?? process.env);
  const access = readAccessConfig(options.env ?? process.env, options.demo === true);
  const outbound = readOutboundPolicy(options.env ?? process.env);
  const database = await openDatabase(options, { migrate: true, connections: limits.connections });
  let app: NestFastifyApplication | undefined;
  let closed: Promise<void> | undefined;
  const closeAll = (): Promise<void> => (closed ??= Promise.resolve(app && close(app)).finally(() => database.close()));
  try {
    const epoch = await fence.enclose(database);
    const module = ServerModule.on(database, await openClock(database, options), limits, mailConfig, access, outbound);
    const logger = new ConsoleLogger({
      prefix: 'Millrace',
      logLevels: ['warn', 'error', 'fatal'],
      colors: process.stderr.isTTY === true,
    });
    app = await NestFactory.create<NestFastifyApplication>(module, createAdapter(limits, access), {
      logger,
      bodyParser: false,
      abortOnError: false,
    });
    showEpoch(app, epoch);
    await configureHttp(app);
    const keys = app.get(ApiKeys);
    const apiKey = options.apiKey?.trim();
    if (apiKey) keys.trust(apiKey, 'MILLRACE_API_KEY');
    for (const secret of temporaryKeys) keys.trust(secret, 'temporary key');
    const firstAccess = app.get(FirstAccess);
    if (access.demo) await firstAccess.addPersonas();
    const url = await listen(app, options);
    const signInLink = (): Promise<string | undefined> => firstAccess.linkAtStart(url).catch(doWithoutLink);
    const temporaryKey = (): string => {
      const secret = newSecret();
      keys.trust(secret, 'temporary key');
      temporaryKeys.push(secret);
      return secret;
    };
    const shutdown = app.get(Shutdown);
    const drain = (): Promise<void> => shutdown.drain(limits.drainMs);
    // Background work begins a transaction every second, so this needs no look of its own.
    const outdated = once(database, 'outdated').then(newerSchema);
    // Made last, so that a start that fails does not use up the one chance to show it.
    const firstKey = apiKey ? undefined : await keys.createFirst();
    return { url, firstKey, temporaryKey, signInLink, drain, outdated, close: closeAll };
  } catch (error) {
    await closeAll();
    if (!isUnavailable(error)) throw error;
    throw new SetupError(`The database went away during the start: ${causeOf(error)}. Start again.`, { cause: error });
  }
}

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const seen = seenAtStart(options.env ?? process.env);
  const temporaryKeys: string[] = [];
  const fence = new Fence(seen);
  const first = await startNode(options, fence, temporaryKeys);
  const again = { ...options, port: options.port || Number(new URL(first.url).port) };
  let watch: (node: RunningServer) => RunningServer = (node) => node;
  const outdated = new Promise<SetupError>((resolve) => {
    watch = (node) => {
      void node.outdated.then(resolve);
      return node;
    };
  });
  const nodes = new Succession(watch(first), fence, seen, (next) => startNode(again, next, temporaryKeys).then(watch));
  return {
    url: first.url,
    firstKey: first.firstKey,
    temporaryKey: () => nodes.current.temporaryKey(),
    signInLink: () => nodes.current.signInLink(),
    drain() {
      nodes.end();
      return nodes.current.drain();
    },
    outdated,
    close: () => nodes.close(),
  };
}
