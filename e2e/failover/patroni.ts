import { execFileSync, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { findProgram } from '../../scripts/system-packages.mjs';
import { freePort } from '../support/command.ts';
import type { Daemons } from '../support/daemons.ts';
import { findPostgres } from '../support/postgres.ts';

/** As docs/failover.md advises. */
const SETTINGS = {
  ttl: 20,
  loop_wait: 2,
  retry_timeout: 5,
  synchronous_mode: true,
  synchronous_mode_strict: true,
  postgresql: { use_pg_rewind: true, parameters: { max_connections: 200, wal_log_hints: 'on' } },
};

function program(name: string): string {
  const path = findProgram(name);
  if (!path) throw new Error(`${name} was not found. \`npm run test:failover\` installs it, or says how to.`);
  return path;
}

function signal(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      // A backend may have ended by itself.
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

async function startEtcd(daemons: Daemons): Promise<string> {
  const [clients, peers] = [`127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  daemons.start('etcd', program('etcd'), [
    `--data-dir=${join(daemons.folder, 'etcd')}`,
    `--listen-client-urls=http://${clients}`,
    `--advertise-client-urls=http://${clients}`,
    `--listen-peer-urls=${peers}`,
    `--initial-advertise-peer-urls=${peers}`,
    `--initial-cluster=default=${peers}`,
  ]);
  await daemons.until(['etcd'], async () => (await fetch(`http://${clients}/health`)).text());
  return clients;
}

/** What stands for one machine: a Patroni and its PostgreSQL. */
export class Member {
  private patroni: ChildProcess | undefined;

  constructor(
    private readonly daemons: Daemons,
    readonly name: string,
    readonly url: string,
    readonly apiUrl: string,
  ) {}

  get dataDir(): string {
    return join(this.daemons.folder, `${this.name}.data`);
  }

  start(): void {
    this.patroni = this.daemons.start(this.name, program('patroni'), [join(this.daemons.folder, `${this.name}.yml`)]);
  }

  /** Everything stops where it is, with its connections open. Gives the function that lets it go on. */
  freeze(): () => void {
    const pids = this.stopAll();
    const spare = this.daemons.killAtEnd(`${this.name}-frozen`, pids);
    return () => {
      signal(pids, 'SIGCONT');
      spare();
    };
  }

  async kill(): Promise<void> {
    const exited = this.patroni && once(this.patroni, 'exit');
    signal(this.stopAll(), 'SIGKILL');
    await exited;
  }

  async query<Row extends object>(text: string): Promise<Row[]> {
    const client = new pg.Client({ connectionString: this.url, connectionTimeoutMillis: 3000, query_timeout: 3000 });
    await client.on('error', () => undefined).connect();
    return (await client.query<Row>(text).finally(() => client.end())).rows;
  }

  /** The postmaster is stopped before its children are listed, so that it makes no more. */
  private stopAll(): number[] {
    const postmaster = Number.parseInt(readFileSync(join(this.dataDir, 'postmaster.pid'), 'utf8'), 10);
    const parents = [this.patroni?.pid ?? [], postmaster].flat();
    signal(parents, 'SIGSTOP');
    const listed = execFileSync('ps', ['-o', 'pid=', '--ppid', String(postmaster)], { encoding: 'utf8' });
    const children = listed.trim().split(/\s+/).map(Number);
    signal(children, 'SIGSTOP');
    return [...parents, ...children];
  }
}

async function prepareMember(daemons: Daemons, name: string, etcd: string, password: string): Promise<Member> {
  const [address, api] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const member = new Member(daemons, name, `postgres://postgres:${password}@${address}/postgres`, `http://${api}`);
  const config = {
    scope: 'millrace',
    name,
    etcd3: { hosts: etcd },
    restapi: { listen: api, connect_address: api },
    watchdog: { mode: 'off' },
    bootstrap: { dcs: SETTINGS, initdb: [{ encoding: 'UTF8' }, 'no-sync'] },
    postgresql: {
      listen: address,
      connect_address: address,
      data_dir: member.dataDir,
      bin_dir: findPostgres(),
      pgpass: join(daemons.folder, `${name}.pgpass`),
      authentication: {
        superuser: { username: 'postgres', password },
        replication: { username: 'replicator', password },
      },
      basebackup: { checkpoint: 'fast' },
      parameters: { unix_socket_directories: daemons.folder },
      pg_hba: ['all', 'replication'].map((database) => `host ${database} all 127.0.0.1/32 scram-sha-256`),
    },
  };
  // JSON is YAML too.
  daemons.write(`${name}.yml`, JSON.stringify(config, null, 2));
  return member;
}

/** Three PostgreSQL servers under Patroni, with strict synchronous replication, and one etcd. */
export class Patroni {
  private constructor(
    private readonly daemons: Daemons,
    readonly members: Member[],
  ) {}

  static async start(daemons: Daemons): Promise<Patroni> {
    const [etcd, password] = [await startEtcd(daemons), randomBytes(16).toString('hex')];
    const members = [];
    for (const name of ['a', 'b', 'c']) members.push(await prepareMember(daemons, name, etcd, password));
    for (const member of members) member.start();
    const patroni = new Patroni(daemons, members);
    await patroni.whole();
    return patroni;
  }

  /** Resolves with the first member, other than `except`, that has left recovery. */
  primary(except?: Member): Promise<Member> {
    const others = this.members.filter((member) => member !== except);
    return this.until(() =>
      Promise.any(
        others.map(async (member) => {
          if ((await member.query('SELECT WHERE NOT pg_is_in_recovery()')).length > 0) return member;
          throw new Error(`${member.name} is a standby`);
        }),
      ),
    );
  }

  /** Resolves once two standbys follow the primary, and Patroni knows which of them is synchronous. */
  whole(): Promise<{ primary: Member; synchronous: Member }> {
    return this.until(async () => {
      const answer = await fetch(`${this.members[0]?.apiUrl}/cluster`);
      const { members } = (await answer.json()) as { members: { name: string; role: string }[] };
      const [primary, synchronous] = ['leader', 'sync_standby'].map((wanted) =>
        this.members.find(({ name }) => members.some((one) => one.name === name && one.role === wanted)),
      );
      const followers = await primary?.query(`SELECT FROM pg_stat_replication WHERE state = 'streaming'`);
      if (primary && synchronous && followers?.length === 2) return { primary, synchronous };
      throw new Error(`The cluster is not whole: ${JSON.stringify(members)}`);
    });
  }

  async switchOver(from: Member, to: Member): Promise<void> {
    const body = JSON.stringify({ leader: from.name, candidate: to.name });
    const answer = await fetch(`${to.apiUrl}/switchover`, { method: 'POST', body });
    // 503 says only that it has taken longer than Patroni waits for.
    if (!answer.ok && answer.status !== 503) throw new Error(`The switchover was refused: ${await answer.text()}`);
  }

  private until<Result>(attempt: () => Promise<Result>): Promise<Result> {
    return this.daemons.until(
      this.members.map(({ name }) => name),
      attempt,
    );
  }
}
