import type { Json } from '@millrace/feel';
import {
  expressionsOf,
  type Field,
  fieldsOf,
  isObject,
  labelFor,
  optionsIn,
  tagsIn,
  templatesOf,
} from '@millrace/forms';
import { stemOf } from '../../workspace/files.ts';
import type { SettingName } from '../messages.ts';
import { JsonFile, type JsonPath } from '../text/json-text.ts';
import { type Text, wholeText } from '../text/text.ts';
import { entryOf, mergedAll, nested } from './examples.ts';
import { type Mention, Mentions, plainMention, type ProjectFile, type Setting } from './mention.ts';

export interface Form {
  id?: string;
  mentions: Mention[];
  unreadable: Setting[];
}

const isThis = (name = ''): boolean => name === 'this' || name === '_this_';
const isParent = (name = ''): boolean => name === 'parent' || name === '_parent_';

/** A template's loop sees the variables only under `parent`. A list's row sees them directly, and under `parent` too. */
function depthIn(path: string[], loops: number, rows: number): number | undefined {
  const climbs = (from: number, levels: number): boolean =>
    path.slice(from, from + levels).filter(isParent).length === levels;
  if (!climbs(0, loops)) return undefined;
  const name = path[loops];
  if (rows === 0) return isThis(name) ? loops + 1 : loops;
  if (isParent(name)) return climbs(loops, rows) ? loops + rows : undefined;
  return isThis(name) || name === 'i' || name === '_i_' ? undefined : loops;
}

/** The form editor takes no other keys. */
const asKey = (name: string): string | undefined => (/^\w+$/.test(name) ? name : undefined);

function valueFor({ type, settings, kind, children, path }: Field): Json {
  if (kind !== 'input') {
    const parts = mergedAll(
      children.map((child) => (child.kind === 'view' ? null : nested(child.path, valueFor(child)))),
    );
    return kind === 'list' ? [parts] : parts;
  }
  const option = optionsIn(settings.values)[0]?.value ?? null;
  const least = entryOf(settings.validate, 'min');
  if (settings.defaultValue !== undefined && settings.defaultValue !== '') return settings.defaultValue;
  if (type === 'checkbox') return true;
  if (type === 'number') return typeof least === 'number' ? Math.max(Math.ceil(least), 1) : 1;
  if (type === 'checklist' || type === 'taglist') return [option];
  if (type === 'textfield' || type === 'textarea') return labelFor(path.at(-1) ?? '');
  if (type !== 'datetime') return option;
  return settings.subtype === 'time'
    ? '09:00'
    : settings.subtype === 'datetime'
      ? '2030-01-01T09:00:00Z'
      : '2030-01-01';
}

interface Nesting {
  /** In how many lists. */
  rows: number;
  /** Keys here are variables, and not parts of one. */
  isTop: boolean;
}

class FormReader extends Mentions {
  readonly mentions: Mention[] = [];

  constructor(
    private readonly file: ProjectFile,
    private readonly json: JsonFile,
  ) {
    super();
  }

  readAll(fields: Field[], holder: Json, at: JsonPath, nesting: Nesting): void {
    const components = entryOf(holder, 'components');
    for (const field of fields) {
      const path = [...at, 'components', Array.isArray(components) ? components.indexOf(field.settings) : 0];
      this.read(field, path, nesting);
      const rows = nesting.rows + Number(field.kind === 'list');
      this.readAll(field.children, field.settings, path, { rows, isTop: nesting.isTop && field.path.length === 0 });
    }
  }

  private read(field: Field, at: JsonPath, { rows, isTop }: Nesting): void {
    const { id, label, dateLabel, valuesKey, readonly, disabled } = field.settings;
    const name = [label, dateLabel].find((text) => typeof text === 'string') as string | undefined;
    const within = { id: typeof id === 'string' ? id : undefined, name };
    const setting = (kind: SettingName, path: JsonPath, value: string): Setting => ({
      file: this.file,
      kind,
      text: this.json.string([...at, ...path], value),
      within,
      sampleKey: `form:${this.file.id}`,
    });
    const add = (mentions: Mention[]): void => void this.mentions.push(...mentions);

    const [variable, ...parts] = field.path;
    if (isTop && variable !== undefined) {
      const key = setting('formField', [field.kind === 'input' ? 'key' : 'path'], field.path.join('.'));
      const access = readonly === true || disabled === true ? 'read' : 'write';
      add(plainMention(key, access, { name: variable, example: nested(parts, valueFor(field)), spell: asKey }));
    }
    if (typeof valuesKey === 'string') {
      const example = [{ label: '', value: '' }];
      add(plainMention(setting('formOptions', ['valuesKey'], valuesKey), 'read', { example, spell: asKey }));
    }
    for (const [property, source] of expressionsOf(field)) {
      const isCondition = property === 'conditional.hide' || property === 'readonly';
      const expression = setting(isCondition ? 'formCondition' : 'formExpression', property.split('.'), `=${source}`);
      const example = property === 'valuesExpression' || property === 'dataSource' ? [null] : null;
      const role = isCondition ? 'condition' : 'value';
      add(this.inExpression(expression, { role, example, depthOf: (path) => depthIn(path, 0, rows) }));
    }
    for (const [path, template] of templatesAt(field)) {
      const text = setting('formText', path, template);
      for (const { kind, from, to, loops } of tagsIn(template)) {
        const example = kind === 'loop' ? [null] : null;
        add(this.inFeel(text, from, to, { example, depthOf: (names) => depthIn(names, loops, rows) }));
      }
    }
  }
}

function templatesAt(field: Field): [JsonPath, string][] {
  const templates = templatesOf(field);
  const { values } = field.settings;
  const options = (Array.isArray(values) ? values : []).flatMap((option, index): [JsonPath, string][] => {
    const label = isObject(option) ? option.label : option;
    const found = templates.find(([property, template]) => property === 'values' && template === label);
    return found ? [[isObject(option) ? ['values', index, 'label'] : ['values', index], found[1]]] : [];
  });
  const others = templates.filter(([property]) => property !== 'values');
  return [...others.map(([property, template]): [JsonPath, string] => [property.split('.'), template]), ...options];
}

/** `text` is given for a form that is kept inside a diagram. Nothing if it is no form. */
export function readForm(file: ProjectFile, text: Text = wholeText(file.content)): Form | undefined {
  let json: JsonFile;
  try {
    json = new JsonFile(text);
  } catch {
    return undefined;
  }
  const { root } = json;
  if (!isObject(root)) return undefined;
  const id = typeof root.id === 'string' ? root.id : file.kind === 'form' ? stemOf(file.name) : undefined;
  const reader = new FormReader(file, json);
  reader.readAll(fieldsOf(root), root, [], { rows: 0, isTop: true });
  return { id, mentions: reader.mentions, unreadable: reader.unreadable };
}
