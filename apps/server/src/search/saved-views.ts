import type { Page, ResponseOf, SavedView } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { lockAll, statement } from '../database/sql.ts';
import { conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { decode, encode } from '../storage/codec.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { FiltersService } from './filters.service.ts';

const MAX_VIEWS = 50;

const LIST = statement<{ name: string; selection: Buffer }>(
  'SELECT name, selection FROM saved_view WHERE namespace_id = $1 AND owner = $2 ORDER BY name',
);
const SAVE = statement<object>(`
  INSERT INTO saved_view (namespace_id, owner, name, selection) SELECT $1, $2, $3, $4
  WHERE (SELECT count(*) FROM saved_view WHERE namespace_id = $1 AND owner = $2 AND name <> $3) < ${MAX_VIEWS}
  ON CONFLICT (namespace_id, owner, name) DO UPDATE SET selection = excluded.selection RETURNING name`);
const REMOVE = statement('DELETE FROM saved_view WHERE namespace_id = $1 AND owner = $2 AND name = $3');

/** Each person, and each key, has views of their own. */
@Injectable()
export class SavedViews {
  constructor(
    private readonly database: Database,
    private readonly filters: FiltersService,
    private readonly idempotency: Idempotency,
  ) {}

  async list({ namespace, principal }: Call<'listViews'>): Promise<Page<SavedView>> {
    const rows = await this.database.transaction((sql) => sql.run(LIST, namespace.id, principal.id));
    const items = rows.map(({ name, selection }) => ({ name, ...decode<Omit<SavedView, 'name'>>('value', selection) }));
    return { items, next: null };
  }

  async save(call: Call<'saveView'>): Promise<SavedView> {
    const { namespace, principal } = call;
    const { name, filter, order = 'newest' } = call.body;
    await this.filters.check(namespace, filter);
    return this.idempotency.once(call, async (_, sql) => {
      await lockAll(sql, [shortHashOf('views', namespace.id, principal.id)]);
      const [saved] = await sql.run(SAVE, namespace.id, principal.id, name, encode('value', { filter, order }));
      if (saved) return { name, filter, order };
      throw conflict('TOO_MANY_VIEWS', `You have ${MAX_VIEWS} saved views, which is the limit. Remove one first.`);
    });
  }

  remove(call: Call<'removeView'>): Promise<ResponseOf<'removeView'>> {
    return this.idempotency.once(call, async (_, sql) => {
      await sql.run(REMOVE, call.namespace.id, call.principal.id, call.body.name);
      return {};
    });
  }
}
