import { createHash } from 'node:crypto';
import type pg from 'pg';

/** A statement that each connection prepares once. `Row` is what it returns. */
export interface Statement<Row> {
  name: string;
  text: string;
  /** Whether it may write, and if so whether the count of rows in its answer says that it did. */
  writes?: 'counted' | 'uncounted';
  row?: Row;
}

const WRITE = /\b(?:INSERT\s+INTO|DELETE\s+FROM|UPDATE(?:\s+\S+){1,3}\s+SET)\b/i;

export function statement<Row = never>(text: string): Statement<Row> {
  const writes = /^\s*(?:INSERT|UPDATE|DELETE)\b/i.test(text) ? 'counted' : WRITE.test(text) ? 'uncounted' : undefined;
  return { name: createHash('sha256').update(text).digest('base64url').slice(0, 16), text, writes };
}

const isPlain = (value: unknown): boolean =>
  typeof value !== 'object' ||
  value === null ||
  Buffer.isBuffer(value) ||
  (Array.isArray(value) && value.every((item) => typeof item === 'string'));

/** One open transaction. Statements that are started together travel together, and run in the order of starting. */
export class Sql {
  /** Where the mark of its commit goes. */
  partition = 0;
  /** Its commit was in doubt, and so may lie long before the moment at which it became known. */
  wasSettled = false;
  private failure: unknown;
  private isAcknowledging = false;
  /** The statements that have written, or may yet. */
  private writers = 0;
  private isGathering = false;
  private lastWrite: Promise<unknown> | undefined;

  /** With `defersWrites`, its owner must see to `finishWrites`. */
  constructor(
    private client: pg.Client | undefined,
    private readonly defersWrites = false,
    private readonly prepares = true,
    /** On Citus, where some statements must be put differently: see docs/citus.md. */
    readonly isDistributed = false,
  ) {}

  /** A statement has failed, so the transaction can only be rolled back. */
  get hasFailed(): boolean {
    return this.failure !== undefined;
  }

  /** Its commit must be known to have reached the synchronous standbys. */
  get needsConfirming(): boolean {
    return this.isAcknowledging || this.writers > 0;
  }

  /**
   * For a transaction after which someone is told that a change is made. It may only have read that change, as for a
   * repeated request, and PostgreSQL can show a commit that no standby has yet.
   */
  acknowledge(partition = this.partition): void {
    this.isAcknowledging = true;
    this.partition = partition;
  }

  /** Work that was started beside a failing statement must not go on outside the transaction. */
  end(): void {
    this.client = undefined;
  }

  async run<Row>({ name, text, writes }: Statement<Row>, ...values: unknown[]): Promise<Row[]> {
    if (!this.client) throw new Error('The transaction has ended');
    if (this.hasFailed) throw this.failure;
    this.gather(this.client);
    if (writes) this.writers++;
    try {
      const { rows, rowCount } = await this.client.query({ name: this.prepares ? name : '', text, values });
      if (writes === 'counted' && rowCount === 0) this.writers--;
      return rows as Row[];
    } catch (error) {
      // The statements behind a failed one fail too, with an error that hides whether it was a race.
      this.failure ??= error;
      throw this.failure;
    }
  }

  /** For a statement whose answer is of no use. In a pipeline it is not waited for: if it fails, all that follows does. */
  write(what: Statement<never>, ...values: unknown[]): Promise<unknown> {
    // PostgreSQL would commit, never having heard of a statement whose values `pg` could not put into words.
    if (!this.defersWrites || !this.client || !values.every(isPlain)) return this.run(what, ...values);
    this.send(what, ...values);
    return Promise.resolve();
  }

  /** Only `finishWrites` waits for it. */
  send(what: Statement<never>, ...values: unknown[]): void {
    this.lastWrite = this.run(what, ...values).catch(() => undefined);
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
