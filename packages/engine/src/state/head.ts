import type { Json, JsonObject } from '@millrace/feel';
import type { InstanceState } from './instance.ts';
import { setOwn } from './records.ts';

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

function hasKeys(value: unknown, keys: string[]): value is JsonObject {
  if (!isObject(value)) return false;
  let count = 0;
  for (const key in value) if (key !== keys[count++]) return false;
  return count === keys.length;
}

function toColumn(values: Json[], depth = 0): Column {
  const [first = null] = values;
  if ((typeof first !== 'object' || first === null) && values.every((value) => value === first)) return { same: first };
  if (values.every(isWhole))
    return { steps: values.map((value, at) => value - (at === 0 ? 0 : (values[at - 1] ?? 0))) };
  if (depth >= MAX_DEPTH || values.length === 1) return { each: values };

  const keys = isObject(first) ? Object.keys(first) : undefined;
  if (keys && values.every((value): value is JsonObject => hasKeys(value, keys))) {
    const present = keys.filter((key) => values.some((value) => value[key] !== undefined));
    if (present.some((key) => values.some((value) => value[key] === undefined))) return { each: values };
    const column = (key: string): Column =>
      toColumn(
        values.map((value) => value[key] ?? null),
        depth + 1,
      );
    return { fields: present.map((key) => [key, column(key)]) };
  }
  if (
    Array.isArray(first) &&
    values.every((value): value is Json[] => Array.isArray(value) && value.length === first.length)
  ) {
    return {
      items: first.map((_, at) =>
        toColumn(
          values.map((value) => value[at] ?? null),
          depth + 1,
        ),
      ),
    };
  }
  return { each: values };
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
  const fields = column.fields.map(([key, field]) => ({ key, next: reader(field) }));
  return () => {
    const object: JsonObject = {};
    for (const { key, next } of fields) setOwn(object, key, next());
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
