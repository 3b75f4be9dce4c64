import type { AuditAction, AuditSubjectKind, Json } from '@millrace/api';
import type { Namespace } from '../access/namespace.ts';
import type { Principal } from '../access/principal.ts';
import type { Sql } from '../database/sql.ts';
import { Insert, type RowOf } from '../database/table.ts';
import { encode } from '../storage/codec.ts';
import { must } from '../support/collections.ts';

type Actor = Pick<Principal, 'id' | 'name'>;

/** Names and ids only. The log outlives instances, so it must hold no variable's value, and no secret. */
export type AuditDetails = Record<string, Json | undefined>;

/** Who is asking, and where. Any call is one. */
export interface Author {
  namespace: Pick<Namespace, 'id' | 'partitions'>;
  principal: Actor;
}

/** Who did what. A request of the write path carries one, and its entry commits with the command. */
export interface Audited {
  by: Actor;
  action: AuditAction;
  details?: AuditDetails;
}

interface Deed {
  action: AuditAction;
  subject: { kind: AuditSubjectKind; id: string; executionId?: string };
  reason?: string;
  details?: AuditDetails;
}

const COLUMNS = {
  namespace_id: 'integer',
  at: 'timestamptz',
  by_id: 'text',
  by_name: 'text',
  action: 'text',
  subject_kind: 'text',
  subject_id: 'text',
  instance_key: 'bigint',
  reason: 'text',
  details: 'bytea',
} as const;

export type AuditRow = RowOf<typeof COLUMNS>;

export const APPEND_AUDIT = new Insert('audit_entry', COLUMNS);

export const auditOf = ({ id, name }: Actor, action: AuditAction, details?: AuditDetails): Audited => ({
  by: { id, name },
  action,
  details,
});

export function auditRow(namespaceId: number, at: number, entry: Audited & Deed): AuditRow {
  const { by, action, subject, reason = null, details = {} } = entry;
  return {
    namespace_id: namespaceId,
    at,
    by_id: by.id,
    by_name: by.name,
    action,
    subject_kind: subject.kind,
    subject_id: subject.id,
    instance_key: subject.executionId ?? null,
    reason,
    details: encode('value', details),
  };
}

/** For what is no command to an instance. `sql` must be the transaction that makes the change. */
export function recordAudit(sql: Sql, { namespace, principal }: Author, at: number, deed: Deed): Promise<void> {
  const partition = must(namespace.partitions[0], 'partition for the namespace');
  return APPEND_AUDIT.run(sql, partition, [auditRow(namespace.id, at, { by: principal, ...deed })]);
}
