// The worker thread that runs PGlite. It is JavaScript because Node 20 cannot start a thread from TypeScript.
import fs from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

/** @typedef {import('./session.ts').ThreadReport} ThreadReport */
/** @typedef {{ nfd: number, node: { mode: number } }} OpenFile */
/** @typedef {{ write(...args: unknown[]): number, fsync?(file: OpenFile): number }} FileOperations */

/** The exit status by which PGlite unwinds to its main loop after an ordinary SQL error. */
const SQL_ERROR_STATUS = 100;
/** EIO, as WASI numbers it. PostgreSQL answers a failed sync by stopping, which is the only safe answer. */
const IO_ERROR = 29;
const LOG_LINES_KEPT = 6;

const SETTINGS = [
  // PGlite's fdatasync does nothing and cannot be replaced through its file system; fsync can.
  'wal_sync_method=fsync',
  'min_wal_size=64MB',
  'log_min_messages=fatal',
  'log_min_error_statement=panic',
  'search_path="$user", public',
  'timezone=UTC',
];

/** @type {string[]} */
const log = [];
let bytesWritten = 0;

/** @param {ThreadReport} message @returns {void} */
function report(message) {
  parentPort?.postMessage(message);
}

/** @param {unknown} cause @returns {never} */
function die(cause) {
  const message = typeof cause === 'object' && cause !== null && 'message' in cause ? cause.message : cause;
  report({ type: 'failed', reason: [...log, String(message)].join('\n') });
  process.exit(1);
}

/** @param {OpenFile} file @returns {number} */
function syncToDisk(file) {
  // Windows syncs neither folders nor files that are open for reading only.
  try {
    fs.fsyncSync(file.nfd);
    return 0;
  } catch (error) {
    const unsupported = process.platform === 'win32' && /** @type {NodeJS.ErrnoException} */ (error).code === 'EPERM';
    return unsupported ? 0 : IO_ERROR;
  }
}

class DurableFileSystem extends NodeFS {
  /** @override @type {NodeFS['init']} */
  async init(database, options) {
    const { emscriptenOpts } = await super.init(database, options);
    emscriptenOpts.preRun?.push((module) => {
      const operations = /** @type {FileOperations} */ (Reflect.get(module.NODEFS, 'stream_ops'));
      const write = operations.write.bind(operations);
      operations.fsync = syncToDisk;
      operations.write = (...args) => {
        const length = write(...args);
        bytesWritten += length;
        return length;
      };
    });
    const instantiate = emscriptenOpts.instantiateWasm;
    /** @param {{ env: Record<string, unknown> }} imports @param {unknown} done */
    emscriptenOpts.instantiateWasm = (imports, done) => {
      // An alarm can ring only between statements, where one connection's idle time-out would end everyone's session.
      imports.env._setitimer_js = () => 0;
      return instantiate?.(imports, done);
    };
    return { emscriptenOpts };
  }
}

/**
 * PGlite swallows a crash and carries on with whatever is left in memory. Only recovery from the log is safe then.
 * @param {PGlite} database
 * @returns {void}
 */
function stopOnCrash({ Module: module }) {
  const handleMessage = module._PostgresMainLoopOnce;
  module._PostgresMainLoopOnce = () => {
    try {
      handleMessage();
    } catch (error) {
      if (/** @type {{ status?: number }} */ (error).status === SQL_ERROR_STATUS) throw error;
      die(error);
    }
  };
}

/** @param {PGlite} database @param {Uint8Array} request @returns {Promise<Uint8Array>} */
async function execute(database, request) {
  /** @type {Uint8Array[]} */
  const chunks = [];
  await database.execProtocolRawStream(request, { syncToFs: false, onRawData: (bytes) => chunks.push(bytes.slice()) });
  // A copy of its own: posting a view of Node's shared buffer pool would copy the whole pool.
  return chunks.length === 1 && chunks[0] ? chunks[0] : new Uint8Array(Buffer.concat(chunks));
}

const database = await PGlite.create({
  fs: new DurableFileSystem(workerData.clusterDir),
  startParams: [
    ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'), // -F turns fsync off
    ...SETTINGS.flatMap((setting) => ['-c', setting]),
  ],
  onStderr: (line) => {
    if (log.push(line) > LOG_LINES_KEPT) log.shift();
    return true;
  },
}).catch(die);
stopOnCrash(database);
log.length = 0;

parentPort?.on('message', (/** @type {Uint8Array | 'close'} */ request) => {
  if (request === 'close') {
    database.close().then(() => process.exit(0), die);
    return;
  }
  execute(database, request).then((answer) => {
    report({ type: 'answered', answer, bytesWritten });
    bytesWritten = 0;
  }, die);
});
bytesWritten = 0;
report({ type: 'ready' });
