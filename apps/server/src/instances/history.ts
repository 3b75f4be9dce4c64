import type { Command, Event, Recorded } from '@millrace/engine';
import { statement, type Sql } from '../database/sql.ts';
import { decode, encode } from '../storage/codec.ts';

/** Who asked for a command, and why. */
export interface Cause {
  type: Command['type'];
  by: string;
  reason?: string;
  /** The bulk operation that sent it. `by` is then its proposer. */
  operation?: { id: string; approvedBy?: string };
}

/** One command and its events, as stored. */
export interface HistoryRow {
  last_event: number;
  at: number;
  body: Buffer;
}

export const encodeEntry = (command: Cause, events: Event[]): Buffer => encode('history', { command, events });

export const decodeEntry = ({ at, body }: HistoryRow): Recorded & { command: Cause } => ({
  at,
  ...decode<{ command: Cause; events: Event[] }>('history', body),
});

/**
 * Up to $5 rows of instance $2 that end after event $3 and no later than event $4. It stops once it has $6 bytes, but
 * never before the first row.
 */
export const HISTORY_BETWEEN = statement<HistoryRow>(`
  SELECT last_event, (extract(epoch FROM at) * 1000)::float8 AS at, body FROM (
    SELECT *, sum(octet_length(body)) OVER (ORDER BY last_event) - octet_length(body) AS before FROM (
      SELECT last_event, at, body FROM history
      WHERE partition = $1 AND instance_key = $2 AND last_event > $3 AND last_event <= $4 ORDER BY last_event LIMIT $5
    ) candidate
  ) sized WHERE before < $6::bigint ORDER BY last_event`);

const LATEST = statement<HistoryRow>(`
  SELECT last_event, (extract(epoch FROM at) * 1000)::float8 AS at, body FROM (
    SELECT *, sum(octet_length(body)) OVER (ORDER BY last_event DESC) - octet_length(body) AS later FROM (
      SELECT last_event, at, body FROM history
      WHERE partition = $1 AND instance_key = $2 ORDER BY last_event DESC LIMIT $3
    ) candidate
  ) sized WHERE later < $4::bigint ORDER BY last_event`);

const ROWS_PER_READ = 1000;
const BYTES_PER_READ = 16 * 1024 * 1024;
const LAST_EVENT = 2 ** 31 - 1;

interface Located {
  partition: number;
  key: string;
}

/** One event, with its command. */
export interface Happening {
  at: number;
  command: Cause;
  event: Event;
}

const happeningsOf = (row: HistoryRow): Happening[] => {
  const { at, command, events } = decodeEntry(row);
  return events.map((event) => ({ at, command, event }));
};

/** As much of the end of a history as one read takes, oldest first. */
export async function recentHistory(sql: Sql, { partition, key }: Located): Promise<Happening[]> {
  return (await sql.run(LATEST, partition, key, ROWS_PER_READ, BYTES_PER_READ)).flatMap(happeningsOf);
}

export async function* wholeHistory(sql: Sql, instance: Located): AsyncGenerator<Happening> {
  for await (const row of historyRows(sql, instance)) yield* happeningsOf(row);
}

/** The rows of a history from its beginning, a few at a time. */
export async function* historyRows(sql: Sql, { partition, key }: Located): AsyncGenerator<HistoryRow> {
  for (let after = 0; ;) {
    const rows = await sql.run(HISTORY_BETWEEN, partition, key, after, LAST_EVENT, ROWS_PER_READ, BYTES_PER_READ);
    const last = rows.at(-1);
    if (!last) return;
    yield* rows;
    after = last.last_event;
  }
}
