import type { ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { recordAudit } from '../audit/record.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';

type Settings = ResponseOf<'getOperationSettings'>;

const READ = statement<Settings>('SELECT requires_approval AS "requiresApproval" FROM namespace WHERE id = $1');
const WRITE = statement<object>(
  'UPDATE namespace SET requires_approval = $2 WHERE id = $1 AND requires_approval <> $2 RETURNING id',
);

export const readSettings = async (sql: Sql, namespaceId: number): Promise<Settings> =>
  must((await sql.run(READ, namespaceId))[0], `namespace ${namespaceId}`);

@Injectable()
export class OperationSettings {
  constructor(
    private readonly database: Database,
    private readonly idempotency: Idempotency,
    private readonly clock: Clock,
  ) {}

  get({ namespace }: Call<'getOperationSettings'>): Promise<Settings> {
    return this.database.transaction((sql) => readSettings(sql, namespace.id));
  }

  set(call: Call<'setOperationSettings'>): Promise<Settings> {
    const { id, name } = call.namespace;
    const { requiresApproval, reason } = call.body;
    return this.idempotency.once(call, async (_manager, sql) => {
      if ((await sql.run(WRITE, id, requiresApproval)).length === 0) return { requiresApproval };
      await recordAudit(sql, call, this.clock.now(), {
        action: 'namespace.settings',
        subject: { kind: 'namespace', id: name },
        reason,
        details: { requiresApproval },
      });
      return { requiresApproval };
    });
  }
}
