import type { AttributeValue, InstanceState } from '@millrace/engine';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import { assignExcluded, Insert, type RowOf } from '../database/table.ts';
import type { InstanceRef } from '../instances/derived-rows.ts';
import { instantIn } from './filter/values.ts';

const COLUMNS = {
  key: 'bigint',
  name: 'text',
  namespace_id: 'integer',
  text: 'text',
  number: 'float8',
  time_ms: 'float8',
  flag: 'boolean',
} as const;

export type AttributeRow = RowOf<typeof COLUMNS>;

const PUT = new Insert(
  'search_attribute',
  COLUMNS,
  `ON CONFLICT (key, name, partition) DO UPDATE SET ${assignExcluded(['text', 'number', 'time_ms', 'flag'])}`,
);
const REMOVE = statement(`
  DELETE FROM search_attribute WHERE partition = $1 AND key = ANY($2::bigint[]) AND key::text || ' ' || name = ANY($3)`);

/** Variables hold times as text, so text that reads as a time is found as either. */
const rowOf = ({ key, namespaceId }: InstanceRef, name: string, value: AttributeValue): AttributeRow => ({
  key,
  name,
  namespace_id: namespaceId,
  text: typeof value === 'string' ? value : null,
  number: typeof value === 'number' ? value : null,
  time_ms: typeof value === 'string' ? (instantIn(value) ?? null) : null,
  flag: typeof value === 'boolean' ? value : null,
});

export const attributeRows = (instance: InstanceRef, { searchAttributes = {} }: InstanceState): AttributeRow[] =>
  Object.entries(searchAttributes).map(([name, value]) => rowOf(instance, name, value));

/** What a batch changes in the table `search_attribute`. */
export class AttributeWrites {
  private readonly rows: AttributeRow[] = [];
  private readonly gone: { key: string; name: string }[] = [];

  add(instance: InstanceRef, state: InstanceState, changed: ReadonlySet<string>, isNew: boolean): void {
    if (changed.size === 0 && !(isNew && state.searchAttributes)) return;
    const rows = attributeRows(instance, state);
    this.rows.push(...rows.filter(({ name }) => isNew || changed.has(String(name))));
    if (isNew) return;
    for (const name of changed) if (!rows.some((row) => row.name === name)) this.gone.push({ key: instance.key, name });
  }

  async store(sql: Sql, partition: number): Promise<void> {
    const { rows, gone } = this;
    if (rows.length + gone.length === 0) return;
    const [keys, names] = [gone.map(({ key }) => key), gone.map(({ key, name }) => `${key} ${name}`)];
    await Promise.all([
      sql.writeFor(gone, REMOVE, partition, binaryArray('bigint', keys), names),
      PUT.run(sql, partition, rows),
    ]);
  }
}
