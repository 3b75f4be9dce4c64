import { setTimeout as delay } from 'node:timers/promises';
import type pg from 'pg';
import { causeOf } from '../database/errors.ts';
import type { Host } from '../database/hosts.ts';
import { Sql } from '../database/sql.ts';
import { SetupError } from '../setup-error.ts';
import { atHost, hostsIn, stateOf, type HostState } from './host-status.ts';
import { raiseEpoch } from './raise-epoch.ts';

export interface PromoteOptions {
  databaseUrl: string | undefined;
  /** `host:port`, where the address lists several. */
  host?: string;
  /** Other means have made it a primary, so only the epoch is left to raise. */
  alreadyPromoted?: boolean;
  /** Promotes it though its primary still sends to it. */
  force?: boolean;
  /** The lowest epoch that will do. */
  epoch?: number;
}

export interface Promotion extends Pick<HostState, 'installation' | 'epoch' | 'lastReplayedAt'> {
  host: string;
  previousEpoch: number;
}

/** Nodes take no host that has this on. It outlives a crash of this command, so none can slip in before the new epoch. */
const GATE = 'default_transaction_read_only';
const GATE_TRIES = 250;
const GATE_PAUSE_MS = 20;
/** A standby first replays all that it has received. */
const PROMOTION_SECONDS = 3600;

const MAY_PROMOTE = `
  has_function_privilege('pg_promote(boolean, integer)', 'EXECUTE') AND has_function_privilege('pg_reload_conf()', 'EXECUTE')
  AND has_parameter_privilege('${GATE}', 'ALTER SYSTEM')`;

const holds = async (client: pg.Client, condition: string): Promise<boolean> =>
  (await client.query<{ ok: boolean }>(`SELECT ${condition} AS ok`)).rows[0]?.ok === true;

function chooseHost({ databaseUrl, host }: PromoteOptions): Host {
  const hosts = hostsIn(databaseUrl);
  const [chosen, ...others] = hosts.filter(({ name }) => name === (host ?? name));
  if (chosen && others.length === 0) return chosen;
  const names = hosts.map(({ name }) => name).join(', ');
  if (host !== undefined && !chosen) throw new SetupError(`--host must be one of DATABASE_URL's hosts: ${names}.`);
  throw new SetupError(`Say which host to promote with --host. DATABASE_URL lists ${names}.`);
}

async function refuseMistakes(
  client: pg.Client,
  name: string,
  state: HostState,
  options: PromoteOptions,
): Promise<void> {
  if (state.role === 'primary') {
    if (options.alreadyPromoted) return;
    throw new SetupError(
      `${name} is a primary, at epoch ${state.epoch}. Name the standby instead. If this was the standby, and was promoted ` +
        'by other means or by a run of this command that did not finish, add --already-promoted.',
    );
  }
  if (options.alreadyPromoted) {
    throw new SetupError(`${name} is still a standby. Wait for its promotion to end, or leave out --already-promoted.`);
  }
  if (state.isReceiving && !options.force) {
    throw new SetupError(
      `${name} is still receiving from its primary, whose further commits would be lost. Stop the old primary first. ` +
        'If you cannot reach it, add --force.',
    );
  }
  if (await holds(client, `EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')`)) {
    throw new SetupError(
      `${name} is a Citus coordinator, and would go on writing to the old region's workers. Promote the whole cluster ` +
        'by other means, and then run this command with --already-promoted.',
    );
  }
  if (await holds(client, MAY_PROMOTE)) return;
  throw new SetupError(
    `The user in DATABASE_URL may not promote ${name}. Use a superuser, or promote it by other means and run this ` +
      'command with --already-promoted.',
  );
}

async function setGate(client: pg.Client, value: 'on' | 'off'): Promise<void> {
  await client.query(value === 'on' ? `ALTER SYSTEM SET ${GATE} = on` : `ALTER SYSTEM RESET ${GATE}`);
  await client.query('SELECT pg_reload_conf()');
  for (let tries = 0; tries < GATE_TRIES; tries++) {
    if (await holds(client, `current_setting('${GATE}') = '${value}'`)) return;
    await delay(GATE_PAUSE_MS);
  }
  throw new Error(
    `${GATE} did not turn ${value}, so the user, the database or postgresql.conf must have its own setting`,
  );
}

async function beginEpoch(client: pg.Client, atLeast: number | undefined): Promise<void> {
  // It may have been given its old primary's list of synchronous standbys, for which it would wait for ever.
  await client.query(`BEGIN READ WRITE; SET LOCAL synchronous_commit = local; SET LOCAL lock_timeout = '30s'`);
  await raiseEpoch(new Sql(client), atLeast);
  await client.query('COMMIT');
}

async function carryOut(client: pg.Client, { role }: HostState, atLeast: number | undefined): Promise<void> {
  if (role === 'standby') {
    await setGate(client, 'on');
    if (!(await holds(client, `pg_promote(true, ${PROMOTION_SECONDS})`)))
      throw new Error('it is still replaying its log');
  }
  await beginEpoch(client, atLeast);
  if (await holds(client, `current_setting('${GATE}') = 'on'`)) await setGate(client, 'off');
}

/** Makes an asynchronous standby the primary, in a new epoch. */
export async function promoteDatabase(options: PromoteOptions): Promise<Promotion> {
  const host = chooseHost(options);
  return atHost(host, async (client) => {
    const before = await stateOf(client);
    await refuseMistakes(client, host.name, before, options);
    await carryOut(client, before, options.epoch).catch((cause: unknown) => {
      throw new SetupError(
        `The promotion of ${host.name} did not finish: ${causeOf(cause).replace(/\.$/, '')}. ` +
          'Run this command again, with --already-promoted if `millrace db status` shows it as a primary.',
        { cause },
      );
    });
    const { installation, epoch, lastReplayedAt } = await stateOf(client);
    return { host: host.name, installation, previousEpoch: before.epoch, epoch, lastReplayedAt };
  });
}
