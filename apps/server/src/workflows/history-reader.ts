import type { HistoryEvent, Page } from '@millrace/api';
import type { Event } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { partitionOf } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { unknownWorkflow } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { badCursor, DEFAULT_PAGE_SIZE, MAX_PAGE_BYTES } from '../http/paging.ts';
import { decodeEntry, HISTORY_BETWEEN, type Happening, type HistoryRow } from '../instances/history.ts';
import { findRuns } from '../instances/runs.ts';
import { waitKey } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';

const TIME_FIELDS = ['dueAt', 'followUpAt', 'nextDueAt', 'wasDueAt', 'leasedAt', 'since'];

/** Events hold serials and milliseconds. The API speaks of keys and RFC 3339. */
function publicFields(executionId: string, event: Event): Record<string, unknown> {
  const fields: Record<string, unknown> = { ...event };
  if ('serial' in event && event.serial !== undefined) fields.key = waitKey(executionId, event.serial);
  for (const name of TIME_FIELDS) if (typeof fields[name] === 'number') fields[name] = toRfc3339(fields[name]);
  return fields;
}

export const historyEventOf = (
  executionId: string,
  number: number,
  { at, command, event }: Happening,
): HistoryEvent => ({
  number,
  type: event.type,
  at: toRfc3339(at),
  ...publicFields(executionId, event),
  command,
});

function eventsOf(executionId: string, row: HistoryRow): HistoryEvent[] {
  const { at, command, events } = decodeEntry(row);
  const first = row.last_event - events.length + 1;
  return events.map((event, index) => historyEventOf(executionId, first + index, { at, command, event }));
}

/** A cursor names its run, so that a reader stays in that run when another begins. */
function readCursor(cursor: string): { executionId: string; after: number } {
  const [, executionId, after] = /^(\d{1,19})-(\d{1,9})$/.exec(cursor) ?? [];
  if (executionId === undefined) throw badCursor();
  return { executionId, after: Number(after) };
}

@Injectable()
export class HistoryReader {
  constructor(private readonly database: Database) {}

  read({ namespace, id: workflowId, query }: Call<'getHistory'>): Promise<Page<HistoryEvent>> {
    const { limit = DEFAULT_PAGE_SIZE, cursor, from = 1 } = query;
    const { executionId, after } = cursor ? readCursor(cursor) : { executionId: query.executionId, after: from - 1 };
    const partition = partitionOf(namespace, workflowId);
    return this.database.transaction(async (sql) => {
      const [run] = await findRuns(sql, partition, [{ namespaceId: namespace.id, workflowId, executionId }]);
      if (!run) throw cursor ? badCursor() : unknownWorkflow(workflowId, executionId);
      const { key, version } = run;
      const items: HistoryEvent[] = [];
      for (const row of await sql.run(HISTORY_BETWEEN, partition, key, after, version, limit, MAX_PAGE_BYTES)) {
        if (items.length === limit) break;
        const unread = eventsOf(key, row).filter(({ number }) => number > after);
        items.push(...unread.slice(0, limit - items.length));
      }
      const last = items.at(-1)?.number ?? version;
      return { items, next: last < version ? `${key}-${last}` : null };
    });
  }
}
