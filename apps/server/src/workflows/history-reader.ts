import type { HistoryEvent, Page } from '@millrace/api';
import type { Event } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { partitionOf } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { unknownWorkflow } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { badCursor, DEFAULT_PAGE_SIZE, MAX_PAGE_BYTES } from '../http/paging.ts';
import { decodeEntry, HISTORY_BETWEEN, type HistoryRow } from '../instances/history.ts';
import { waitKey } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';

const TIME_FIELDS = ['dueAt', 'nextDueAt', 'leasedAt'];

/** Events hold serials and milliseconds. The API speaks of keys and RFC 3339. */
function publicFields(executionId: string, event: Event): Record<string, unknown> {
  const fields: Record<string, unknown> = { ...event };
  if ('serial' in event) fields.key = waitKey(executionId, event.serial);
  for (const name of TIME_FIELDS) if (typeof fields[name] === 'number') fields[name] = toRfc3339(fields[name]);
  return fields;
}

function eventsOf(executionId: string, row: HistoryRow): HistoryEvent[] {
  const { at, command, events } = decodeEntry(row);
  const first = row.last_event - events.length + 1;
  return events.map((event, index) => ({
    number: first + index,
    type: event.type,
    at: toRfc3339(at),
    ...publicFields(executionId, event),
    command,
  }));
}

/** A cursor names its run, so that a reader stays in that run when another begins. */
function readCursor(cursor: string): { run: number; after: number } {
  const [, run, after] = /^(\d{1,9})-(\d{1,9})$/.exec(cursor) ?? [];
  if (after === undefined) throw badCursor();
  return { run: Number(run), after: Number(after) };
}

const RUN = statement<{ key: string; run: number; version: number }>(`
  SELECT key, run, version FROM instance WHERE partition = $1 AND namespace_id = $2 AND workflow_id = $3
    AND ($4::integer IS NULL OR run = $4) ORDER BY run DESC LIMIT 1`);

@Injectable()
export class HistoryReader {
  constructor(private readonly database: Database) {}

  read({ namespace, id: workflowId, query }: Call<'getHistory'>): Promise<Page<HistoryEvent>> {
    const { limit = DEFAULT_PAGE_SIZE, cursor } = query;
    const { run: wantedRun, after } = cursor ? readCursor(cursor) : { run: null, after: 0 };
    const partition = partitionOf(namespace, workflowId);
    return this.database.transaction(async (sql) => {
      const [instance] = await sql.run(RUN, partition, namespace.id, workflowId, wantedRun);
      if (!instance) throw wantedRun === null ? unknownWorkflow(workflowId) : badCursor();
      const { key, run, version } = instance;
      const items: HistoryEvent[] = [];
      for (const row of await sql.run(HISTORY_BETWEEN, partition, key, after, version, limit, MAX_PAGE_BYTES)) {
        if (items.length === limit) break;
        items.push(
          ...eventsOf(key, row)
            .filter(({ number }) => number > after)
            .slice(0, limit - items.length),
        );
      }
      const last = items.at(-1)?.number ?? version;
      return { items, next: last < version ? `${run}-${last}` : null };
    });
  }
}
