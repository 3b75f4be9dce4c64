import type { Page } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { unknownKey } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { decodeEntry, HISTORY_BETWEEN, type HistoryRow } from '../instances/history.ts';
import { keyInPath, type Caller } from '../write-path/requests.ts';
import { Replay } from './replay.ts';

export interface Located {
  key: string;
  partition: number;
  workflowId: string;
  workflowType: string;
  run: number;
  events: number;
  label: Buffer | null;
  targetAt: Date | null;
}

export type Asking = Pick<Call<'getInstance'>, 'hangUp'>;

const LOCATE = statement<Located>(`
  SELECT key, partition, workflow_id AS "workflowId", workflow_type AS "workflowType", run, version AS events, label,
    target_at AS "targetAt"
  FROM instance WHERE partition = $1 AND key = $2 AND namespace_id = $3`);

// Folding a page holds up the node's other work, so a page is small.
const ROWS_PER_PAGE = 1000;
const BYTES_PER_PAGE = 2 * 1024 * 1024;

/** A history never changes, so it is read page by page, with no connection held in between. */
@Injectable()
export class Histories {
  constructor(
    private readonly database: Database,
    private readonly models: Models,
  ) {}

  async locate(call: Caller): Promise<Located> {
    const { partition } = keyInPath(call, 'instance');
    const [found] = await this.database.transaction((sql) => sql.run(LOCATE, partition, call.id, call.namespace.id));
    if (!found) throw unknownKey('instance');
    return found;
  }

  /** The commands after the event `cursor`, up to the one that holds the event `until` or a little beyond. */
  async page(
    { partition, key, events }: Located,
    cursor: string | undefined,
    until: number,
  ): Promise<Page<HistoryRow>> {
    const after = Number(cursor ?? 0);
    const limit = Math.min(ROWS_PER_PAGE, until - after);
    const items = await this.database.transaction((sql) =>
      sql.run(HISTORY_BETWEEN, partition, key, after, events, limit, BYTES_PER_PAGE),
    );
    const last = items.at(-1)?.last_event ?? until;
    return { items, next: last < until ? String(last) : null };
  }

  /** Calls `visit` after each event. It stops early if the caller hangs up, as one does who drags a slider. */
  async replay(
    call: Asking,
    instance: Located,
    visit: (replay: Replay) => void,
    until = instance.events,
  ): Promise<Replay> {
    const gone = call.hangUp();
    const replay = new Replay((definition) => this.database.transaction((sql) => this.models.process(sql, definition)));
    let cursor: string | undefined;
    do {
      const { items, next } = await this.page(instance, cursor, until);
      await replay.play(items.map(decodeEntry), visit, until);
      cursor = next ?? undefined;
    } while (cursor !== undefined && !gone.aborted);
    return replay;
  }
}
