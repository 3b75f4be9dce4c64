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

/** One open transaction. Statements that are started together travel together, and run in the order of starting. */
export class Sql {
  private failure: unknown;

  constructor(private client: pg.ClientBase | undefined) {}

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
    try {
      return (await this.client.query({ name, text, values })).rows as Row[];
    } catch (error) {
      // The statements behind a failed one fail too, with an error that hides whether it was a race.
      this.failure ??= error;
      throw this.failure;
    }
  }

  /** For a statement about a list, which is not worth sending when the list is empty. */
  async runFor<Row>(list: readonly unknown[], what: Statement<Row>, ...values: unknown[]): Promise<Row[]> {
    return list.length === 0 ? [] : this.run(what, ...values);
  }
}

const LOCK_ALL = statement(`SELECT pg_advisory_xact_lock(id) FROM unnest($1::bigint[]) id`);

/** Holds these locks until the transaction ends. Everyone takes them in the same order, so no two wait for each other. */
export async function lockAll(sql: Sql, ids: Iterable<string>): Promise<void> {
  await sql.run(LOCK_ALL, [...new Set(ids)].sort());
}
