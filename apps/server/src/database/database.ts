import { EventEmitter } from 'node:events';
import pg from 'pg';
import type { DataSource, EntityManager } from 'typeorm';
import { COMMIT_TOGETHER } from './citus/transactions.ts';
import { CommitMarks, type Mark, type Settlement } from './commit-marks.ts';
import { commit } from './commit.ts';
import { Conditions } from './conditions.ts';
import type { EmbeddedDatabase } from './embedded/index.ts';
import { causeOf, CommitUnknown, DatabaseUnavailable, errorCode, isUnavailable } from './errors.ts';
import { Loan } from './loan.ts';
import type { Primary, PrimaryNews } from './primary.ts';
import type { Check } from './probe.ts';
import { NEWER_SCHEMA } from './schema.ts';
import { OPENINGS, OPENINGS_ON_CITUS } from './settings.ts';
import { closeSource, sessionsOf, type Source } from './source.ts';
import { Sql, type Statement } from './sql.ts';

interface News extends PrimaryNews {
  /** A commit got no answer, or none to rely on. */
  settled: [outcome: Settlement['outcome']];
  /** A transaction has found that a newer version has migrated the database. */
  outdated: [];
}

const ignore = (): void => undefined;

function openPool(config: pg.PoolConfig): pg.Pool {
  // A connection that breaks also fails its next statement, which is where that is handled.
  return new pg.Pool(config).on('error', ignore).on('connect', (client) => client.on('error', ignore));
}

/**
 * PostgreSQL, or the embedded one. Work inside a transaction must never ask for a second connection.
 *
 * A transaction that resolves has committed, on the synchronous standbys too. One that rejects has not, and never will,
 * unless it rejects with `CommitUnknown`.
 */
export class Database extends EventEmitter<News> {
  /** Present for the embedded database, which no other node can share. */
  readonly embedded: EmbeddedDatabase | undefined;
  /** Its partitioned tables lie on Citus's workers. */
  isDistributed = false;
  private readonly primary: Primary | undefined;
  private readonly pool: pg.Pool;
  private readonly conditions = new Conditions();
  /** The embedded database is in this process, so no answer of its can be lost. */
  private readonly marks: CommitMarks | undefined;
  private readonly onDelay: (() => void) | undefined;

  constructor(
    private readonly source: Source,
    readonly orm: DataSource,
    connections: number,
  ) {
    super();
    this.embedded = source.embedded;
    this.primary = source.primary;
    this.pool = openPool({ ...source.poolConfig, max: connections });
    this.marks = this.primary && new CommitMarks((work) => this.byKey(work, undefined));
    this.onDelay = this.primary && (() => void this.lookAgain());
    this.primary
      ?.on('lost', () => this.emit('lost'))
      .on('away', (reason) => this.emit('away', reason))
      .on('back', (host) => this.emit('back', host));
  }

  /** No host takes writes, as far as the probes know. */
  get isAway(): boolean {
    return this.primary?.isAway ?? false;
  }

  /** Rejects if the database is away, and does not come back in a moment. */
  async whenReady(): Promise<void> {
    await this.primary?.whenReady();
  }

  /** Probes every host now. */
  async lookAgain(): Promise<void> {
    await Promise.all([this.primary?.lookAgain(), this.source.direct?.lookAgain()]);
  }

  /** From now on, a host must pass this too. It rejects if none does. The embedded database is not checked. */
  async addCheck(check: Check): Promise<void> {
    await Promise.all([this.primary?.addCheck(check), this.source.direct?.addCheck(check)]);
  }

  /** From now on, every transaction opens with this SQL, which must raise an error unless it is true. */
  require(condition: string): void {
    this.conditions.add(condition);
  }

