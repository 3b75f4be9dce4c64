import type { Json } from '@millrace/feel';
import { boundFields, type Field } from '../fields/field.ts';
import { isObject, type Path } from '../json.ts';
import { ROW } from './starting-data.ts';

/** The paths in what was sent that belong to no field. */
export function strangersIn(fields: Field[], sent: Json): Generator<Path> {
  return strangers(boundFields(fields), sent, []);
}

function* strangers(bound: [Field, string[]][], sent: Json, prefix: Path): Generator<Path> {
  if (!isObject(sent)) return;
  for (const [name, value] of Object.entries(sent)) {
    if (name === ROW && typeof prefix.at(-1) === 'number') continue;
    const path = [...prefix, name];
    const below = bound
      .filter(([, [first]]) => first === name)
      .map(([field, rest]): [Field, string[]] => [field, rest.slice(1)]);
    const owner = below.find(([, rest]) => rest.length === 0)?.[0];
    if (owner?.kind === 'list' && Array.isArray(value)) {
      const inRow = boundFields(owner.children);
      for (const [index, row] of value.entries()) yield* strangers(inRow, row, [...path, index]);
    }
    if (owner) continue;
    if (below.length > 0 && isObject(value)) yield* strangers(below, value, path);
    else yield path;
  }
}
