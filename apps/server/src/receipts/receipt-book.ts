import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import { Insert } from '../database/table.ts';
import { isHold } from '../releases/controls.ts';
import { decode, encode } from '../storage/codec.ts';
import { distinct } from '../support/collections.ts';
import type { Outcome, Receipt } from './receipt.ts';

type Row = { id: Buffer; fingerprint: string; outcome: Buffer };

const FIND = statement<Row>(
  'SELECT id, fingerprint, outcome FROM receipt WHERE partition = $1 AND id = ANY($2::bytea[])',
);

/** If two bodies have raced under one key, each keeps the answer of its own partition, which comes last. */
const FIND_ANYWHERE = statement<Row>(`
  SELECT id, fingerprint, outcome FROM receipt WHERE id = ANY($2::bytea[]) AND partition = ANY($3::smallint[])
  ORDER BY partition = $1::smallint`);

const INSERT = new Insert('receipt', {
  id: 'bytea',
  fingerprint: 'bigint',
  created_at: 'timestamptz',
  outcome: 'bytea',
});

const KEY_REUSED: Outcome = {
  refusal: {
    status: 422,
    code: 'IDEMPOTENCY_KEY_REUSED',
    detail: 'This Idempotency-Key was first sent with another body. Use a new key for a new request.',
  },
};

const isKept = (outcome: Outcome): boolean =>
  'value' in outcome ||
  (outcome.refusal.status !== 400 && !isHold(outcome.refusal.code) && outcome.setAside === undefined);

/** The receipts that one transaction needs. */
export class ReceiptBook {
  private constructor(private readonly stored: Map<string, { fingerprint: string; outcome: Buffer }>) {}

  /** Where the body chooses the partition, a key that was sent with another body may lie in any of those `elsewhere`. */
  static async open(
    sql: Sql,
    partition: number,
    receipts: (Receipt | undefined)[],
    elsewhere: number[] = [],
  ): Promise<ReceiptBook> {
    const ids = receipts.flatMap((receipt) => (receipt ? [Buffer.from(receipt.id, 'hex')] : []));
    const values = [partition, binaryArray('bytea', ids)];
    const rows = elsewhere.some((other) => other !== partition)
      ? await sql.runFor(ids, FIND_ANYWHERE, ...values, distinct([partition, ...elsewhere]))
      : await sql.runFor(ids, FIND, ...values);
    if (rows.length > 0) sql.acknowledge(partition);
    return new ReceiptBook(new Map(rows.map((row) => [row.id.toString('hex'), row])));
  }

  /** The answer to a repeat; nothing for a new request. */
  firstAnswer(receipt: Receipt | undefined): Outcome | undefined {
    const first = receipt && this.stored.get(receipt.id);
    if (!first) return undefined;
    return first.fingerprint === receipt.fingerprint ? decode<Outcome>('receipt', first.outcome) : KEY_REUSED;
  }

  /**
   * Keeps the new answers, except to invalid or held requests. If another node is storing one of them, the transaction loses
   * a race, and its next try finds that answer.
   */
  store(sql: Sql, partition: number, now: number, answers: { receipt?: Receipt; outcome: Outcome }[]): Promise<void> {
    const rows = answers.flatMap(({ receipt, outcome }) => {
      if (!receipt || this.stored.has(receipt.id) || !isKept(outcome)) return [];
      const { id, fingerprint } = receipt;
      return [{ id: Buffer.from(id, 'hex'), fingerprint, created_at: now, outcome: encode('receipt', outcome) }];
    });
    rows.sort((one, other) => one.id.compare(other.id));
    return INSERT.run(sql, partition, rows);
  }
}

/** Splits off the entries that repeat an earlier one's receipt. They wait for the next batch, and get its answer. */
export function holdBackRepeats<Entry>(
  entries: Entry[],
  receiptOf: (entry: Entry) => Receipt | undefined,
): [Entry[], Entry[]] {
  const seen = new Set<string>();
  const [first, repeats]: [Entry[], Entry[]] = [[], []];
  for (const entry of entries) {
    const id = receiptOf(entry)?.id;
    (id !== undefined && seen.has(id) ? repeats : first).push(entry);
    if (id !== undefined) seen.add(id);
  }
  return [first, repeats];
}
