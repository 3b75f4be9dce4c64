import { statement, type Sql } from './sql.ts';

/** Gives the placeholder that stands for a value. */
export type Bind = (value: unknown) => string;

/** Runs a statement that is put together for one search. It has no name, so it is planned for its values each time. */
export function runQuery<Row>(sql: Sql, textOf: (bind: Bind) => string): Promise<Row[]> {
  const values: unknown[] = [];
  const text = textOf((value) => `$${values.push(value)}`);
  return sql.run({ ...statement<Row>(text), name: '' }, ...values);
}
