import { t } from '../messages.ts';
import { wordFor } from '../vocabulary.ts';
import { canonical, isRecord, jsonProperty, leavesOf, shownValue, spellingOf } from './json-properties.ts';
import { keyMaker, type Part, type Property } from './part.ts';
import { spaced, squeezed } from './text.ts';
import { typeOf } from './xml-properties.ts';

type Component = Record<string, unknown>;

const MAX_TITLE_LENGTH = 60;
const LAYOUT = new Set(['layout', 'schemaVersion', 'exporter', 'executionPlatformVersion']);
/** For these, `false` is the same as nothing. */
const OFF_BY_DEFAULT = new Set(['validate.required', 'readonly', 'disabled', 'searchable', 'serializeToString']);

const text = (value: unknown): string | undefined => (typeof value === 'string' && squeezed(value)) || undefined;

const rowOf = (component: Component | undefined): unknown =>
  isRecord(component?.layout) ? component.layout.row : undefined;

function saysNothing(name: string, value: unknown): boolean {
  if (name === 'defaultValue') return false;
  return value === null || value === '' || canonical(value) === '{}' || (value === false && OFF_BY_DEFAULT.has(name));
}

/** Nothing if they are not plain options, each with a value of its own. */
function optionsIn(values: unknown): Property[] | undefined {
  if (!Array.isArray(values) || !values.every(isRecord)) return undefined;
  const items = values.map(({ value }) => canonical(value));
  const isPlain = values.every((option) => Object.keys(option).every((key) => key === 'label' || key === 'value'));
  if (!isPlain || new Set(items).size < items.length) return undefined;
  const shown = values.map(({ label }) => shownValue(label)).join(', ');
  return [
    ...values.map(({ label, value }) =>
      jsonProperty(['values', canonical(value)], t('option', { name: shownValue(value) }), label),
    ),
    { key: 'values', label: t('orderOfOptions'), value: '', shown, items, isIncidental: true },
  ];
}

function settingsOf(component: Component, hasChildren: boolean): Property[] {
  const options = optionsIn(component.values);
  const listedElsewhere = ['id', 'type', 'layout.row', options && 'values', hasChildren && 'components'];
  const settings = [...leavesOf(component)].flatMap(([path, value]) => {
    const name = path.join('.');
    if (listedElsewhere.includes(name) || saysNothing(name, value)) return [];
    const label = wordFor([`field.${name}`]) ?? path.map((key, depth) => (depth > 0 ? key : spaced(key))).join(' › ');
    const isLayout = LAYOUT.has(path[0] ?? '');
    return { ...jsonProperty(path, label, value), value: spellingOf(value), isLayout, isIncidental: name === 'label' };
  });
  return [...settings, ...(options ?? [])];
}

export function formParts(json: string): Part[] {
  const root: unknown = JSON.parse(json);
  if (!isRecord(root)) throw new Error(t('notAForm'));
  const newKey = keyMaker();

  function* partsIn(component: Component, owner?: Part, previous?: Component): Generator<Part> {
    const { components } = component;
    const children = Array.isArray(components) && components.every(isRecord) ? components : undefined;
    const [id, variable] = [text(component.id), text(component.key) ?? text(component.path)];
    const type = typeOf({ name: String(component.type) });
    const name = text(component.label) ?? text(component.dateLabel) ?? variable ?? text(component.text);
    const properties = settingsOf(component, children !== undefined);
    if (owner)
      properties.push({ key: 'inside', label: t('inside'), value: owner.key, isReference: true, isIncidental: true });
    // A row's id is made up by the editor. All that it says is which fields stand side by side.
    if (rowOf(component) && rowOf(component) === rowOf(previous))
      properties.push({ key: 'beside', label: t('beside'), value: '', wording: 'flag', isLayout: true });
    const part: Part = {
      key: newKey(id),
      id,
      title: owner ? (name?.slice(0, MAX_TITLE_LENGTH) ?? t('unnamed', { type, id: id ?? '' }).trim()) : t('wholeForm'),
      type,
      likeness: owner ? [variable, name && `${type} ${name}`] : ['\0form'],
      group: `${type} ${variable}`,
      properties,
      place: owner && { owner: owner.key, list: 'fields', label: t('place'), isLayout: true },
    };
    yield part;
    for (const [index, child] of (children ?? []).entries()) yield* partsIn(child, part, children?.[index - 1]);
  }
  return [...partsIn(root)];
}
