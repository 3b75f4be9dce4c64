import type { Json, JsonObject } from '@millrace/feel';
import type { InstanceState } from './instance.ts';

// A host reads and writes the whole head for every batch of commands, and a parallel multi-instance puts thousands of
// nearly equal activations and waits in it. Stored as columns, each adds only the values in which it differs.

/** The state without its parts. */
export type Head = Omit<InstanceState, 'parts'>;

/** Below this many records, columns would save nothing that matters. */
const MIN_ROWS = 32;
/** Deep enough for an activation's variables. What users put in those stays as it is. */
const MAX_DEPTH = 3;

/** One field of many records. */
type Column =
  | { same: Json }
  /** Whole numbers, each as its distance from the one before. */
  | { steps: number[] }
  | { fields: [string, Column][] }
  | { items: Column[] }
  | { each: Json[] };

interface Table {
  keys: Column;
  rows: Column;
  length: number;
}

export type PackedHead = Head & { tables?: Partial<Record<'activations' | 'waits', Table[]>> };

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isWhole = (value: unknown): value is number =>
  typeof value === 'number' && Number.isInteger(value) && Math.abs(value) < 2 ** 50;

/** The values of each field, if all the objects have the same fields in the same order. */
function transpose(values: Json[], keys: string[]): Json[][] | undefined {
  const columns = keys.map((): Json[] => []);
  for (const value of values) {
    if (!isObject(value)) return undefined;
    let count = 0;
    for (const key in value) {
      const field = value[key];
      if (field === undefined || key !== keys[count]) return undefined;
      columns[count++]?.push(field);
    }
    if (count !== keys.length) return undefined;
  }
  return columns;
}

function toColumn(values: Json[], depth = 0): Column {
  const [first = null] = values;
  if (typeof first !== 'object' || first === null) {
    if (values.every((value) => value === first)) return { same: first };
    if (!values.every(isWhole)) return { each: values };
    return { steps: values.map((value, at) => (at === 0 ? value : value - (values[at - 1] ?? 0))) };
  }
  if (depth >= MAX_DEPTH || values.length === 1) return { each: values };
  if (Array.isArray(first)) {
    const isAlike = (value: Json): value is Json[] => Array.isArray(value) && value.length === first.length;
    if (!values.every(isAlike)) return { each: values };
    return {
      items: first.map((_, at) =>
        toColumn(
          values.map((value) => value[at] ?? null),
          depth + 1,
        ),
      ),
    };
  }
  const keys = Object.keys(first);
  const columns = transpose(values, keys);
  return columns ? { fields: keys.map((key, at) => [key, toColumn(columns[at] ?? [], depth + 1)]) } : { each: values };
}

/** Gives a function that gives the column's values, one for each call. */
function reader(column: Column): () => Json {
  let row = 0;
  if ('same' in column) return () => column.same;
  if ('each' in column) return () => column.each[row++] ?? null;
  if ('steps' in column) {
    let sum = 0;
    return () => (sum += column.steps[row++] ?? 0);
  }
  if ('items' in column) {
    const items = column.items.map(reader);
    return () => items.map((next) => next());
  }
  // Copying an object that has all the fields is several times faster than adding them one by one.
  const pattern = Object.fromEntries(column.fields.map(([key, field]) => [key, 'same' in field ? field.same : null]));
  const varying = column.fields.flatMap(([key, field]) => ('same' in field ? [] : [{ key, next: reader(field) }]));
  return () => {
    const object = { ...pattern };
    for (const { key, next } of varying) object[key] = next();
    return object;
  };
}

function toTables<Row extends { elementId: string }>(
  records: Record<number, Row>,
  keyOf: (row: Row) => number,
): Table[] | undefined {
  const rows = Object.values(records);
  if (rows.length < MIN_ROWS) return undefined;
  // Records of one element with as many fields are nearly always alike; `toColumn` copes with those that are not.
  const groups = new Map<string, Row[][]>();
  for (const row of rows) {
    const bySize = groups.get(row.elementId) ?? [];
    if (bySize.length === 0) groups.set(row.elementId, bySize);
    (bySize[Object.keys(row).length] ??= []).push(row);
  }
  return [...groups.values()]
    .flat()
    .map((group) => ({ keys: toColumn(group.map(keyOf)), rows: toColumn(group), length: group.length }));
}

function fromTables(tables: Table[]): Record<number, never> {
  const records: Record<number, Json> = {};
  for (const { keys, rows, length } of tables) {
    const [nextKey, nextRow] = [reader(keys), reader(rows)];
    for (let row = 0; row < length; row++) records[Number(nextKey())] = nextRow();
  }
  return records as Record<number, never>;
}

/** The head, as it is best stored as JSON. A small one stays as it is. The result shares values with `state`. */
export function packHead({ parts: _parts, ...head }: Head & { parts?: unknown }): PackedHead {
  const activations = toTables(head.activations, ({ id }) => id);
  const waits = toTables(head.waits, ({ serial }) => serial);
  if (!activations && !waits) return head;
  return {
    ...head,
    ...(activations && { activations: {} }),
    ...(waits && { waits: {} }),
    tables: { activations, waits },
  };
}

/** The state of a stored head, packed or not, with none of its parts loaded. It takes `packed` over. */
export function unpackHead({ tables, ...head }: PackedHead): InstanceState {
  return {
    ...head,
    ...(tables?.activations && { activations: fromTables(tables.activations) }),
    ...(tables?.waits && { waits: fromTables(tables.waits) }),
    parts: {},
  };
}
