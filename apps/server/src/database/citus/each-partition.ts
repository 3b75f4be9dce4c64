import { must } from '../../support/collections.ts';
import { runQuery, type Bind } from '../query.ts';
import { statement, type Sql } from '../sql.ts';

/** `isHere` is the condition that every partitioned table of the statement must have. */
export type PartitionedText = (bind: Bind, isHere: string) => string;

const PARTITIONS_OF = statement<{ partitions: number[] }>('SELECT partitions FROM namespace WHERE id = $1');

/** Citus sends a statement whose tables all have this condition to one shard as it is, so any SQL works in it. */
export const isIn = (partition: number): string => `partition = ${partition}::smallint`;

/**
 * Runs a look-up that Citus cannot spread over shards: there once for each of the namespace's partitions, and anywhere
 * else once for all. So the caller must choose again from the rows.
 */
export async function inEachPartition<Row>(sql: Sql, namespaceId: number, textOf: PartitionedText): Promise<Row[]> {
  if (!sql.isDistributed) return runQuery(sql, (bind) => textOf(bind, 'true'));
  const { partitions } = must((await sql.run(PARTITIONS_OF, namespaceId))[0], `namespace ${namespaceId}`);
  const lists = partitions.map((partition) => runQuery<Row>(sql, (bind) => textOf(bind, isIn(partition))));
  return (await Promise.all(lists)).flat();
}
