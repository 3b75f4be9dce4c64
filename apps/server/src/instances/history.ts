import type { Command, Event, Recorded } from '@millrace/engine';
import { statement } from '../database/sql.ts';
import { decode, encode } from '../storage/codec.ts';

/** Who asked for a command, and why. */
export interface Cause {
  type: Command['type'];
  by: string;
  reason?: string;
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
