/** What form-js offers only by dragging. */
import type { Field, FormJsEditor } from './libraries.ts';

function placeOf(
  editor: FormJsEditor,
  field: Field | null | undefined,
): { parent: Field; siblings: Field[]; index: number } | undefined {
  const parent = field && editor.get('formFieldRegistry').get(field._parent);
  const siblings = parent?.components;
  return field && parent && siblings ? { parent, siblings, index: siblings.indexOf(field) } : undefined;
}

/** Adds it to the selected group, or else below the selected field's row, or else at the end. */
export function addField(editor: FormJsEditor, type: string): void {
  const root = editor
    .get('formFieldRegistry')
    .getAll()
    .find((field) => field.type === 'default');
  const selected = editor.get('selection').get() ?? root;
  const place = selected?.components ? undefined : placeOf(editor, selected);
  const parent = place?.parent ?? selected;
  if (!parent) return;
  const index = place
    ? place.siblings.findLastIndex((field) => field.layout?.row === selected?.layout?.row) + 1
    : (parent.components?.length ?? 0);
  const layout = { row: editor.get('formLayouter').nextRowId(), columns: null };
  editor.get('modeling').addFormField({ type, layout, _parent: parent.id }, parent, index);
}

/** Gives a field a row of its own: out of a row that it shares, or else past the next row. */
export function moveField(editor: FormJsEditor, field: Field, direction: 'up' | 'down'): void {
  const place = placeOf(editor, field);
  if (!place) return;
  const { parent, siblings, index } = place;
  const isShared = siblings.some((other) => other !== field && other.layout?.row === field.layout?.row);
  const passed = isShared ? field : siblings[index + (direction === 'up' ? -1 : 1)];
  if (!passed) return;
  const isPassed = (other: Field): boolean => other.layout?.row === passed.layout?.row;
  const target = direction === 'up' ? siblings.findIndex(isPassed) : siblings.findLastIndex(isPassed) + 1;
  editor
    .get('modeling')
    .moveFormField(field, parent, parent, index, target, editor.get('formLayouter').getRowForField(field));
}

export function removeField(editor: FormJsEditor, field: Field): void {
  const place = placeOf(editor, field);
  if (place) editor.get('modeling').removeFormField(field, place.parent, place.index);
}
