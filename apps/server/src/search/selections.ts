import { MAX_SERIAL } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { isIn } from '../database/citus/each-partition.ts';
import { runQuery, type Bind } from '../database/query.ts';
import { statement, type Sql } from '../database/sql.ts';
import { Clock } from '../time/clock.ts';
import {
  conditionOf,
  lookUpsIn,
  requiredBy,
  sqlOf,
  type Condition,
  type Fragment,
  type LookUp,
} from './filter/conditions.ts';
import { parseFilter } from './filter/parse.ts';

type Place = Pick<Namespace, 'id' | 'partitions'>;

const ATTRIBUTES = statement<{ name: string }>(`
  SELECT DISTINCT name COLLATE "C" AS name FROM (
    SELECT unnest(search_attributes) AS name FROM definition WHERE namespace_id = $1 AND kind = 'process'
  ) declared ORDER BY 1`);

/** PostgreSQL hashes a subquery only if it expects the result to fit. This is enough for about four million keys. */
const ROOM_TO_HASH = statement(`SET LOCAL work_mem = '128MB'`);

/** Up to this many rows of a look-up are fetched beforehand, so that their instances can be found by key. */
const FEW_ROWS = 2000;

const instanceKeyIn = ({ table }: LookUp): string => (table === 'search_attribute' ? 'key' : `key & ~${MAX_SERIAL}`);

type HasRow = (lookUp: LookUp, bind: Bind) => string;

const inOwnRows =
  (isHere: string): HasRow =>
  ({ table, where }, bind) =>
    `EXISTS (
    SELECT FROM ${table}
    WHERE ${isHere} AND key BETWEEN instance.key AND instance.key + ${MAX_SERIAL} AND ${where(bind)} OFFSET 0)`;

function within({ id, partitions }: Place, required: Condition[], hasRow: HasRow): Fragment {
  return (bind) =>
    [
      `instance.namespace_id = ${bind(id)} AND instance.partition = ANY(${bind(partitions)})`,
      ...required.map((condition) => sqlOf(condition, bind, (lookUp) => hasRow(lookUp, bind))),
    ].join(' AND ');
}

export interface Selection {
  where: Fragment;
  /**
   * Present if `where` must gather many keys before it can test one instance. These two select the same together, and
   * gather nothing: `candidate` is cheap, and `test` reads the rows of each instance that it is put to.
   */
  steps?: { candidate: Fragment; test: Fragment };
}

/** Turns filters into conditions on the table `instance`, which the statement must call by that name. */
@Injectable()
export class Selections {
  constructor(private readonly clock: Clock) {}

  /** The names of the search attributes that any version of any process declares. */
  async attributes(sql: Sql, { id }: Place): Promise<string[]> {
    return (await sql.run(ATTRIBUTES, id)).map(({ name }) => name);
  }

  /** For finding instances, in this `snapshot` or `ormTransaction`. */
  async where(sql: Sql, namespace: Place, filter: string, now?: number): Promise<Fragment> {
    return (await this.select(sql, namespace, filter, now)).where;
  }

  /**
   * At worst its `where` costs one pass over each table that the filter looks into, and one over the index
   * `instance_started`. So a look-up is never left to be planned as a join: a nested loop looks cheapest for a first
   * page, and takes seconds if the matches are many but old.
   */
  async select(sql: Sql, namespace: Place, filter: string, now?: number): Promise<Selection> {
    const required = await this.read(sql, namespace, filter, now);
    // It spares Citus the other shards. Elsewhere it would only keep PostgreSQL from reading just an index.
    const isOwn = (bind: Bind): string =>
      sql.isDistributed ? `partition = ANY(${bind(namespace.partitions)})` : 'true';
    const keysOf = (lookUp: LookUp, bind: Bind): string =>
      `SELECT ${instanceKeyIn(lookUp)} AS key FROM ${lookUp.table}
       WHERE namespace_id = ${bind(namespace.id)} AND ${isOwn(bind)} AND ${lookUp.where(bind)}`;
    const few = new Map<LookUp, string[]>();
    for (const lookUp of required.flatMap(lookUpsIn)) {
      const rows = await runQuery<{ key: string }>(sql, (bind) => `${keysOf(lookUp, bind)} LIMIT ${FEW_ROWS + 1}`);
      const keys = rows.map(({ key }) => key);
      if (keys.length <= FEW_ROWS) few.set(lookUp, keys);
    }
    const inSet: HasRow = (lookUp, bind) =>
      few.has(lookUp)
        ? `instance.key = ANY(${bind(few.get(lookUp))}::bigint[])`
        : `(instance.key IN (${keysOf(lookUp, bind)})) IS TRUE`;
    const where = within(namespace, required, inSet);
    const costly = required.filter((part) => lookUpsIn(part).some((lookUp) => !few.has(lookUp)));
    if (costly.length === 0) return { where };
    await sql.run(ROOM_TO_HASH);
    // Its candidates would be gathered on the coordinator, where their own rows are out of reach.
    if (sql.isDistributed) return { where };
    const cheap = required.filter((part) => !costly.includes(part));
    return {
      where,
      steps: { candidate: within(namespace, cheap, inSet), test: within(namespace, costly, inOwnRows('true')) },
    };
  }

  /** For testing instances of one partition whose keys are known, in any transaction. It reads only their own rows. */
  async whereEach(sql: Sql, namespace: Place, filter: string, now?: number): Promise<(partition: number) => Fragment> {
    const required = await this.read(sql, namespace, filter, now);
    return (partition) => within(namespace, required, inOwnRows(isIn(partition)));
  }

  private async read(sql: Sql, namespace: Place, text: string, now = this.clock.now()): Promise<Condition[]> {
    const filter = parseFilter(text);
    if (!filter) return [];
    return requiredBy(conditionOf(text, filter, { attributes: await this.attributes(sql, namespace), now }));
  }
}
