import { createHash } from 'node:crypto';
import type pg from 'pg';

/** A statement that each connection prepares once. `Row` is what it returns. */
export interface Statement<Row> {
  name: string;
  text: string;
  row?: Row;
}

export function statement<Row = never>(text: string): Statement<Row> {
  return { name: createHash('sha256').update(text).digest('base64url').slice(0, 16), text };
}

const isPlain = (value: unknown): boolean =>
  typeof value !== 'object' ||
  value === null ||
  Buffer.isBuffer(value) ||
  (Array.isArray(value) && value.every((item) => typeof item === 'string'));

/** One open transaction. Statements that are started together travel together, and run in the order of starting. */
export class Sql {
  private failure: unknown;
  private isGathering = false;
  private lastWrite: Promise<unknown> | undefined;

  /** With `defersWrites`, its owner must see to `finishWrites`. */
  constructor(
    private client: pg.Client | undefined,
    private readonly defersWrites = false,
  ) {}

  /** A statement has failed, so the transaction can only be rolled back. */
  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  /** Work that was started beside a failing statement must not go on outside the transaction. */
  end(): void {
    this.client = undefined;
  }

  async run<Row>({ name, text }: Statement<Row>, ...values: unknown[]): Promise<Row[]> {
    if (!this.client) throw new Error('The transaction has ended');
    if (this.hasFailed) throw this.failure;
    this.gather(this.client);
    try {
      return (await this.client.query({ name, text, values })).rows as Row[];
    } catch (error) {
      // The statements behind a failed one fail too, with an error that hides whether it was a race.
      this.failure ??= error;
      throw this.failure;
    }
  }

  /** For a statement whose answer is of no use. In a pipeline it is not waited for: if it fails, all that follows does. */
  write(what: Statement<never>, ...values: unknown[]): Promise<unknown> {
    const done = this.run(what, ...values);
    // PostgreSQL would commit, never having heard of a statement whose values `pg` could not put into words.
    if (!this.defersWrites || !this.client || !values.every(isPlain)) return done;
    this.lastWrite = done.catch(() => undefined);
    return Promise.resolve();
  }

  /** Rejects with the first failure of any statement. */
  async finishWrites(): Promise<void> {
    await this.lastWrite;
    if (this.hasFailed) throw this.failure;
  }

  /** For a statement about a list, which is not worth sending when the list is empty. */
  async runFor<Row>(list: readonly unknown[], what: Statement<Row>, ...values: unknown[]): Promise<Row[]> {
    return list.length === 0 ? [] : this.run(what, ...values);
  }

  async writeFor(list: readonly unknown[], what: Statement<never>, ...values: unknown[]): Promise<void> {
    if (list.length > 0) await this.write(what, ...values);
  }

  /** Whatever is started before the program next waits goes out in one system call. */
  private gather({ connection: { stream } }: pg.Client): void {
    if (this.isGathering) return;
    this.isGathering = true;
    stream.cork();
    process.nextTick(() => {
      this.isGathering = false;
      stream.uncork();
    });
  }
}

const LOCK_ALL = statement(`SELECT pg_advisory_xact_lock(id) FROM unnest($1::bigint[]) id`);

/** Holds these locks until the transaction ends. Everyone takes them in the same order, so no two wait for each other. */
export async function lockAll(sql: Sql, ids: Iterable<string>): Promise<void> {
  await sql.run(LOCK_ALL, [...new Set(ids)].sort());
}
