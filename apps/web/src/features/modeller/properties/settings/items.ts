/** What the panel shows for an element, as data. */
import type { ModdleElement } from '../../diagram/model/types.ts';
import type { FieldKey, ListKey, SectionKey } from '../labels.ts';
import { expression, setText, textOf, type Editor, type Members, type Part, type Place } from './place.ts';

export interface Option {
  value: string;
  label: string;
}

export type Known = 'jobTypes' | 'groups' | 'users' | 'forms' | 'decisions' | 'processes';

export type Control =
  | { kind: 'text'; known?: Known; suggestions?: readonly string[] }
  | { kind: 'names'; known?: Known }
  | { kind: 'formula' }
  | { kind: 'paragraph' | 'count' | 'duration' | 'date' | 'cycle' | 'deadline' }
  | { kind: 'choice' | 'picks' | 'buttons'; options: Option[] }
  | { kind: 'flag'; byDefault: boolean };

export interface Field {
  kind: 'field';
  key: FieldKey;
  control: Control;
  /** As in the file, and empty for the default. A flag's is `true` or `false`. */
  value: string;
  /** It can be a formula instead, which starts with `=`. */
  orFormula?: boolean;
  /** What holds while it is empty, in the form of a value. */
  fallback?: string;
  /** The reason why a value cannot be stored at all. Other faults are for the checks to report. */
  refusal?: (value: string) => string | undefined;
  write(editor: Editor, value: string): void;
}

export interface Row {
  element: ModdleElement;
  title?: string;
  items: Item[];
  remove?: (editor: Editor) => void;
  moveUp?: (editor: Editor) => void;
}

export interface List {
  kind: 'list';
  key: ListKey;
  rows: Row[];
  add?: (editor: Editor) => void;
}

export interface Note {
  kind: 'note';
  text: string;
}

/** Leads to the file that a field names, or makes one. */
export interface FileLink {
  kind: 'link';
  to: 'form' | 'decision' | 'process';
  id: string;
  /** A form that the diagram itself holds. */
  embedded?: string;
  connect(editor: Editor, id: string): void;
}

export type Item = Field | List | Note | FileLink;

export interface Section {
  key: SectionKey;
  /** Folded until it is asked for. */
  folded: boolean;
  items: Item[];
}

type Maybe<Value> = Value | false | undefined;

export const present = <Value>(values: Maybe<Value>[]): Value[] =>
  values.filter((value): value is Value => value !== false && value !== undefined);

export const section = (key: SectionKey, ...items: Maybe<Item>[]): Section => ({
  key,
  folded: false,
  items: present(items),
});

export const folded = (key: SectionKey, ...items: Maybe<Item>[]): Section => ({
  ...section(key, ...items),
  folded: true,
});

export const note = (text: string | undefined): Note | undefined => (text ? { kind: 'note', text } : undefined);

export const TEXT: Control = { kind: 'text' };
export const FORMULA: Control = { kind: 'formula' };
export const COUNT: Control = { kind: 'count' };
export const DURATION: Control = { kind: 'duration' };
export const OFF: Control = { kind: 'flag', byDefault: false };
export const ON: Control = { kind: 'flag', byDefault: true };

export const field = (key: FieldKey, control: Control, value: string, write: Field['write']): Field => ({
  kind: 'field',
  key,
  control,
  value,
  write,
});

/** The attribute that the last part of the key names. */
export function attribute(place: Place, key: FieldKey, control: Control, more?: Partial<Field>): Field {
  const name = key.slice(key.lastIndexOf('.') + 1);
  const write: Field['write'] = (editor, value) => setText(editor, place, name, value);
  return { ...field(key, control, textOf(place.find(), name), write), ...more };
}

export const dynamic = (place: Place, key: FieldKey, control: Control = TEXT, more?: Partial<Field>): Field =>
  attribute(place, key, control, { orFormula: true, ...more });

/** A formula that is the text of an element of its own. */
export function formulaElement(holder: Place, key: FieldKey, property: string = key): Field {
  const place = expression(holder, property);
  return field(key, FORMULA, textOf(place.find(), 'body'), (editor, value) => {
    if (value === '') return place.remove(editor);
    editor.set(place.ensure(editor), { body: value, language: undefined });
  });
}

/** Whether an element is there at all. */
export const presence = (place: Part, key: FieldKey): Field =>
  field(key, OFF, place.find() ? 'true' : '', (editor, value) =>
    value === 'true' ? void place.ensure(editor) : place.remove(editor),
  );

export function list(
  key: ListKey,
  source: Members,
  itemsOf: (member: ModdleElement) => Maybe<Item>[],
  { initial, ordered = true }: { initial?: object; ordered?: boolean } = {},
): List {
  const rows = source.all().map((element, index, all): Row => {
    const before = ordered ? all[index - 1] : undefined;
    return {
      element,
      items: present(itemsOf(element)),
      remove: (editor) => source.remove(editor, element),
      moveUp: before && ((editor) => source.swap(editor, before, element)),
    };
  });
  return { kind: 'list', key, rows, add: (editor) => void source.add(editor, initial) };
}

/** The fields and lists, with those in the rows of lists. */
export function settingsIn(items: Item[]): (Field | List)[] {
  return items.flatMap((item) => {
    if (item.kind === 'list') return [item, ...item.rows.flatMap((row) => settingsIn(row.items))];
    return item.kind === 'field' ? [item] : [];
  });
}
