import type pg from 'pg';
import type { EntityManager } from 'typeorm';
import { ANCHOR } from './anchor.ts';

/** Runs a statement, with no deadline, and gives its rows. */
export type Ask = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

export const askOf =
  (manager: EntityManager): Ask =>
  (text, values) =>
    manager.query(text, values);

export const askOn =
  (client: pg.ClientBase): Ask =>
  async (text, values) =>
    (await client.query(text, values)).rows;

/** Statements on the shards read these, so every worker has a copy. All others stay on the coordinator. */
const COPIED = ['suspension'];

const HAS_CITUS = `SELECT FROM pg_extension WHERE extname = 'citus'`;
const IS_DISTRIBUTED = `SELECT FROM pg_dist_partition WHERE logicalrelid = to_regclass('instance')`;

const STILL_PLAIN = `
  SELECT oid::regclass::text AS name, relname = ANY($1) AS is_copied FROM pg_class
  WHERE relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'instance'::regclass) AND relkind = 'r'
    AND oid NOT IN (SELECT logicalrelid FROM pg_dist_partition)
    AND (relname = ANY($1) OR EXISTS (
      SELECT FROM pg_attribute WHERE attrelid = pg_class.oid AND attname = 'partition' AND atttypid = 'smallint'::regtype))
  ORDER BY is_copied DESC, name`;

export const hasCitus = async (ask: Ask): Promise<boolean> => (await ask(HAS_CITUS)).length > 0;

export const isDistributed = async (ask: Ask): Promise<boolean> =>
  (await hasCitus(ask)) && (await ask(IS_DISTRIBUTED)).length > 0;

/** Moves each table that has a `partition`, and is not there yet, to the workers. It needs a transaction. */
export async function distributeTables(ask: Ask): Promise<string[]> {
  const tables = await ask<{ name: string; is_copied: boolean }>(STILL_PLAIN, [COPIED]);
  if (tables.length === 0) return [];
  // Citus refuses many mixtures of DDL in one transaction, unless they go over one connection to each worker.
  await ask(`SET LOCAL citus.multi_shard_modify_mode = 'sequential'`);
  for (const { name, is_copied: isCopied } of tables) {
    if (isCopied) await ask('SELECT create_reference_table($1)', [name]);
    else await ask(`SELECT create_distributed_table($1, 'partition', colocate_with => $2)`, [name, ANCHOR]);
    await ask('SELECT truncate_local_data_after_distributing_table($1)', [name]);
  }
  return tables.map(({ name }) => name);
}
