import type { Json, JsonObject } from '@millrace/feel';
import { boundFields, type Field, fieldsOf, type FormSchema, MAX_ROWS } from '../fields/field.ts';
import { startingValue } from '../fields/values.ts';
import { copyOf, isObject, setAt, valueAt } from '../json.ts';

/** In a row of a dynamic list: its position in the stored list, or null if it is new. It is never stored. */
export const ROW = '$row';

function rowsAtStart(list: Field, stored: Json | undefined): JsonObject[] {
  if (Array.isArray(stored)) return stored.map((row, index) => ({ ...(isObject(row) ? row : {}), [ROW]: index }));
  const { defaultRepetitions: count } = list.settings;
  return Array.from({ length: typeof count === 'number' ? Math.min(count, MAX_ROWS) : 1 }, () => ({ [ROW]: null }));
}

/** Gives each field its starting value in `holder`, which is the form's data or a row. */
export function fillDefaults(fields: Field[], holder: JsonObject, variables: JsonObject): JsonObject {
  for (const [field, path] of boundFields(fields)) {
    const stored = valueAt(holder, path);
    const value =
      field.kind === 'list'
        ? rowsAtStart(field, stored).map((row) => fillDefaults(field.children, row, variables))
        : copyOf(startingValue(field, stored, variables));
    setAt(holder, path, value);
  }
  return holder;
}

/** The variables as the form holds them when it opens: with defaults, and with each row marked. */
export const startingData = (schema: FormSchema, variables: JsonObject): JsonObject =>
  fillDefaults(fieldsOf(schema), copyOf(variables), variables);
