import { setTimeout as sleep } from 'node:timers/promises';
import { createPostgresBackend, runMigrations, withBackend } from 'bullmq';
import type pg from 'pg';
import { adoptRestoredJobs } from '../backup/restored-jobs.ts';
import type { Database } from '../database/database.ts';
import { isUnavailable } from '../database/errors.ts';
import { statement } from '../database/sql.ts';
import { SetupError } from '../setup-error.ts';
import { must } from '../support/collections.ts';
import { report } from '../support/report.ts';

/** Unless the work is `done`, it is tried again after a pause, with this data. So it is if the work throws. */
export type Verdict<Data> = 'done' | { again: Data };

export interface QueueOptions<Data> {
  /** One word, such as `mail`. */
  name: string;
  /** On each node. */
  concurrency: number;
  /** It may be run twice for one job, if a node dies. The queue never gives a job up. */
  work(data: Data): Promise<Verdict<Data>>;
}

export interface BackgroundQueue<Data> {
  /** An id that it has had within a day is passed over. The data is stored as `jsonb`. */
  add(id: string, data: Data): Promise<void>;
  /** Waits for the jobs in hand. */
  close(): Promise<void>;
}

/** For the worker, the queue, and the one that listens. */
const CONNECTIONS = 4;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 5 * 60_000;
const ENDLESS = 2 ** 31 - 1;
/** A finished job is what keeps a producer that died half way from having the work done twice. */
const FINISHED_KEPT_SECONDS = 24 * 3600;

const OWN_SCHEMA = statement<{ name: string }>('SELECT current_schema() AS name');

const { Queue, Worker } = withBackend(createPostgresBackend);
const pauseMs = (failures: number): number => Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS);

async function migrate(pool: pg.Pool): Promise<void> {
  const client = await pool.connect();
  try {
    await runMigrations(client);
  } finally {
    client.release();
  }
}

/** BullMQ pauses only after a refused connection. After any other failure, such as a standby's, it would ask again at once. */
function failSlowly(pool: pg.Pool): void {
  const query = pool.query.bind(pool) as (...args: unknown[]) => Promise<unknown>;
  const pause = async (error: unknown): Promise<never> => {
    if (isUnavailable(error)) await sleep(FIRST_PAUSE_MS);
    throw error;
  };
  Object.assign(pool, { query: (...args: unknown[]) => query(...args).catch(pause) });
}

async function openPool(database: Database, name: string): Promise<pg.Pool> {
  // As a start-up option, it would lose against one in DATABASE_URL.
  const pool = database.sessionPool(CONNECTIONS, (client) => client.query('SET search_path TO bullmq'));
  failSlowly(pool);
  try {
    await migrate(pool);
    return pool;
  } catch (error) {
    await pool.end();
    throw new SetupError(
      `The queue for ${name} cannot be set up: ${(error as Error).message}. It lives in the schema "bullmq": ` +
        "check that the database's user has the right CREATE on the database.",
      { cause: error },
    );
  }
}

/**
 * A BullMQ queue in Millrace's own database, with this node's worker on it. Every node adds to the one queue, and works
 * on it. Import this file lazily, so that a server with no such work does not load the library.
 */
export async function openQueue<Data extends object>(
  database: Database,
  options: QueueOptions<Data>,
): Promise<BackgroundQueue<Data>> {
  const complain = (error: unknown): void => report(`Work on ${options.name} failed, and will be tried again`, error);
  // Installations that share a database share BullMQ's schema too.
  const [schema] = await database.transaction((sql) => sql.run(OWN_SCHEMA));
  const name = `millrace-${options.name}-${encodeURIComponent(must(schema, 'schema').name)}`;
  const connection = await openPool(database, options.name);
  const queue = new Queue<object>(name, {
    connection,
    defaultJobOptions: {
      attempts: ENDLESS,
      backoff: { type: 'custom' },
      stackTraceLimit: 1,
      removeOnComplete: { age: FINISHED_KEPT_SECONDS },
    },
  }).on('error', complain);
  const worker = new Worker<Data>(
    name,
    async (job) => {
      const verdict = await options.work(job.data).catch((error: unknown) => {
        complain(error);
        return { again: job.data };
      });
      if (verdict === 'done') return;
      if (verdict.again !== job.data) await job.updateData(verdict.again);
      throw new Error('Not done yet');
    },
    {
      connection,
      concurrency: options.concurrency,
      maxStalledCount: ENDLESS,
      runRetryDelay: FIRST_PAUSE_MS,
      settings: { backoffStrategy: pauseMs },
    },
  ).on('error', complain);
  const close = async (): Promise<void> => {
    await Promise.all([worker.close(), queue.close()]);
    await connection.end();
  };
  try {
    await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);
    await adoptRestoredJobs(database, options.name, (jobId, data) => queue.add(options.name, data, { jobId }));
  } catch (error) {
    await close();
    throw error;
  }
  return {
    // `addBulk` makes two temporary tables at every call, which bloats the catalogue.
    async add(jobId, data) {
      await queue.add(options.name, data, { jobId });
    },
    close,
  };
}
