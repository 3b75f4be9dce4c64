import type { AuditAction, User } from '@millrace/api';
import { recordAudit, type AuditDetails, type Author } from '../audit/record.ts';
import type { Sql } from '../database/sql.ts';

type Standing = Pick<User, 'name' | 'email' | 'roles' | 'groups' | 'disabled'>;

export const auditUser = (
  sql: Sql,
  author: Author,
  at: number,
  action: Extract<AuditAction, `user.${string}`>,
  username: string,
  details?: AuditDetails,
): Promise<void> => recordAudit(sql, author, at, { action, subject: { kind: 'user', id: username }, details });

/** Rights are given with their new values. Of the rest, the log says only that it changed. */
export function changesTo(before: Standing, after: Standing, hasNewPassword: boolean): AuditDetails {
  const differs = (field: keyof Standing): boolean => JSON.stringify(before[field]) !== JSON.stringify(after[field]);
  const changed = [...(['name', 'email'] as const).filter(differs), ...(hasNewPassword ? ['password'] : [])];
  const rights = (['roles', 'groups', 'disabled'] as const)
    .filter(differs)
    .map((field) => [field, after[field]] as const);
  return { ...Object.fromEntries(rights), ...(changed.length > 0 && { changed }) };
}
