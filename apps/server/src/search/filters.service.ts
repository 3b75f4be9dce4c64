import type { FieldType, FilterOutline, Page, SearchField } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { inEachPartition } from '../database/citus/each-partition.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { groupBy } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { conditionOf } from './filter/conditions.ts';
import { FIELDS } from './filter/fields.ts';
import { parseFilter } from './filter/parse.ts';
import { outlineOf } from './filter/terms.ts';
import { Selections } from './selections.ts';

/** The columns of `search_attribute` that tell a type. If an attribute has values of several, the first counts. */
const TYPES = { number: 'number', flag: 'boolean', time_ms: 'time' } as const;

/** An attribute declares no type, so this is the type of some value that it has. */
async function withTypes(sql: Sql, namespaceId: number, names: string[]): Promise<{ name: string; type: FieldType }[]> {
  if (names.length === 0) return [];
  const rows = await inEachPartition<{ name: string; type: FieldType | null }>(sql, namespaceId, (bind, isHere) => {
    const cases = Object.entries(TYPES).map(
      ([column, type]) => `WHEN (
        SELECT ${column} FROM search_attribute WHERE ${isHere} AND name = declared.name
          AND namespace_id = ${bind(namespaceId)} AND ${column} IS NOT NULL ORDER BY ${column} LIMIT 1
      ) IS NOT NULL THEN '${type}'`,
    );
    return `SELECT name, CASE ${cases.join(' ')} END AS type FROM unnest(${bind(names)}::text[]) declared (name)`;
  });
  const found = groupBy(rows, ({ name }) => name);
  return names.map((name) => ({
    name,
    type: Object.values(TYPES).find((type) => found.get(name)?.some((row) => row.type === type)) ?? 'text',
  }));
}

const PROCESSES = statement<{ value: string; name: string | null }>(`
  SELECT DISTINCT ON (id) id AS value, name FROM definition WHERE namespace_id = $1 AND kind = 'process'
  ORDER BY id, version DESC LIMIT 1000`);

const BUILT_IN = [...FIELDS].map(([name, { type, rows }]): SearchField => ({
  name,
  type: type.name,
  kind: rows ? 'list' : 'single',
  choices: type.choices ? [...type.choices] : null,
}));

/** Says what filters may hold, and what one does hold. */
@Injectable()
export class FiltersService {
  constructor(
    private readonly database: Database,
    private readonly selections: Selections,
    private readonly clock: Clock,
  ) {}

  async fields(namespace: Namespace): Promise<Page<SearchField>> {
    const { declared, suggestions } = await this.database.transaction(async (sql) => ({
      declared: await withTypes(sql, namespace.id, await this.selections.attributes(sql, namespace)),
      suggestions: await sql.run(PROCESSES, namespace.id),
    }));
    const builtIn = BUILT_IN.map((field) => (field.name === 'workflowType' ? { ...field, suggestions } : field));
    const attributes = declared.map((field): SearchField => ({ ...field, kind: 'attribute', choices: null }));
    return { items: [...builtIn, ...attributes], next: null };
  }

  attributes(namespace: Namespace): Promise<string[]> {
    return this.database.transaction((sql) => this.selections.attributes(sql, namespace));
  }

  async check(namespace: Namespace, text: string): Promise<FilterOutline> {
    const filter = parseFilter(text);
    const attributes = await this.attributes(namespace);
    if (filter) conditionOf(text, filter, { attributes, now: this.clock.now() });
    return outlineOf(text, filter, [...FIELDS.keys(), ...attributes]);
  }
}
