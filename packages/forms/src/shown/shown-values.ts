import type { JsonObject } from '@millrace/feel';
import { boundFields, type Field, fieldsOf, type FormSchema } from '../fields/field.ts';
import { choosesMany, choosesOne, hasComputedOptions, optionsOf } from '../fields/options.ts';
import { expressionsOf, templatesOf } from '../fields/properties.ts';

import { isObject, isSame, isScalar } from '../json.ts';
import { contextOf, type Place, Spot } from './places.ts';
import { follow, followTemplate, itemsOf, keepAll, membersOf } from './reads.ts';

/**
 * The part of the variables that the form reads, down to the path: through its fields, options, conditions, expressions
 * and templates. What a condition hides counts as read, since the person's entries may reveal it.
 */
export function shownValues(schema: FormSchema, variables: JsonObject): JsonObject {
  const [fields, top] = [fieldsOf(schema), new Spot(variables)];
  markFields(fields, top, variables);
  markReads(fields, [top], top, { this: [top], parent: [], i: [] });
  const shown = top.shown();
  return isObject(shown) ? shown : {};
}

const spotAt = (holder: Spot, path: string[]): Spot => path.reduce((spot, name) => spot.at(name), holder);

function markFields(fields: Field[], holder: Spot, variables: JsonObject): void {
  for (const [field, path] of boundFields(fields)) {
    const spot = spotAt(holder, path);
    if (field.kind === 'list') {
      spot.newRow = new Spot(undefined);
      spot.keep('length');
      for (const row of spot.rows()) markFields(field.children, row, variables);
    } else {
      spot.isField = true;
      markValue(field, spot, variables);
    }
  }
}

function markValue(field: Field, spot: Spot, variables: JsonObject): void {
  const { value } = spot;
  if (field.type === 'expression') return;
  if (field.type === 'filepicker') return spot.keep(Array.isArray(value) && value.every(isScalar) ? 'whole' : 'plain');
  if (value === undefined || isScalar(value) || !(choosesOne(field) || choosesMany(field))) return spot.keep('plain');
  if (Array.isArray(value) !== choosesMany(field)) return;
  const options = optionsOf(field, variables);
  if (choosesMany(field)) spot.keep('length');
  for (const choice of choosesMany(field) ? spot.rows() : [spot]) {
    if (hasComputedOptions(field) || options.some((option) => isSame(option.value, choice.value))) choice.keep('whole');
  }
}

function markReads(
  fields: Field[],
  holders: Spot[],
  top: Spot,
  specials: Record<'this' | 'parent' | 'i', Place[]>,
): void {
  const context = contextOf([top], specials);
  for (const field of fields) {
    for (const [, template] of templatesOf(field)) followTemplate(template, context);
    for (const [property, source] of expressionsOf(field)) markResult(field, property, follow(source, context));
    const { valuesKey } = field.settings;
    if (typeof valuesKey === 'string' && (choosesOne(field) || choosesMany(field))) markOptions([top.at(valuesKey)]);

    const spots = holders.map((holder) => spotAt(holder, field.path));
    if (field.kind === 'group') markReads(field.children, spots, top, specials);
    if (field.kind !== 'list') continue;
    const rows = spots.flatMap((spot) => spot.rows());
    markReads(field.children, rows, top, { this: rows, parent: [contextOf(specials.this, specials)], i: [] });
  }
}

function markResult({ type, settings }: Field, property: string, places: Place[]): void {
  if (property === 'valuesExpression') return markOptions(places);
  if (type !== 'table' || property !== 'dataSource') return void keepAll(places);
  const rows = itemsOf(places);
  if (settings.columnsExpression) return void keepAll(rows);
  for (const row of rows) if (row instanceof Spot && isObject(row.value)) row.keep('outline');
  for (const column of Array.isArray(settings.columns) ? settings.columns.filter(isObject) : []) {
    if (typeof column.key === 'string') keepAll(membersOf(rows, column.key));
  }
}

function markOptions(places: Place[]): void {
  const options = itemsOf(places);
  keepAll(options, 'outline');
  keepAll([...membersOf(options, 'label'), ...membersOf(options, 'value')]);
}
