import type { AuditEntry, AuditSelection, BodyOf, Page, Variables } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { runQuery, type Bind } from '../database/query.ts';
import { DEFAULT_PAGE_SIZE, pageOf, readCursor } from '../http/paging.ts';
import { decode } from '../storage/codec.ts';
import { timeForSql } from '../time/clock.ts';
import { readTime } from '../time/durations.ts';

interface Row {
  key: string;
  at: Date;
  by_id: string;
  by_name: string;
  action: string;
  subject_kind: string;
  subject_id: string;
  instance_key: string | null;
  reason: string | null;
  details: Buffer;
}

const entryOf = (row: Row): AuditEntry => ({
  key: row.key,
  at: row.at.toISOString(),
  by: { id: row.by_id, name: row.by_name },
  action: row.action,
  subject: { kind: row.subject_kind, id: row.subject_id, executionId: row.instance_key },
  reason: row.reason,
  details: decode<Variables>('value', row.details),
});

/** The database's own `lower` depends on its locale, and may know only ASCII. */
function anyCase(text: string): string {
  const pattern = (letter: string): string => {
    const cases = new Set([letter, letter.toLowerCase(), letter.toUpperCase()]);
    return cases.size > 1 ? `(?:${[...cases].join('|')})` : letter.replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  };
  return Array.from(text, pattern).join('');
}

function conditionsOf({ by, action, subject, text, from, until }: AuditSelection, bind: Bind): string[] {
  const conditions: string[] = [];
  if (by !== undefined) conditions.push(`by_id = ANY(${bind([by, by.toLowerCase()])})`);
  if (subject !== undefined) conditions.push(`subject_id = ${bind(subject)}`);
  if (action !== undefined) {
    conditions.push(`${bind(action)} IN (action, split_part(action, '.', 1))`);
    // Bulk operations leave an entry for each instance. An index skips those.
    if (!action.startsWith('instance')) conditions.push('instance_key IS NULL');
  }
  if (text !== undefined) conditions.push(`concat_ws(chr(10), reason, subject_id, by_name) ~ ${bind(anyCase(text))}`);
  if (from !== undefined) conditions.push(`at >= ${bind(timeForSql(readTime('from', from)))}`);
  if (until !== undefined) conditions.push(`at < ${bind(timeForSql(readTime('until', until)))}`);
  return conditions;
}

@Injectable()
export class AuditLog {
  constructor(private readonly database: Database) {}

  async search(namespace: Namespace, search: BodyOf<'searchAudit'>): Promise<Page<AuditEntry>> {
    const { limit = DEFAULT_PAGE_SIZE, cursor } = search;
    const before = cursor == null ? undefined : readCursor(cursor);
    const textOf = (bind: Bind): string => {
      const conditions = [`namespace_id = ${bind(namespace.id)}`, ...conditionsOf(search, bind)];
      if (before) conditions.push(`(at, key) < (${bind(before.time)}, ${bind(before.key)})`);
      return `SELECT * FROM audit_entry WHERE ${conditions.join(' AND ')} ORDER BY at DESC, key DESC LIMIT ${bind(limit + 1)}`;
    };
    const rows = await this.database.snapshot((sql) => runQuery<Row>(sql, textOf));
    return pageOf(rows, limit, ({ at, key }) => ({ time: at, key }), entryOf);
  }
}
