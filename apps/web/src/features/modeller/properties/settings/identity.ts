import { allIn, is, listOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import type { FieldKey } from '../labels.ts';
import { t } from '../messages.ts';
import { attribute, field, TEXT, type Field } from './items.ts';
import { at, enclosing, first, members, setText, textOf, type Editor } from './place.ts';

/** What the schema allows, and every other tool reads. */
const ID = /^[a-z_][\w.-]{0,254}$/i;

/** These name steps in plain text, which the model does not follow by itself. */
function renameMentions(editor: Editor, element: ModdleElement, from: string, to: string): void {
  for (const each of allIn(enclosing(element, 'bpmn:Process'))) {
    if (each.$type === 'millrace:Approval') {
      const renamed = textOf(each, 'distinctFrom').replace(/[^\s,]+/g, (id) => (id === from ? to : id));
      setText(editor, at(each), 'distinctFrom', renamed);
    } else if (each.$type === 'zeebe:AdHoc') {
      const renamed = textOf(each, 'activeElementsCollection').replaceAll(`"${from}"`, `"${to}"`);
      setText(editor, at(each), 'activeElementsCollection', renamed);
    }
  }
}

export function idField(element: ModdleElement, key: FieldKey): Field {
  const from = element.id ?? '';
  const refusal = (id: string): string | undefined => {
    if (id === from) return undefined;
    if (!ID.test(id)) return t('badId', { id: from });
    const isTaken = allIn(enclosing(element, 'bpmn:Definitions')).some((each) => each.id === id && each !== element);
    return isTaken ? t('takenId', { id: from }) : undefined;
  };
  const write: Field['write'] = (editor, id) => {
    editor.set(element, { id });
    if (is(element, 'bpmn:FlowNode')) renameMentions(editor, element, from, id);
  };
  return { ...field(key, TEXT, from, write), refusal };
}

export const nameField = (element: ModdleElement, key: FieldKey = 'name'): Field =>
  attribute(at(element), key, { kind: 'paragraph' });

export function documentationField(element: ModdleElement, key: FieldKey = 'documentation'): Field {
  const place = first(members(at(element), 'documentation', 'bpmn:Documentation'));
  const text = textOf(listOf(element, 'documentation')[0], 'text');
  return field(key, { kind: 'paragraph' }, text, (editor, value) => setText(editor, place, 'text', value));
}
