import pg from 'pg';
import { causeOf, errorCode } from '../database/errors.ts';
import { hostsOf, type Host } from '../database/hosts.ts';
import { SetupError } from '../setup-error.ts';
import { must } from '../support/collections.ts';
import { bytesBehind, READ_REPLICATION, type Replication } from './standbys.ts';

export interface HostState {
  role: 'primary' | 'standby';
  installation: string;
  epoch: number;
  epochBeganAt: Date;
  takesWrites: boolean;
  /** It is a standby, and its primary is sending to it. */
  isReceiving: boolean;
  /** By the primary's clock, of the last commit that it has replayed since it was started. */
  lastReplayedAt: Date | null;
}

export interface StandbyStatus {
  name: string;
  isConnected: boolean;
  lagBytes: number | null;
}

export type HostStatus = { host: string } & (
  | (HostState & { standbys: StandbyStatus[] })
  | { role: 'unknown'; problem: string }
);

const STATE = `
  SELECT CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE 'primary' END AS role, id AS installation, epoch,
    epoch_began_at AS "epochBeganAt", current_setting('transaction_read_only') = 'off' AS "takesWrites",
    EXISTS (SELECT FROM pg_stat_wal_receiver WHERE coalesce(status, 'streaming') = 'streaming') AS "isReceiving",
    pg_last_xact_replay_timestamp() AS "lastReplayedAt"
  FROM installation`;

const STATUS_TIMEOUT_MS = 10_000;
const ignore = (): void => undefined;

export function hostsIn(databaseUrl: string | undefined): Host[] {
  if (databaseUrl) return hostsOf(databaseUrl, 'DATABASE_URL');
  throw new SetupError('This command is for PostgreSQL: the embedded database has no standby. Set DATABASE_URL.');
}

/** On a connection of its own, since `openDatabase` would choose among the hosts. */
export async function atHost<Result>(
  { name, config }: Host,
  use: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = new pg.Client(config).on('error', ignore);
  try {
    await client.connect();
    return await use(client);
  } catch (cause) {
    if (cause instanceof SetupError) throw cause;
    const message =
      errorCode(cause) === '42P01'
        ? `The database at ${name} holds no Millrace data. Check its name in DATABASE_URL, and the user's search path.`
        : `The database at ${name} cannot be used: ${causeOf(cause)}. Check DATABASE_URL, and that it is running.`;
    throw new SetupError(message, { cause });
  } finally {
    await client.end().catch(ignore);
  }
}

export const stateOf = async (client: pg.Client): Promise<HostState> =>
  must((await client.query<HostState>(STATE)).rows[0], 'installation');

async function standbysOf(client: pg.Client): Promise<StandbyStatus[]> {
  const primary = must((await client.query<Replication>(READ_REPLICATION)).rows[0], 'position of the log');
  return primary.standbys.map((standby) => {
    const { name, isConnected } = standby;
    return { name, isConnected, lagBytes: bytesBehind(primary, standby) };
  });
}

function statusOf({ name: host, config }: Host): Promise<HostStatus> {
  return atHost({ name: host, config: { ...config, query_timeout: STATUS_TIMEOUT_MS } }, async (client) => {
    const state = await stateOf(client);
    return { host, ...state, standbys: state.role === 'primary' ? await standbysOf(client) : [] };
  }).catch((error: unknown) => ({ host, role: 'unknown', problem: causeOf(error) }) as const);
}

/** Asks every host that the address lists. It changes nothing. */
export const readHostStatus = async (databaseUrl: string | undefined): Promise<HostStatus[]> =>
  Promise.all(hostsIn(databaseUrl).map(statusOf));
