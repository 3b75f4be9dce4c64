import type { Json, JsonObject } from '@millrace/feel';
import { isObject, valueAt } from '../json.ts';
import type { Field } from './field.ts';

export interface Option {
  label: string;
  value: Json;
}

export const choosesOne = ({ type }: Field): boolean => type === 'radio' || type === 'select';
export const choosesMany = ({ type }: Field): boolean => type === 'checklist' || type === 'taglist';

const isPlain = (value: Json | undefined): value is boolean | number | string =>
  typeof value === 'number' || typeof value === 'boolean' || (typeof value === 'string' && value !== '');

function optionFrom(entry: Json): Option[] {
  if (isPlain(entry)) return [{ label: String(entry), value: entry }];
  if (!isObject(entry)) return [];
  const { label, value } = entry;
  if (typeof label !== 'string' || label === '') return isPlain(value) ? [{ label: String(value), value }] : [];
  return isPlain(value) || (isObject(value) && Object.keys(value).length > 0) ? [{ label, value }] : [];
}

export const optionsIn = (entries: Json | undefined): Option[] =>
  Array.isArray(entries) ? entries.flatMap(optionFrom) : [];

/** Whether its options can change while the form is filled in. */
export const hasComputedOptions = ({ settings }: Field): boolean =>
  settings.valuesKey === undefined && settings.values === undefined && Boolean(settings.valuesExpression);

/** `evaluate` is needed for computed options only. */
export function optionsOf(field: Field, data: JsonObject, evaluate?: (expression: Json) => Json | undefined): Option[] {
  const { valuesKey, values, valuesExpression } = field.settings;
  let entries = values;
  if (typeof valuesKey === 'string') entries = valueAt(data, [valuesKey]);
  else if (hasComputedOptions(field)) entries = evaluate?.(valuesExpression ?? null);
  // form-js gives a field that names no source this one option.
  else if (values === undefined) entries = [{ label: 'Value', value: 'value' }];
  return optionsIn(entries);
}
