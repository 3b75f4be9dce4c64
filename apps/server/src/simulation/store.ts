import pg from 'pg';
import { Answer, query, SYNC, typeOf } from '../database/embedded/protocol.ts';
import { atMost } from '../support/at-most.ts';
import { Backend, type Said } from './backend.ts';
import { EPOCH, type Timeline } from './timeline.ts';

const NOW = `RETURNS timestamptz LANGUAGE sql AS 'SELECT to_timestamp(last_value / 1000.0) FROM simulation.clock'`;

/** These hide PostgreSQL's own, so that neither the time nor a time-out is real. */
const STAND_INS = `
  CREATE SCHEMA simulation;
  CREATE SEQUENCE simulation.clock;
  CREATE FUNCTION simulation.clock_timestamp() ${NOW};
  CREATE FUNCTION simulation.statement_timestamp() ${NOW} STABLE;
  CREATE FUNCTION simulation.now() ${NOW} STABLE;
  CREATE FUNCTION simulation.set_config(text, text, boolean) RETURNS text LANGUAGE sql
    AS $$SELECT pg_catalog.set_config($1, CASE WHEN $1 LIKE '%timeout' THEN '0' ELSE $2 END, $3)$$;
  DO $$BEGIN
    EXECUTE format('ALTER DATABASE %I SET search_path = public, simulation, pg_catalog', current_database());
  END$$`;

/** What PostgreSQL would do by the real clock is either not done, or done here. */
export const CLUSTER_SETTINGS = { fsync: 'off', autovacuum: 'off', deadlock_timeout: '1h' };

const READS_THE_TIME = /\b(?:now|clock_timestamp|statement_timestamp)\(\)/;
const LOCK_TIMEOUT_MS = 5000;
/** Real time. A statement that takes longer may be waiting for a lock. */
const SUSPICION_MS = 10;

export interface Statement {
  bytes: Buffer;
  sql: string;
}

interface Unanswered {
  backend: Backend;
  said: Promise<Said>;
  /** The sessions that it waits for. */
  blockers: number[];
  /** The SQLSTATE that it is being cancelled with. */
  interruption?: string;
  hear(said: Said): void;
}

const withCode = ({ messages, status }: Said, code: string): Said => ({
  status,
  messages: messages.map((message) =>
    typeOf(message) === Answer.error
      ? Buffer.from(message.toString('latin1').replace('C57014', `C${code}`), 'latin1')
      : message,
  ),
});

/** A real database that takes one statement at a time. One that waits for a lock really waits, while others go on. */
export class Store {
  private readonly all: Backend[] = [];
  private readonly spare: Backend[] = [];
  private readonly unanswered = new Set<Unanswered>();
  private clockSetAt = -1;

  private constructor(
    private readonly url: string,
    private readonly monitor: pg.Client,
    private readonly timeline: Timeline,
  ) {}

  static async open(url: string, timeline: Timeline): Promise<Store> {
    const monitor = new pg.Client(url);
    await monitor.connect();
    await monitor.query(STAND_INS);
    return new Store(url, monitor, timeline);
  }

  async lend(): Promise<Backend> {
    const spare = this.spare.pop();
    if (spare) return spare;
    const backend = await Backend.open(this.url);
    this.all.push(backend);
    return backend;
  }

  /** Has the effect of ending the session. A real end would free its locks at a time of its own. */
  async takeBack(backend: Backend): Promise<void> {
    await backend.ask(query('ROLLBACK'));
    const { status } = await backend.ask(query('DISCARD ALL'));
    backend.notifications.length = 0;
    if (status) this.spare.push(backend);
    await this.settle();
  }

  /** Resolves once every statement has been answered, or waits for a lock. */
  async run(backend: Backend, { bytes, sql }: Statement, hear: (said: Said) => void): Promise<void> {
    if (READS_THE_TIME.test(sql)) await this.setClock();
    const statement: Unanswered = { backend, said: backend.ask(bytes), blockers: [], hear };
    this.unanswered.add(statement);
    await this.settle();
    if (!this.unanswered.has(statement)) return;
    this.timeline.note('  waits for a lock');
    if (this.waitsFor(statement, backend.pid)) await this.interrupt(statement, '40P01');
    else this.timeline.after(LOCK_TIMEOUT_MS, () => this.interrupt(statement, '55P03'));
  }

  /** An idle session sends those that are due before it says that it is ready. */
  async notificationsFor(backend: Backend): Promise<Buffer[]> {
    if (backend.said?.status !== 'I') return [];
    await backend.ask(SYNC);
    return backend.notifications.splice(0);
  }

  async rows<Row extends object>(text: string): Promise<Row[]> {
    return (await this.monitor.query<Row>(text)).rows;
  }

  async close(): Promise<void> {
    for (const backend of this.all) backend.close();
    await this.monitor.end();
  }

  private async setClock(): Promise<void> {
    const now = Math.floor(EPOCH + this.timeline.now);
    if (now !== this.clockSetAt) await this.monitor.query(`SELECT setval('simulation.clock', ${now})`);
    this.clockSetAt = now;
  }

  private waitsFor({ blockers }: Unanswered, pid: number, seen = new Set<Unanswered>()): boolean {
    const next = [...this.unanswered].filter((other) => blockers.includes(other.backend.pid) && !seen.has(other));
    for (const other of next) seen.add(other);
    return blockers.includes(pid) || next.some((other) => this.waitsFor(other, pid, seen));
  }

  private async interrupt(statement: Unanswered, code: string): Promise<void> {
    if (!this.unanswered.has(statement)) return;
    this.timeline.note(`a statement that waits for a lock fails with ${code}`);
    statement.interruption = code;
    await this.monitor.query(`SELECT pg_cancel_backend(${statement.backend.pid})`);
    await statement.said;
    await this.settle();
  }

  private async settle(): Promise<void> {
    await this.untilStill();
    for (const statement of this.unanswered) {
      const { said } = statement.backend;
      if (!said) continue;
      this.unanswered.delete(statement);
      statement.hear(statement.interruption ? withCode(said, statement.interruption) : said);
    }
  }

  /** The sessions are not looked at in one instant, so it takes two readings that agree. */
  private async untilStill(): Promise<void> {
    const open = (): Unanswered[] => [...this.unanswered].filter(({ backend }) => !backend.said);
    for (let before = '', patienceMs = SUSPICION_MS; ; patienceMs = Math.min(2 * patienceMs, 100)) {
      const moving = open().filter(({ blockers }) => blockers.length === 0);
      if (moving.length > 0) await atMost(patienceMs, Promise.all(moving.map(({ said }) => said)));
      const waiting = open();
      if (waiting.length === 0) return;
      const { rows } = await this.monitor.query<{ pids: number[] }>(
        'SELECT pg_blocking_pids(pid) AS pids FROM unnest($1::integer[]) pid',
        [waiting.map(({ backend }) => backend.pid)],
      );
      for (const [index, statement] of waiting.entries()) statement.blockers = rows[index]?.pids ?? [];
      const reading = JSON.stringify(rows);
      if (reading === before && rows.every(({ pids }) => pids.length > 0)) return;
      before = reading;
    }
  }
}
