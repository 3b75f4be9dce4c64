import type { Json, JsonObject } from '@millrace/feel';
import { boundFields, type Field, fieldsOf, type FormSchema } from '../fields/field.ts';
import { isObject, isSame, setAt, valueAt } from '../json.ts';
import { ROW } from './starting-data.ts';

interface EntriesOptions {
  /** Leaves out what is the same here. A list that differs is given whole. */
  since?: JsonObject;
  /** What to send for a file picker's reference. Without it, those are left out. */
  files?: (reference: string) => Json;
}

/** What to send of a form's data: the values of its fields, and the marks of its rows. */
export function entriesIn(schema: FormSchema, data: JsonObject, options: EntriesOptions = {}): JsonObject {
  const pick = (fields: Field[], holder: Json, entries: JsonObject): JsonObject => {
    for (const [field, path] of boundFields(fields)) {
      const value = valueAt(holder, path);
      if (value === undefined || field.type === 'expression') continue;
      if (options.since && holder === data && isSame(value, valueAt(options.since, path))) continue;
      if (field.kind === 'list' && Array.isArray(value)) {
        setAt(
          entries,
          path,
          value.map((row) => pick(field.children, row, { [ROW]: valueAt(row, [ROW]) ?? null })),
        );
      } else if (field.type === 'filepicker' && typeof value === 'string') {
        if (options.files) setAt(entries, path, options.files(value));
      } else setAt(entries, path, value);
    }
    return entries;
  };
  return pick(fieldsOf(schema), data, {});
}

/** `top` over `base`, merging objects at every depth. */
export function overlaid(base: JsonObject, top: JsonObject): JsonObject {
  const merged = Object.entries(top).map(([name, value]): [string, Json] => {
    const under = valueAt(base, [name]);
    return [name, isObject(under) && isObject(value) ? overlaid(under, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}
