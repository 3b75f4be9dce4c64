import { MAX_SERIAL } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { runQuery, type Bind } from '../database/query.ts';
import { statement, type Sql } from '../database/sql.ts';
import { Clock } from '../time/clock.ts';
import { conditionOf, lookUpsIn, sqlOf, type Condition, type Fragment, type LookUp } from './filter/conditions.ts';
import { parseFilter } from './filter/parse.ts';

type Place = Pick<Namespace, 'id' | 'partitions'>;

const ATTRIBUTES = statement<{ name: string }>(`
  SELECT DISTINCT name COLLATE "C" AS name FROM (
    SELECT unnest(search_attributes) AS name FROM definition WHERE namespace_id = $1 AND kind = 'process'
  ) declared ORDER BY 1`);

/** PostgreSQL hashes a subquery only if it expects the result to fit. This is enough for about four million keys. */
const ROOM_TO_HASH = statement(`SELECT set_config('work_mem', '128MB', true)`);

/** Up to this many rows of a look-up are fetched beforehand, so that their instances can be found by key. */
const FEW_ROWS = 2000;

const instanceKeyIn = ({ table }: LookUp): string => (table === 'search_attribute' ? 'key' : `key & ~${MAX_SERIAL}`);

/** Turns filters into conditions on the table `instance`, which the statement must call by that name. */
@Injectable()
export class Selections {
  constructor(private readonly clock: Clock) {}

  /** The names of the search attributes that any version of any process declares. */
  async attributes(sql: Sql, { id }: Place): Promise<string[]> {
    return (await sql.run(ATTRIBUTES, id)).map(({ name }) => name);
  }

  /**
   * For finding instances, in this `snapshot` or `ormTransaction`. At worst it costs one pass over each table that the
   * filter looks into, and one over the index `instance_started`. So a look-up is never left to be planned as a join: a
   * nested loop looks cheapest for a first page, and takes seconds if the matches are many but old.
   */
  async where(sql: Sql, namespace: Place, filter: string, now?: number): Promise<Fragment> {
    const condition = await this.read(sql, namespace, filter, now);
    const keysOf = (lookUp: LookUp, bind: Bind): string =>
      `SELECT ${instanceKeyIn(lookUp)} AS key FROM ${lookUp.table}
       WHERE namespace_id = ${bind(namespace.id)} AND ${lookUp.where(bind)}`;
    const few = new Map<LookUp, string[]>();
    for (const lookUp of condition ? lookUpsIn(condition) : []) {
      const rows = await runQuery<{ key: string }>(sql, (bind) => `${keysOf(lookUp, bind)} LIMIT ${FEW_ROWS + 1}`);
      if (rows.length > FEW_ROWS) await sql.run(ROOM_TO_HASH);
      else
        few.set(
          lookUp,
          rows.map(({ key }) => key),
        );
    }
    return this.within(namespace, condition, (lookUp, bind) =>
      few.has(lookUp)
        ? `instance.key = ANY(${bind(few.get(lookUp))}::bigint[])`
        : `(instance.key IN (${keysOf(lookUp, bind)})) IS TRUE`,
    );
  }

  /** For testing instances whose keys are known, in any transaction. It reads only their own rows. */
  async whereEach(sql: Sql, namespace: Place, filter: string, now?: number): Promise<Fragment> {
    return this.within(
      namespace,
      await this.read(sql, namespace, filter, now),
      ({ table, where }, bind) => `EXISTS (
        SELECT FROM ${table} WHERE key BETWEEN instance.key AND instance.key + ${MAX_SERIAL} AND ${where(bind)} OFFSET 0)`,
    );
  }

  private async read(sql: Sql, namespace: Place, text: string, now = this.clock.now()): Promise<Condition | undefined> {
    const filter = parseFilter(text);
    if (!filter) return undefined;
    return conditionOf(text, filter, { attributes: await this.attributes(sql, namespace), now });
  }

  private within(
    { id, partitions }: Place,
    condition: Condition | undefined,
    hasRow: (lookUp: LookUp, bind: Bind) => string,
  ): Fragment {
    return (bind) => {
      const place = `instance.namespace_id = ${bind(id)} AND instance.partition = ANY(${bind(partitions)})`;
      return condition ? `${place} AND ${sqlOf(condition, bind, (lookUp) => hasRow(lookUp, bind))}` : place;
    };
  }
}
