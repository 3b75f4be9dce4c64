import { binaryArray, type ColumnType, type ColumnValues } from './arrays.ts';
import { ANCHOR } from './citus/anchor.ts';
import { statement, type Sql, type Statement } from './sql.ts';

export type Columns = Record<string, ColumnType>;
export type RowOf<Of extends Columns> = { [Name in keyof Of]: ColumnValues[Of[Name]] | null };

/** Inserts any number of rows into one partition of a table, with one statement. */
export class Insert<Of extends Columns> {
  private readonly statement: Statement<never>;
  /** Rows that come from no table would be copied through the coordinator, and be committed in two phases. */
  private readonly onCitus: Statement<never>;

  /** Rows are changed through `onConflict`, which needs no plan and so cannot get a bad one. */
  constructor(
    table: string,
    private readonly columns: Of,
    onConflict = '',
  ) {
    const arrays = Object.values(columns).map((type, index) => `$${index + 2}::${type}[]`);
    const names = Object.keys(columns).join(', ');
    this.onCitus = statement(`
      INSERT INTO ${table} (partition, ${names})
      SELECT anchor.partition, given.* FROM ${ANCHOR}, unnest(${arrays.join(', ')}) given (${names})
      WHERE anchor.partition = $1 ${onConflict}`);
    this.statement = statement(`
      INSERT INTO ${table} (partition, ${names})
      SELECT $1::smallint, * FROM unnest(${arrays.join(', ')}) ${onConflict}`);
  }

  async run(sql: Sql, partition: number, rows: RowOf<Of>[]): Promise<void> {
    if (rows.length === 0) return;
    const arrays = Object.entries(this.columns).map(([name, type]) =>
      binaryArray(
        type,
        rows.map((row) => row[name] ?? null),
      ),
    );
    await sql.write(sql.isDistributed ? this.onCitus : this.statement, partition, ...arrays);
  }
}

export const assignExcluded = (names: string[]): string => names.map((name) => `${name} = excluded.${name}`).join(', ');

export const deleteByKeys = (table: string): Statement<never> =>
  statement(`DELETE FROM ${table} WHERE partition = $1 AND key = ANY($2::bigint[])`);
