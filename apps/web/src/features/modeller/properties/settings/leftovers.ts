/** Settings that do nothing where they are, as after a change of an element's kind. They can only be removed. */
import { extensionsOf, is, partOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { t } from '../messages.ts';
import { definitionsOf } from './events.ts';
import { section, settingsIn, type Row, type Section } from './items.ts';
import { at, extensions, textOf } from './place.ts';

const DESCRIPTIVE = new Set(['userTask', 'userTaskForm', 'properties']);
const REPEATABLE = new Set(['column', 'searchAttribute']);
/** Elements that hold a list, by the keys of such lists. */
const HOLDERS: Record<string, string> = {
  header: 'taskHeaders',
  input: 'ioMapping',
  executionListener: 'executionListeners',
};

const tagOf = ({ $type }: ModdleElement): string =>
  $type.replace(/^\w+:(.)/, (_, first: string) => first.toLowerCase());

function describe(element: ModdleElement): string {
  const words = tagOf(element).replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const values = (element.$descriptor.properties ?? []).flatMap(({ name }) => textOf(element, name) || []);
  return values.length > 0 ? `${words}: ${values.join(', ')}` : words;
}

export function leftoverSection(element: ModdleElement, sections: Section[]): Section | undefined {
  const keys = sections.flatMap(({ items }) => items).flatMap((item) => settingsIn([item]).slice(0, 1));
  const edited = new Set(keys.map(({ key }) => HOLDERS[key] ?? key.split('.')[0]));
  const holders = [element, partOf(element, 'loopCharacteristics'), ...definitionsOf(element)];

  const rows = holders.flatMap((holder) =>
    extensionsOf(holder).flatMap((each, index, all): Row[] => {
      const tag = tagOf(each);
      if (!holder || !/^(zeebe|millrace):/.test(each.$type) || DESCRIPTIVE.has(tag)) return [];
      const isRepeated = !REPEATABLE.has(tag) && all.findIndex(({ $type }) => $type === each.$type) < index;
      if (edited.has(tag) && !isRepeated) return [];
      const remove: Row['remove'] = (editor) => extensions(at(holder), each.$type).remove(editor, each);
      return [{ element: each, title: describe(each), items: [], remove }];
    }),
  );
  if (is(element, 'bpmn:ScriptTask') && textOf(element, 'script').trim() !== '') {
    const remove: Row['remove'] = (editor) => editor.set(element, { script: undefined, scriptFormat: undefined });
    rows.push({ element, title: t('oldScript'), items: [{ kind: 'note', text: textOf(element, 'script') }], remove });
  }
  return rows.length > 0 ? section('unused', { kind: 'list', key: 'unused', rows }) : undefined;
}
