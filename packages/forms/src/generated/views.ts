import type { Json, JsonObject } from '@millrace/feel';
import { isObject, valueAt } from '../json.ts';
import { labelFor } from './labels.ts';

const MAX_COLUMNS = 20;
const ROWS_PER_PAGE = 20;

/** A FEEL string that cannot end a template's `{{ }}` either. */
const quoted = (text: string): string =>
  `"${text.replaceAll(/[^\w ]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;

/** Reads a path whatever its names are. */
const reading = (holder: string, path: string[]): string =>
  path.reduce((source, name) => `get value(${source}, ${quoted(name)})`, holder);

export const textView = (label: string, path: string[]): JsonObject => ({
  type: 'text',
  text: `**${label}**\n{{${reading('_this_', path)}}}`,
});

function columnsOf(row: JsonObject, prefix: string[] = []): string[][] {
  return Object.entries(row).flatMap(([name, value]) =>
    isObject(value) && prefix.length < 2 ? columnsOf(value, [...prefix, name]) : [[...prefix, name]],
  );
}

function cellOf(rows: JsonObject[], column: string[]): string {
  const [source, values] = [reading('row', column), rows.map((row) => valueAt(row, column) ?? null)];
  if (values.every((value) => value === null || typeof value === 'boolean')) {
    return `if ${source} = null then null else if ${source} then "Yes" else "No"`;
  }
  if (!values.some((value) => Array.isArray(value))) return source;
  return `if ${source} instance of list<Any> then string join(for part in ${source} return string(part), ", ") else ${source}`;
}

/** A table for a list of objects, and bullet points for any other. */
export function listView(label: string, path: string[], items: Json[]): JsonObject {
  const source = reading('_this_', path);
  const rows = items.filter(isObject);
  const columns = [
    ...new Map(rows.flatMap((row) => columnsOf(row)).map((column) => [JSON.stringify(column), column])).values(),
  ];
  if (items.length === 0) return { type: 'text', text: `**${label}**\nNone` };
  if (rows.length < items.length || columns.length === 0 || columns.length > MAX_COLUMNS) {
    return { type: 'text', text: `**${label}**\n{{#loop ${source}}}\n- {{_this_}}\n{{/loop}}` };
  }
  const cells = columns.map((column, index) => `c${index}: ${cellOf(rows, column)}`);
  return {
    type: 'table',
    label,
    dataSource: `=for row in ${source} return {${cells.join(', ')}}`,
    columns: columns.map((column, index) => ({ key: `c${index}`, label: labelFor(column.join(' ')) })),
    ...(rows.length > ROWS_PER_PAGE ? { rowCount: ROWS_PER_PAGE } : {}),
  };
}
