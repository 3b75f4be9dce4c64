import type { Group, Page } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { recordAudit } from '../audit/record.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { conflict, notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { groupsOf, lockAccounts, OPERATORS } from './accounts.sql.ts';
import { unknownUser } from './users.repository.ts';

const ENSURE = statement(
  'INSERT INTO account_group (namespace_id, name) SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING',
);

const LIST = statement<Group>(`
  WITH named AS (SELECT name FROM account_group WHERE namespace_id = $1 UNION SELECT '${OPERATORS}'),
  sizes AS (
    SELECT g AS name, count(*) AS members FROM account a, unnest(${groupsOf('a')}) g
    WHERE namespace_id = $1 AND NOT disabled GROUP BY g)
  SELECT named.name, coalesce(g.description, '') AS description, coalesce(members, 0)::integer AS members
  FROM named LEFT JOIN sizes USING (name) LEFT JOIN account_group g ON (g.namespace_id, g.name) = ($1, named.name)
  WHERE $2::text IS NULL OR named.name = $2 ORDER BY named.name`);

const DESCRIBE = statement('UPDATE account_group SET description = $3 WHERE namespace_id = $1 AND name = $2');

const UNKNOWN = statement<{ username: string }>(`
  SELECT given AS username FROM unnest($2::text[]) given
  WHERE NOT EXISTS (SELECT FROM account WHERE namespace_id = $1 AND username = given) LIMIT 1`);

const JOIN = statement(`
  UPDATE account SET groups = ARRAY(SELECT g FROM unnest(groups || $2::text) g ORDER BY g COLLATE "C")
  WHERE namespace_id = $1 AND username = ANY($3) AND NOT $2 = ANY(groups)`);

const LEAVE = statement(`
  UPDATE account SET groups = array_remove(groups, $2)
  WHERE namespace_id = $1 AND $2 = ANY(groups) AND ($3::text[] IS NULL OR username = ANY($3))`);

const DELETE = statement<{ name: string }>(
  'DELETE FROM account_group WHERE namespace_id = $1 AND name = $2 RETURNING name',
);

/** Makes those that are missing, and answers with the names as an account keeps them. */
export async function ensureGroups(sql: Sql, namespaceId: number, names: readonly string[]): Promise<string[]> {
  const kept = [...new Set(names)].sort();
  await sql.runFor(kept, ENSURE, namespaceId, kept);
  return kept;
}

@Injectable()
export class GroupsService {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async list({ namespace }: Call<'listGroups'>): Promise<Page<Group>> {
    return { items: await this.database.snapshot((sql) => sql.run(LIST, namespace.id, null)), next: null };
  }

  save(call: Call<'saveGroup'>): Promise<Group> {
    const { id } = call.namespace;
    const { name, description, add = [], remove = [] } = call.body;
    return this.database.ormTransaction(async (_, sql) => {
      await lockAccounts(sql, id);
      const [unknown] = await sql.run(UNKNOWN, id, [...add, ...remove]);
      if (unknown) throw unknownUser(unknown.username);
      await ensureGroups(sql, id, [name]);
      if (description !== undefined) await sql.run(DESCRIBE, id, name, description);
      await sql.runFor(add, JOIN, id, name, add);
      await sql.runFor(remove, LEAVE, id, name, remove);
      const details = { added: add, removed: remove };
      await recordAudit(sql, call, this.clock.now(), {
        action: 'group.save',
        subject: { kind: 'group', id: name },
        details,
      });
      return must((await sql.run(LIST, id, name))[0], 'group');
    });
  }

  delete(call: Call<'deleteGroup'>): Promise<void> {
    const { namespace, id } = call;
    const name = id.toLowerCase();
    return this.database.transaction(async (sql) => {
      if (name === OPERATORS) {
        throw conflict('BUILT_IN_GROUP', `"${OPERATORS}" gets all work that has no other owner, so it must stay.`);
      }
      await lockAccounts(sql, namespace.id);
      if ((await sql.run(DELETE, namespace.id, name)).length === 0) {
        throw notFound('GROUP_NOT_FOUND', `There is no group "${name}" in this namespace. List the groups to find it.`);
      }
      await sql.run(LEAVE, namespace.id, name, null);
      await recordAudit(sql, call, this.clock.now(), { action: 'group.delete', subject: { kind: 'group', id: name } });
    });
  }
}
