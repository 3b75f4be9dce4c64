import type { Draft, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { Call } from '../http/endpoint.ts';
import { Places } from '../inbox/cases/places.ts';
import { decode, encode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';

/** The lock makes the commit that ends the task wait, so that it finds the draft and deletes it. */
const SAVE = statement(`
  INSERT INTO task_draft (partition, key, username, revision, saved_at, variables)
  SELECT partition, key, $3, $4, $5, $6 FROM task WHERE partition = $1 AND key = $2 FOR KEY SHARE
  ON CONFLICT (key, username, partition) DO UPDATE
  SET revision = excluded.revision, saved_at = excluded.saved_at, variables = excluded.variables`);

const FIND = statement<{ revision: number; saved_at: Date; variables: Buffer }>(
  'SELECT revision, saved_at, variables FROM task_draft WHERE partition = $1 AND key = $2 AND username = $3',
);

/** What a person has entered and not yet sent. It is no part of the history. */
@Injectable()
export class Drafts {
  constructor(
    private readonly database: Database,
    private readonly places: Places,
    private readonly clock: Clock,
  ) {}

  save(call: Call<'saveDraft'>): Promise<ResponseOf<'saveDraft'>> {
    const { id: key, principal, body } = call;
    const savedAt = toRfc3339(this.clock.now());
    return this.database.transaction(async (sql) => {
      await this.places.openTask(sql, call);
      await sql.run(
        SAVE,
        splitKey(key).partition,
        key,
        principal.id,
        body.revision,
        savedAt,
        encode('value', body.variables),
      );
      return { savedAt };
    });
  }

  async find(sql: Sql, key: string, username: string): Promise<Draft | null> {
    const [row] = await sql.run(FIND, splitKey(key).partition, key, username);
    if (!row) return null;
    return { revision: row.revision, savedAt: row.saved_at.toISOString(), variables: decode('value', row.variables) };
  }
}
