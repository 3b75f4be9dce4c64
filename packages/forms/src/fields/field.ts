import type { Json, JsonObject } from '@millrace/feel';
import { isObject, valueAt } from '../json.ts';

/** The JSON of a `.form` file. */
export type FormSchema = JsonObject;

export const MAX_NESTING = 20;
export const MAX_ROWS = 1000;

export const INPUT_TYPES = new Set([
  'textfield',
  'textarea',
  'number',
  'datetime',
  'expression',
  'filepicker',
  'checkbox',
  'checklist',
  'radio',
  'select',
  'taglist',
]);
export const CONTAINER_TYPES = new Set(['group', 'dynamiclist']);
export const VIEW_TYPES = new Set([
  'text',
  'image',
  'table',
  'html',
  'documentPreview',
  'spacer',
  'separator',
  'iframe',
  'button',
]);

export interface Field {
  /** A `list` repeats its children for each row. A `view` holds no value. */
  kind: 'input' | 'group' | 'list' | 'view';
  type: string;
  /** Its key or path, from where its container's ends. */
  path: string[];
  children: Field[];
  /** The component, as written. */
  settings: JsonObject;
}

export const settingOf = (settings: JsonObject, name: string): Json | undefined => valueAt(settings, name.split('.'));

/** The components of a form or container. It skips what is malformed, which `checkForm` reports. */
export function fieldsOf(container: JsonObject, depth: number = 0): Field[] {
  const { components } = container;
  if (!Array.isArray(components) || depth > MAX_NESTING) return [];
  return components.filter(isObject).map((settings) => {
    const type = typeof settings.type === 'string' ? settings.type : '';
    const isContainer = CONTAINER_TYPES.has(type);
    const binding = isContainer ? settings.path : INPUT_TYPES.has(type) ? settings.key : undefined;
    const path = typeof binding === 'string' && binding !== '' ? binding.split('.') : [];
    if (!isContainer) return { kind: path.length > 0 ? 'input' : 'view', type, path, children: [], settings };
    const repeats = type === 'dynamiclist' && settings.isRepeating !== false && path.length > 0;
    return { kind: repeats ? 'list' : 'group', type, path, children: fieldsOf(settings, depth + 1), settings };
  });
}

/** The inputs and lists that share one object (the form's data, or a row), with their paths from it. */
export function boundFields(fields: Field[], prefix: string[] = []): [Field, string[]][] {
  return fields.flatMap((field): [Field, string[]][] => {
    const path = [...prefix, ...field.path];
    return field.kind === 'group' ? boundFields(field.children, path) : field.kind === 'view' ? [] : [[field, path]];
  });
}

export const everyField = (fields: Field[]): Field[] =>
  fields.flatMap((field) => [field, ...everyField(field.children)]);