  /** For look-ups and changes by key. It resolves only after the commit. */
  transaction<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    return this.byKey(work, this.marks);
  }

  /**
   * A transaction in as few round trips as can be, for the write path. It begins along with its first statements, which
   * must therefore only read, and commits along with its last writes. Each statement keeps its first plan.
   */
  async pipeline<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result> {
    const loan = await this.borrow();
    return this.commitAfter(loan, this.sqlOn(loan.client, true), this.marks, async (sql) => {
      const [, result] = await Promise.all([this.begin(sql, 'pipeline'), work(sql)]);
      return result;
    });
  }

  /** One statement that needs no transaction around it. If its answer is lost, nothing finds out what it did. */
  async alone<Row>(what: Statement<Row>, ...values: unknown[]): Promise<Row[]> {
    const loan = await this.borrow();
    const rows = await this.sqlOn(loan.client)
      .run(what, ...values)
      .catch((error: unknown) => this.fail(loan, error));
    loan.giveBack();
    return rows;
  }

  /** For searches, on connections of their own. Every statement sees the database as the first one did. */
  snapshot<Result>(work: (sql: Sql, manager: EntityManager) => Promise<Result>): Promise<Result> {
    return this.throughOrm('snapshot', work);
  }

  /** For ordinary writes, through TypeORM. `sql` is the same transaction. */
  ormTransaction<Result>(work: (manager: EntityManager, sql: Sql) => Promise<Result>): Promise<Result> {
    return this.throughOrm('orm', (sql, manager) => {
      sql.acknowledge();
      return work(manager, sql);
    });
  }

  sqlOn(client: pg.Client, defersWrites = false): Sql {
    return new Sql(client, defersWrites, this.source.prepares, this.isDistributed);
  }

  /** A connection that may keep state, such as LISTEN. It emits an error when its host is lost. The caller ends it. */
  async openSession(): Promise<pg.Client> {
    const primary = this.source.direct ?? this.primary;
    if (!primary) throw new Error('Invariant broken: the embedded database has no other nodes to listen to');
    return primary.connect();
  }

  /** Connections that may keep state, which `prepare` gives each of them. The caller ends it. */
  sessionPool(max: number, prepare: (client: pg.ClientBase) => Promise<unknown>): pg.Pool {
    const config = sessionsOf(this.source);
    const onConnect = async (client: pg.ClientBase): Promise<void> => {
      await Promise.resolve(config.onConnect?.(client));
      await prepare(client);
    };
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it, though its types do not say so.
    return openPool({ ...config, max, onConnect });
  }

  /** From now on, a commit that is in doubt waits only briefly for the database. */
  hurry(): void {
    this.marks?.hurry();
  }

  async close(): Promise<void> {
    await this.marks?.close({ canSweep: !this.isAway });
    await Promise.all([this.pool.end(), this.orm.destroy()]);
    await closeSource(this.source);
  }

  /** Every transaction starts here. */
  private begin(sql: Sql, kind: keyof typeof OPENINGS): Promise<unknown> {
    const openings = (sql.isDistributed ? OPENINGS_ON_CITUS : OPENINGS)[kind];
    return Promise.all(this.conditions.within(openings).map((opening) => sql.run(opening)));
  }

  private async byKey<Result>(work: (sql: Sql) => Promise<Result>, marks: CommitMarks | undefined): Promise<Result> {
    const loan = await this.borrow();
    return this.commitAfter(loan, this.sqlOn(loan.client), marks, async (sql) => {
      await this.begin(sql, 'transaction');
      return work(sql);
    });
  }

  /** TypeORM must know that a transaction is open, or it would commit one of its own. Its runner ends with the loan. */
  private async throughOrm<Result>(
    kind: 'snapshot' | 'orm',
    work: (sql: Sql, manager: EntityManager) => Promise<Result>,
  ): Promise<Result> {
    const runner = this.orm.createQueryRunner();
    const client = await this.connect(() => runner.connect() as Promise<pg.Client>);
    const loan = new Loan(client, () => void runner.release(), this.onDelay);
    return this.commitAfter(loan, this.sqlOn(client), kind === 'orm' ? this.marks : undefined, async (sql) => {
      await runner.startTransaction(kind === 'orm' ? 'READ COMMITTED' : 'REPEATABLE READ');
      await this.begin(sql, kind);
      return work(sql, runner.manager);
    });
  }

  private async borrow(): Promise<Loan> {
    const client = await this.connect(() => this.pool.connect());
    const loan = new Loan(client, (isBroken) => client.release(isBroken), this.onDelay);
    loan.startDeadline();
    return loan;
  }

  private async connect<Client>(take: () => Promise<Client>): Promise<Client> {
    if (this.isAway) await this.whenReady();
    try {
      return await take();
    } catch (error) {
      void this.lookAgain();
      throw isUnavailable(error) ? error : new DatabaseUnavailable(causeOf(error), { cause: error });
    }
  }

  private async commitAfter<Result>(
    loan: Loan,
    sql: Sql,
    marks: CommitMarks | undefined,
    work: (sql: Sql) => Promise<Result>,
  ): Promise<Result> {
    let mark: Mark | undefined;
    const attempt = async (): Promise<[Result, { cause: unknown } | undefined]> => {
      let result: Result;
      try {
        result = await work(sql);
        if (sql.hasFailed) await sql.finishWrites();
        if (sql.needsConfirming) mark = marks?.leave(sql);
        if (sql.needsConfirming && sql.isDistributed) sql.send(COMMIT_TOGETHER);
      } finally {
        sql.end();
      }
      loan.startDeadline();
      return [result, await commit(loan.client, sql)];
    };
    try {
      const [result, doubt] = await attempt().catch((error: unknown) => this.fail(loan, error));
      if (!doubt) {
        loan.giveBack();
        return result;
      }
      const failure = await this.abandon(loan, doubt.cause);
      if (!marks || !mark) throw failure;
      const settlement = await marks.settle(mark);
      this.emit('settled', settlement.outcome);
      if (settlement.outcome === 'unknown') throw new CommitUnknown(settlement.why, { cause: failure });
      if (settlement.outcome === 'rolled_back') throw failure;
      sql.wasSettled = true;
      return result;
    } finally {
      if (mark) marks?.forget(mark);
    }
  }

  private async fail(loan: Loan, error: unknown): Promise<never> {
    throw await this.abandon(loan, error);
  }

  /** Gives the error to report. TypeORM, for one, has errors of its own for a connection that has broken. */
  private async abandon(loan: Loan, error: unknown): Promise<unknown> {
    const isSound = await loan.rollBackAndGiveBack();
    if (!isSound) this.emit('lost');
    if (errorCode(error) === NEWER_SCHEMA) this.emit('outdated');
    if (!isSound || isUnavailable(error)) void this.lookAgain();
    return isSound || isUnavailable(error) ? error : new DatabaseUnavailable(causeOf(error), { cause: error });
  }
}
