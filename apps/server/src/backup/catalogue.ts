// What the schema holds is asked of PostgreSQL, so that no table, column or sequence can be forgotten.
import pg from 'pg';
import type { LongTransaction } from './long-transaction.ts';
import type { Sequence } from './manifest.ts';

export interface Column {
  name: string;
  /** As SQL. */
  type: string;
  isFixedSize: boolean;
}

export interface Table {
  name: string;
  columns: Column[];
}

export const quoted = pg.escapeIdentifier;

/** The list of migrations is not data: an import runs them again. */
const IS_OURS = `
  c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
  AND c.relname NOT IN ('millrace_migration', 'millrace_migration_id_seq')
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')`;

const TABLES = `
  SELECT c.relname AS name, json_agg(
    json_build_object('name', attname, 'type', format_type(atttypid, atttypmod), 'isFixedSize', attlen > 0)
    ORDER BY attnum) AS columns
  FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
  WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND ${IS_OURS} GROUP BY c.relname ORDER BY c.relname`;

const SEQUENCES = `SELECT c.relname AS name FROM pg_class c WHERE c.relkind = 'S' AND ${IS_OURS} ORDER BY c.relname`;

const INDEXES = `
  SELECT format('DROP INDEX %s', indexrelid::regclass) AS drop, pg_get_indexdef(indexrelid) AS make
  FROM pg_index JOIN pg_class c ON c.oid = indrelid
  WHERE NOT indisunique AND NOT indisexclusion AND c.relkind = 'r' AND c.relname = ANY($1) AND ${IS_OURS}`;

const FOREIGN_KEYS = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(k.oid)) AS make
  FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid
  WHERE contype = 'f' AND conparentid = 0 AND c.relname = ANY($1) AND ${IS_OURS}`;

export const readTables = (transaction: LongTransaction): Promise<Table[]> => transaction.run(TABLES);

export async function readSequenceNames(transaction: LongTransaction): Promise<string[]> {
  return (await transaction.run<{ name: string }>(SEQUENCES)).map(({ name }) => name);
}

/** Sequences ignore snapshots. Read after one was taken, they are past every value in it. */
export async function readSequences(transaction: LongTransaction): Promise<Sequence[]> {
  const selects = (await readSequenceNames(transaction)).map(
    (name) => `
      SELECT ${pg.escapeLiteral(name)} AS name, last_value::text AS value, is_called AS "isCalled" FROM ${quoted(name)}`,
  );
  return transaction.run(selects.join(' UNION ALL '));
}

/** Rows then go in faster, and in any order. Making the foreign keys again checks them all. */
export async function withoutIndexes(
  transaction: LongTransaction,
  tables: string[],
  load: () => Promise<void>,
): Promise<void> {
  type Part = { drop: string; make: string };
  const parts = [
    ...(await transaction.run<Part>(INDEXES, tables)),
    ...(await transaction.run<Part>(FOREIGN_KEYS, tables)),
  ];
  for (const { drop } of parts) await transaction.run(drop);
  await load();
  for (const { make } of parts) await transaction.run(make);
}
