import type { Json, JsonObject } from '@millrace/feel';
import { boundFields, type Field } from '../fields/field.ts';
import { valueAt } from '../json.ts';
import { ROW } from './starting-data.ts';

/**
 * For each sent row, the position of the starting row that it continues, if any. It keeps that row's read-only and
 * unseen values. Undefined if the marks name a row twice, or one that is not there.
 */
export function originsOf(list: Field, sent: Json[], starting: JsonObject[]): (number | undefined)[] | undefined {
  const isMarked = sent.some((row) => valueAt(row, [ROW]) !== undefined);
  if (!isMarked) return guessOrigins(list, sent, starting);
  const unused = new Map<Json | undefined, number>(starting.map((row, index) => [row[ROW], index]));
  unused.delete(null);
  const origins: (number | undefined)[] = [];
  for (const row of sent) {
    const mark = valueAt(row, [ROW]) ?? null;
    origins.push(unused.get(mark));
    if (mark !== null && !unused.delete(mark)) return undefined;
  }
  return origins;
}

/** An unchanged row is known by its values; a changed one by its position, if the list has kept its length. */
function guessOrigins(list: Field, sent: Json[], starting: JsonObject[]): (number | undefined)[] {
  const inputs = boundFields(list.children).filter(([{ kind, type, settings }]) => {
    return kind === 'input' && type !== 'expression' && !settings.disabled;
  });
  const printOf = (row: Json): string => JSON.stringify(inputs.map(([, path]) => valueAt(row, path) ?? null));
  const unused = new Map(starting.map((row, index) => [index, printOf(row)]));
  const prints = sent.map(printOf);
  const take = (index: number | undefined): number | undefined =>
    index !== undefined && unused.delete(index) ? index : undefined;
  const find = (print: string | undefined): number | undefined => {
    for (const [index, other] of unused) if (other === print) return index;
    return undefined;
  };
  return prints
    .map((print, index) => (unused.get(index) === print ? take(index) : undefined))
    .map((origin, index) => origin ?? take(find(prints[index])))
    .map((origin, index) => origin ?? (sent.length === starting.length ? take(index) : undefined));
}
