import type pg from 'pg';
import { must } from '../support/collections.ts';
import { cutOffIfSilent } from './cut-off.ts';

/**
 * Asked of a host that takes writes, at each probe and on each new connection. It throws to refuse the host.
 * It may leave nothing in the session, not even a named statement.
 */
export type Check = (client: pg.ClientBase) => Promise<void>;

export interface Sighting {
  takesWrites: boolean;
  isStandby: boolean;
  /** Commits have been waiting for a synchronous standby. */
  isStalled: boolean;
  /** What answers is not PostgreSQL itself, but something like PgBouncer. */
  isPooled: boolean;
  /** The same by whichever way a running server's database is reached. */
  identity: string;
  /** Each promotion begins a later one. */
  timeline: number;
}

export interface ProbeOptions {
  checks: Check[];
  /** Only needed to choose among hosts. Not everything that speaks PostgreSQL has one. */
  readsTimeline: boolean;
}

const SILENCE_SECONDS = 5;
const LONGEST_SECONDS = 30;

const STATE = `
  SELECT current_setting('transaction_read_only') = 'off' AS takes_writes, pg_is_in_recovery() AS is_standby,
    pg_backend_pid() AS pid, current_database() || extract(epoch FROM pg_postmaster_start_time()) AS identity,
    EXISTS (
      SELECT FROM pg_stat_get_activity(NULL)
      WHERE wait_event = 'SyncRep' AND query = 'COMMIT' AND query_start < now() - interval '${SILENCE_SECONDS} s'
    ) AS is_stalled`;

interface State {
  takes_writes: boolean;
  is_standby: boolean;
  pid: number;
  identity: string;
  is_stalled: boolean;
}

const WAL_FILE = 'SELECT pg_walfile_name(pg_current_wal_lsn()) AS name';

async function timelineOf(client: pg.Client): Promise<number> {
  const { rows } = await client.query<{ name: string }>(WAL_FILE);
  return Number.parseInt(must(rows[0], 'WAL file').name.slice(0, 8), 16);
}

/** Rejects if the host is silent, on `others` too, or if a check refuses it. */
export async function probe(
  client: pg.Client,
  { checks, readsTimeline }: ProbeOptions,
  others: pg.Client[],
): Promise<Sighting> {
  const spare = cutOffIfSilent(client, others, SILENCE_SECONDS, LONGEST_SECONDS);
  try {
    const state = must((await client.query<State>(STATE)).rows[0], 'state of the host');
    const { takes_writes: takesWrites, is_standby: isStandby, is_stalled: isStalled, identity } = state;
    // A pooler makes up the process id that it gives a client.
    const isPooled = state.pid !== (client as pg.Client & { processID: number }).processID;
    for (const check of takesWrites ? checks : []) await check(client);
    const timeline = takesWrites && readsTimeline ? await timelineOf(client) : 0;
    return { takesWrites, isStandby, isStalled, isPooled, identity, timeline };
  } finally {
    spare();
  }
}
