// Citus has no snapshot of a whole cluster: each worker takes its own when a transaction first reaches it. A follow-up
// that moved between two of those moments would be lost. So writes are held until all workers have been reached.
import { setTimeout as pause } from 'node:timers/promises';
import type { Database } from '../database/database.ts';
import { isLockTimeout, isRace } from '../database/errors.ts';
import { SetupError } from '../setup-error.ts';
import { LongTransaction } from './long-transaction.ts';

interface CitusTable {
  name: string;
  /** Tables with the same one are on the same workers. */
  placing: number;
}

/** Most transactions begin with `instance`, so locking it first lets them finish. */
const TABLES = `
  SELECT logicalrelid::text AS name, colocationid AS placing FROM pg_dist_partition JOIN pg_class c ON c.oid = logicalrelid
  WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
  ORDER BY relname <> 'instance', relname`;

/** Below the time after which PostgreSQL looks for a deadlock, so it is the export that gives way. */
const LOCK_WAIT_MS = 400;
const TRIES = 40;

async function holdWrites(lock: LongTransaction, tables: CitusTable[]): Promise<boolean> {
  try {
    await lock.run(`SET LOCAL lock_timeout = ${LOCK_WAIT_MS}`);
    await lock.run(`LOCK TABLE ${tables.map(({ name }) => name).join(', ')} IN EXCLUSIVE MODE`);
    return true;
  } catch (error) {
    if (isLockTimeout(error) || isRace(error)) return false;
    throw error;
  }
}

async function reachWorkers(reader: LongTransaction, tables: CitusTable[]): Promise<void> {
  // One connection to each worker: another would have a snapshot of its own.
  await reader.run(`
    SET LOCAL citus.multi_shard_modify_mode = sequential; SET LOCAL citus.max_adaptive_executor_pool_size = 1;
    SET LOCAL citus.select_opens_transaction_block = on`);
  for (const name of new Map(tables.map((table) => [table.placing, table.name])).values()) {
    await reader.run(`SELECT 1 FROM ${name} LIMIT 1`);
  }
}

async function tryToAlign(database: Database, reader: LongTransaction): Promise<boolean> {
  const lock = await LongTransaction.begin(database, 'READ COMMITTED');
  try {
    const tables = (await lock.has('pg_catalog.pg_dist_partition')) ? await lock.run<CitusTable>(TABLES) : [];
    if (tables.length === 0) return true;
    if (!(await holdWrites(lock, tables))) return false;
    await reachWorkers(reader, tables);
    // This fails if the locks were lost meanwhile.
    await lock.runner.commitTransaction();
    return true;
  } finally {
    await lock.end();
  }
}

/** Has `reader`, which must have no snapshot yet, see one moment on all workers. It does nothing unless on Citus. */
export async function alignSnapshots(database: Database, reader: LongTransaction): Promise<void> {
  if (database.embedded) return;
  for (let tries = 0; tries < TRIES; tries++) {
    if (await tryToAlign(database, reader)) return;
    await pause(LOCK_WAIT_MS);
  }
  throw new SetupError(
    'An export from Citus must lock all tables for a moment, but a long transaction is in the way. End it, or try later.',
  );
}
