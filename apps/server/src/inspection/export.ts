import { decodeEntry, type HistoryRow } from '../instances/history.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { Located } from './histories.ts';

/** A change that a reader of the last version would misread takes the next number. */
const FORMAT = { format: 'millrace-history', formatVersion: 1 };

const line = (record: object): string => `${JSON.stringify(record)}\n`;

function commandLine(row: HistoryRow): string {
  const { at, command, events } = decodeEntry(row);
  return line({ firstEvent: row.last_event - events.length + 1, at: toRfc3339(at), command, events });
}

/** A heading, and then each command with its events as the engine made them, so that they can be folded again. */
export async function* exportLines(
  namespace: string,
  { key: executionId, workflowId, workflowType, run, events }: Located,
  pages: AsyncIterable<HistoryRow[]>,
): AsyncGenerator<string> {
  yield line({ ...FORMAT, namespace, workflowId, workflowType, executionId, run, lastEvent: events });
  for await (const rows of pages) yield rows.map(commandLine).join('');
}
