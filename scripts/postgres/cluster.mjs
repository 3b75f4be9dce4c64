import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chown, mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findPostgres, missingPostgresMessage } from './binaries.mjs';

export { findPostgres };

/**
 * @typedef {object} Cluster
 * @property {string} url The superuser's address for the database `postgres`.
 * @property {number} port
 * @property {string} binDir
 * @property {string} dataDir
 * @property {string} logFile
 * @property {() => Promise<unknown>} crash Ends the server at once, with no checkpoint, so that it must recover from its log.
 * @property {() => Promise<unknown>} shutDown Ends the server cleanly, having sent its standbys everything.
 * @property {() => Promise<unknown>} start Starts it again, on the same port.
 * @property {() => Promise<boolean>} isRunning
 * @property {() => Promise<void>} stop Ends the server and removes its folder.
 */

const run = promisify(execFile);
const PORT_ATTEMPTS = 5;

/** Waits for its input to close, which happens however our process ends, SIGKILL included, and then cleans up. */
const JANITOR = 'trap "" INT TERM HUP; cat; "$1/pg_ctl" stop -D "$3" -m immediate; rm -rf "$2"';

/** @returns {{ uid: number, gid: number } | undefined} Who runs the server, if not we: PostgreSQL refuses root. */
export function serverUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (/** @type {string} */ flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** @param {Promise<unknown>} command @returns {Promise<boolean>} */
const succeeds = (command) => command.then(() => true).catch(() => false);

/** @returns {Promise<number>} */
async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/**
 * Someone else may take a free port before the server does, so it tries a few.
 * @param {(port: number) => Promise<unknown>} start
 * @param {string} logFile
 * @returns {Promise<number>}
 */
async function startOnFreePort(start, logFile) {
  for (let attempt = 1; ; attempt++) {
    const port = await freePort();
    try {
      await start(port);
      return port;
    } catch (cause) {
      const log = await readFile(logFile, 'utf8').catch(() => '');
      if (attempt === PORT_ATTEMPTS || !log.includes('could not bind')) {
        throw new Error(`PostgreSQL did not start:\n${log}`, { cause });
      }
    }
  }
}

/**
 * Fills `dataDir` with a copy that streams from `primary`, asynchronously.
 * @param {Cluster} primary
 * @param {string | undefined} slot
 * @param {string} dataDir
 * @param {{ env: NodeJS.ProcessEnv }} options
 */
function copyAsStandby({ url, port, binDir }, slot, dataDir, options) {
  const source = ['-h', '127.0.0.1', '-p', String(port), '-U', 'postgres', ...(slot ? ['-C', '-S', slot] : [])];
  const env = { ...options.env, PGPASSWORD: new URL(url).password };
  return run(join(binDir, 'pg_basebackup'), [...source, '-D', dataDir, '-R', '-N', '-c', 'fast'], { ...options, env });
}

/**
 * Starts a PostgreSQL of the caller's own: in a temporary folder, on a free loopback port, with a random password and
 * with fsync on. It never outlives the calling process.
 * @param {{ settings?: Record<string, string | number>, standbyOf?: Cluster, slot?: string, dataDir?: string }} [options]
 * `settings` are added to postgresql.conf. With `standbyOf` it is a standby of that server, on a new replication `slot` if
 * one is named. `dataDir` is a new folder elsewhere for the data, which the caller removes.
 * @returns {Promise<Cluster>}
 */
export async function startCluster({ settings = {}, standbyOf, slot, dataDir: elsewhere } = {}) {
  const binDir = findPostgres();
  if (!binDir) throw new Error(missingPostgresMessage());
  const user = serverUser();
  // Root's own temporary folder may be closed to the server's user.
  const folder = await mkdtemp(join(user ? '/tmp' : tmpdir(), 'millrace-postgres-'));
  if (user) await chown(folder, user.uid, user.gid);
  const asServer = { ...user, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  const dataDir = elsewhere ?? join(folder, 'data');

  const janitor = spawn('sh', ['-c', JANITOR, 'janitor', binDir, folder, dataDir], {
    ...asServer,
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const cleanedUp = once(janitor, 'exit');
  janitor.unref();
  const stop = async () => {
    janitor.ref();
    janitor.stdin.end();
    await cleanedUp;
  };

  try {
    await mkdir(dataDir, { mode: 0o700 });
    if (user) await chown(dataDir, user.uid, user.gid);
    const password = standbyOf ? new URL(standbyOf.url).password : randomBytes(16).toString('hex');
    const inFolder = { ...asServer, cwd: folder };
    await writeFile(join(folder, 'password'), password, { mode: 0o644 });
    const initdb = ['-D', dataDir, '-U', 'postgres', '--pwfile=password', '-A', 'scram-sha-256', '-E', 'UTF8', '-N'];
    await (standbyOf
      ? copyAsStandby(standbyOf, slot, dataDir, inFolder)
      : run(join(binDir, 'initdb'), initdb, inFolder));

    const all = { listen_addresses: '127.0.0.1', unix_socket_directories: '', max_connections: 300, ...settings };
    const lines = Object.entries(all).map(([name, value]) => `${name} = '${String(value).replaceAll("'", "''")}'\n`);
    await writeFile(join(dataDir, 'postgresql.conf'), lines.join(''), { flag: 'a' });

    const logFile = join(folder, 'log');
    const control = (/** @type {string[]} */ ...args) =>
      run(join(binDir, 'pg_ctl'), [...args, '-D', dataDir], inFolder);
    const startOn = (/** @type {number} */ port) => control('start', '-w', '-l', logFile, '-o', `-p ${port}`);
    const port = await startOnFreePort(startOn, logFile);
    return {
      url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
      port,
      binDir,
      dataDir,
      logFile,
      crash: () => control('stop', '-w', '-m', 'immediate'),
      shutDown: () => control('stop', '-w', '-m', 'fast'),
      start: () => startOn(port),
      isRunning: () => succeeds(control('status')),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
