import type { InstanceState } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import { Insert, type RowOf } from '../database/table.ts';
import { encode } from '../storage/codec.ts';
import type { InstanceChange } from '../write-path/instance-change.ts';
import { newsIn, newsOfReset, type News } from './news.ts';

/** What a row of the outbox asks for. */
export type Dispatch = { news: News } | { digestFor: string; items: News[] };

const COLUMNS = { id: 'text', namespace_id: 'integer', created_at: 'timestamptz', body: 'bytea' } as const;
const INSERT = new Insert('mail_outbox', COLUMNS);

/** The mail that one transaction calls for. It commits with its cause, or not at all. */
export class MailOutbox {
  private readonly rows: RowOf<typeof COLUMNS>[] = [];

  constructor(private readonly partition: number) {}

  get isEmpty(): boolean {
    return this.rows.length === 0;
  }

  put(id: string, namespaceId: number, at: number, dispatch: Dispatch): void {
    this.rows.push({ id, namespace_id: namespaceId, created_at: at, body: encode('value', dispatch) });
  }

  add({ copy, before, commands }: InstanceChange, state: InstanceState): void {
    let position = before.version;
    for (const { at, events } of commands) {
      // One command gives at most one mail about an item: its last.
      const latest = new Map<string, News>();
      for (const event of events) {
        const news = newsIn(event, ++position, copy.key, state.identity);
        if (news) latest.set(news.key, news);
      }
      for (const news of latest.values()) this.put(`${copy.key}-${news.position}`, copy.namespaceId, at, { news });
      for (const news of events[0]?.type === 'InstanceReset' ? newsOfReset(state, position, copy.key) : []) {
        if (!latest.has(news.key)) this.put(`${news.key}-reset`, copy.namespaceId, at, { news });
      }
    }
  }

  store(sql: Sql): Promise<void> {
    return INSERT.run(sql, this.partition, this.rows);
  }
}
