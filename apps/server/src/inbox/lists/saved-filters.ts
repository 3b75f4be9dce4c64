import type { InboxFilter, Page, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.ts';
import { statement } from '../../database/sql.ts';
import { conflict } from '../../http/api-error.ts';
import type { Call } from '../../http/endpoint.ts';
import { decode, encode } from '../../storage/codec.ts';
import { isKey } from '../../storage/keys.ts';

const MAX_FILTERS = 50;

const LIST = statement<{ id: string; name: string; selection: Buffer }>(
  'SELECT id, name, selection FROM inbox_filter WHERE namespace_id = $1 AND username = $2 ORDER BY name',
);
const SAVE = statement<{ id: string }>(`
  INSERT INTO inbox_filter (namespace_id, username, name, selection) SELECT $1, $2, $3, $4
  WHERE (SELECT count(*) FROM inbox_filter WHERE namespace_id = $1 AND username = $2 AND name <> $3) < ${MAX_FILTERS}
  ON CONFLICT (namespace_id, username, name) DO UPDATE SET selection = excluded.selection RETURNING id`);
const REMOVE = statement('DELETE FROM inbox_filter WHERE namespace_id = $1 AND username = $2 AND id = $3');

@Injectable()
export class SavedFilters {
  constructor(private readonly database: Database) {}

  async list({ namespace, principal }: Call<'listInboxFilters'>): Promise<Page<InboxFilter>> {
    const rows = await this.database.transaction((sql) => sql.run(LIST, namespace.id, principal.id));
    return { items: rows.map((row) => ({ ...row, selection: decode('value', row.selection) })), next: null };
  }

  async save({ namespace, principal, body }: Call<'saveInboxFilter'>): Promise<InboxFilter> {
    const values = [namespace.id, principal.id, body.name, encode('value', body.selection)];
    const [saved] = await this.database.transaction((sql) => sql.run(SAVE, ...values));
    if (saved) return { id: saved.id, ...body };
    throw conflict('TOO_MANY_FILTERS', `You have ${MAX_FILTERS} saved filters, which is the limit. Remove one first.`);
  }

  async remove({ namespace, principal, id }: Call<'removeInboxFilter'>): Promise<ResponseOf<'removeInboxFilter'>> {
    if (isKey(id)) await this.database.ormTransaction((_, sql) => sql.run(REMOVE, namespace.id, principal.id, id));
    return {};
  }
}
