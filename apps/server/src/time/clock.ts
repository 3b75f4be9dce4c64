import type { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { must } from '../support/collections.ts';

/** The one source of time, in milliseconds since 1970. SQL gets it as a parameter. */
export abstract class Clock {
  abstract readonly isStopped: boolean;
  /** An estimate, which costs nothing. */
  abstract now(): number;
  /** Reads the time from the database again. */
  abstract sync(): Promise<void>;

  /** The time by which to decide that something is due. Start it beside other statements, and it costs no round trip. */
  read(_sql: Pick<Sql, 'run'>): Promise<number> {
    return Promise.resolve(this.now());
  }

  /** The latest time that is known to have come. */
  reached(): number {
    return this.now();
  }
}

const DATABASE_TIME = statement<{ now: number }>(`SELECT floor(date_part('epoch', clock_timestamp()) * 1000) AS now`);

/** NTP slews a clock by at most 0.05%, so between sound machines the estimate errs behind, and never has to step back. */
const PACE = 0.999;

/** The database's time. Between readings, this machine's monotonic clock carries it forward. */
export class DatabaseClock extends Clock {
  readonly isStopped: boolean = false;
  /** A reading, and when it came by `performance.now()`. */
  private anchor = { time: -Infinity, at: 0 };
  private lastReading = -Infinity;

  constructor(private readonly database: Pick<Database, 'transaction'>) {
    super();
  }

  now(): number {
    return Math.floor(this.estimateAt(performance.now()));
  }

  async sync(): Promise<void> {
    await this.database.transaction((sql) => this.read(sql));
  }

  override async read(sql: Pick<Sql, 'run'>): Promise<number> {
    const askedAt = performance.now();
    const time = must((await sql.run(DATABASE_TIME))[0], 'time').now;
    const at = performance.now();
    const estimate = this.estimateAt(at);
    // A slow answer says little: it replaces the estimate only where it proves that wrong.
    if (estimate < time || estimate > time + 1 + (at - askedAt)) this.anchor = { time, at };
    return (this.lastReading = time);
  }

  override reached(): number {
    return this.lastReading;
  }

  private estimateAt(at: number): number {
    return this.anchor.time + (at - this.anchor.at) * PACE;
  }
}

const STAND_AT_LEAST_AT = statement<{ stands_at: Date }>(`
  INSERT INTO test_clock (stands_at) VALUES ($1)
  ON CONFLICT (single) DO UPDATE SET stands_at = greatest(test_clock.stands_at, excluded.stands_at)
  RETURNING stands_at`);

const STANDS_AT = statement<{ stands_at: Date }>('SELECT stands_at FROM test_clock');

/** Stands still until it is moved. It is kept in the database, so it stands at the same time after a restart. */
export class TestClock extends Clock {
  readonly isStopped: boolean = true;

  constructor(
    private readonly database: Database,
    private time: number,
  ) {
    super();
  }

  static async open(database: Database, firstTime: number): Promise<TestClock> {
    const [stored] = await database.transaction((sql) => sql.run(STANDS_AT));
    const clock = new TestClock(database, stored?.stands_at.getTime() ?? firstTime);
    await clock.moveTo(clock.now());
    return clock;
  }

  now(): number {
    return this.time;
  }

  async sync(): Promise<void> {
    this.take(await this.database.transaction((sql) => sql.run(STANDS_AT)));
  }

  async moveTo(time: number): Promise<void> {
    this.take(await this.database.transaction((sql) => sql.run(STAND_AT_LEAST_AT, toRfc3339(time))));
  }

  private take([row]: { stands_at: Date }[]): void {
    this.time = Math.max(this.time, row?.stands_at.getTime() ?? this.time);
  }
}

export const toRfc3339 = (time: number): string => new Date(time).toISOString();

/** PostgreSQL knows no year 0, and nothing here is older than 1970. */
export const timeForSql = (time: number): string => toRfc3339(Math.max(time, -1));
