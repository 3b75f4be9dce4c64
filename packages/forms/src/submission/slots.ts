import type { Json, JsonObject } from '@millrace/feel';
import { boundFields, type Field } from '../fields/field.ts';
import { isObject, type Path, valueAt } from '../json.ts';

/** One appearance of a component: a field in a dynamic list has one in each row. */
export interface Slot {
  field: Field;
  /** From the top of the form's data. */
  path: Path;
  /** Paths of the rows that it is in, outermost first. */
  rows: Path[];
  container: Slot | undefined;
}

/** Visits slots in order, and a container's children only if `visit` returns true. */
export function eachSlot(
  fields: Field[],
  data: JsonObject,
  visit: (slot: Slot) => boolean,
  container?: Slot,
  row?: Path,
): void {
  const rows = [...(container?.rows ?? []), ...(row ? [row] : [])];
  for (const field of fields) {
    if (field.kind === 'view') continue;
    const slot = { field, path: [...(row ?? container?.path ?? []), ...field.path], rows, container };
    if (!visit(slot)) continue;
    if (field.kind === 'group') eachSlot(field.children, data, visit, slot);
    const list = field.kind === 'list' ? valueAt(data, slot.path) : undefined;
    if (!Array.isArray(list)) continue;
    for (const index of list.keys()) eachSlot(field.children, data, visit, slot, [...slot.path, index]);
  }
}

/** How many values the form would hold, with the stored rows of its lists. */
export function slotsIn(fields: Field[], data: JsonObject): number {
  const count = (inner: Field[], holders: Json[]): number =>
    boundFields(inner).reduce((sum, [{ kind, children }, path]) => {
      const rows = kind === 'list' ? holders.flatMap((holder) => valueAt(holder, path) ?? []) : [];
      return sum + holders.length + count(children, rows);
    }, 0);
  return count(fields, [data]);
}

/** The names that form-js gives an expression: the variables, and `this`, `parent` and `i` for rows. */
export function namesAt(data: JsonObject, rows: Path[]): (name: string) => Json | undefined {
  const selfAt = (depth: number): Json => valueAt(data, rows[depth - 1] ?? []) ?? null;
  const indexesAt = (depth: number): Json => rows.slice(0, depth).map((row) => Number(row.at(-1)) + 1);
  const parentAt = (depth: number): Json => {
    if (depth === 0) return null;
    const [self, parent, i] = [selfAt(depth - 1), parentAt(depth - 1), indexesAt(depth - 1)];
    return { this: self, parent, i, ...(isObject(self) ? self : {}), _this_: self, _parent_: parent, _i_: i };
  };
  const specials = new Map([
    ['this', selfAt],
    ['parent', parentAt],
    ['i', indexesAt],
  ]);
  return (name) => {
    const reserved = specials.get(/^_(\w+)_$/.exec(name)?.[1] ?? '');
    if (reserved) return reserved(rows.length);
    return Object.hasOwn(data, name) ? data[name] : specials.get(name)?.(rows.length);
  };
}
