import type { FieldType, FilterOutline, Page, SearchField } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Clock } from '../time/clock.ts';
import { conditionOf } from './filter/conditions.ts';
import { FIELDS } from './filter/fields.ts';
import { parseFilter } from './filter/parse.ts';
import { outlineOf } from './filter/terms.ts';
import { Selections } from './selections.ts';

const holds = (column: string): string => `(
  SELECT ${column} FROM search_attribute
  WHERE name = declared.name AND namespace_id = $1 AND ${column} IS NOT NULL ORDER BY ${column} LIMIT 1) IS NOT NULL`;

/** An attribute declares no type, so this is the type of some value that it has. */
const ATTRIBUTE_TYPES = statement<{ name: string; type: FieldType }>(`
  SELECT name, CASE
    WHEN ${holds('number')} THEN 'number' WHEN ${holds('flag')} THEN 'boolean' WHEN ${holds('time_ms')} THEN 'time'
    ELSE 'text' END AS type
  FROM unnest($2::text[]) declared (name)`);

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
      declared: await sql.run(ATTRIBUTE_TYPES, namespace.id, await this.selections.attributes(sql, namespace)),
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
