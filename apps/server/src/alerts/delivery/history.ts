import type { AlertDelivery, Page } from '@millrace/api';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '../../cluster/chores.ts';
import { Database } from '../../database/database.ts';
import { runQuery } from '../../database/query.ts';
import { statement } from '../../database/sql.ts';
import type { Call } from '../../http/endpoint.ts';
import { DEFAULT_PAGE_SIZE, pageOf, readCursor } from '../../http/paging.ts';
import { decode } from '../../storage/codec.ts';
import { isKey } from '../../storage/keys.ts';
import { Clock, toRfc3339 } from '../../time/clock.ts';
import type { DeliveryRow, Message } from './outbox.ts';

const KEPT_MS = 30 * 86_400_000;
const SWEEP_MS = 60_000;

const FORGET = statement(`
  DELETE FROM alert_delivery WHERE id = ANY(ARRAY(
    SELECT id FROM alert_delivery WHERE status <> 'pending' AND created_at < $1 LIMIT 10000 FOR UPDATE SKIP LOCKED
  ))`);

function deliveryView(row: DeliveryRow): AlertDelivery {
  const { type, rule, alerts } = decode<Message>('value', row.message);
  return {
    id: row.id,
    messageId: row.message_id,
    ruleId: rule.id,
    ruleName: rule.name,
    type,
    alerts,
    recipient: row.recipient,
    status: row.status,
    attempts: row.attempts,
    createdAt: row.created_at.toISOString(),
    lastAttemptAt: row.last_attempt_at?.toISOString() ?? null,
    lastResult: row.last_result,
  };
}

@Injectable()
export class DeliveryHistory implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    const forget = (): Promise<unknown> =>
      this.database.transaction((sql) => sql.run(FORGET, toRfc3339(Math.max(0, this.clock.now() - KEPT_MS))));
    this.chores.every('Forgetting old alerts', SWEEP_MS, forget);
  }

  async search({ namespace, body }: Call<'searchAlertDeliveries'>): Promise<Page<AlertDelivery>> {
    const { ruleId, limit = DEFAULT_PAGE_SIZE, cursor } = body;
    if (ruleId !== undefined && !isKey(ruleId)) return { items: [], next: null };
    const place = cursor == null ? undefined : readCursor(cursor);
    const rows = await this.database.snapshot((sql) =>
      runQuery<DeliveryRow>(sql, (bind) => {
        const conditions = [`namespace_id = ${bind(namespace.id)}`];
        if (ruleId !== undefined) conditions.push(`rule_id = ${bind(ruleId)}`);
        if (place) conditions.push(`(created_at, id) < (${bind(place.time)}, ${bind(place.key)})`);
        return `SELECT * FROM alert_delivery WHERE ${conditions.join(' AND ')}
          ORDER BY created_at DESC, id DESC LIMIT ${bind(limit + 1)}`;
      }),
    );
    return pageOf(rows, limit, ({ created_at: time, id: key }) => ({ time, key }), deliveryView);
  }
}
