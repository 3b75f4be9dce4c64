import pg from 'pg';
import { findProgram } from '../../scripts/system-packages.mjs';
import { freePort } from './command.ts';
import type { Daemons } from './daemons.ts';

/** Set PGBOUNCER_BIN to try another version. */
export const PGBOUNCER = process.env.PGBOUNCER_BIN ?? findProgram('pgbouncer');

/** Puts a PgBouncer in transaction mode before the server of `databaseUrl`, and gives the URL that leads through it. */
export async function startPgBouncer(daemons: Daemons, databaseUrl: string, { poolSize = 20 } = {}): Promise<string> {
  if (!PGBOUNCER) throw new Error('PgBouncer was not found. Install it with: sudo apt-get install -y pgbouncer');
  const [url, port] = [new URL(databaseUrl), await freePort()];
  const name = `pgbouncer-${port}`;
  const settings = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    `auth_file = ${daemons.write(`${name}.users`, `"${url.username}" "${url.password}"\n`)}`,
    'pool_mode = transaction',
    `default_pool_size = ${poolSize}`,
    'server_login_retry = 1',
    // Otherwise a quiet client would get the same session each time.
    'server_round_robin = 1',
  ];
  daemons.start(name, PGBOUNCER, [daemons.write(`${name}.ini`, `${settings.join('\n')}\n`)]);
  url.port = String(port);
  await daemons.until([name], async () => {
    const client = new pg.Client(url.href);
    await client.connect();
    await client.end();
  });
  return url.href;
}
