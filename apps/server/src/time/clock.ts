import type { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { must } from '../support/collections.ts';

/** The one source of time, in milliseconds since 1970. SQL gets it as a parameter. */
export abstract class Clock {
  abstract readonly isStopped: boolean;
  abstract now(): number;
  /** Reads the time from the database again. */
  abstract sync(): Promise<void>;
}

const DATABASE_TIME = statement<{ now: Date }>('SELECT clock_timestamp() AS now');

/** The database's time, carried forward by this machine's monotonic clock. It errs behind, so nothing fires early. */
export class DatabaseClock extends Clock {
  readonly isStopped: boolean = false;
  private offsetMs = -Infinity;
  private latest = -Infinity;

  constructor(private readonly database: Database) {
    super();
  }

  now(): number {
    this.latest = Math.max(this.latest, Math.floor(performance.now() + this.offsetMs));
    return this.latest;
  }

  sync(): Promise<void> {
    return this.database.transaction(async (sql) => {
      const asked = performance.now();
      const time = must((await sql.run(DATABASE_TIME))[0], 'time').now.getTime();
      const [atLeast, atMost] = [time - performance.now(), time + 1 - asked];
      // A slow answer says little: it replaces what we have only where the two disagree.
      if (this.offsetMs < atLeast || this.offsetMs > atMost) this.offsetMs = atLeast;
    });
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
