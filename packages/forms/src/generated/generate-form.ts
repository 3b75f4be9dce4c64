import type { Json, JsonObject } from '@millrace/feel';
import { isDate, isDateTime } from '../fields/dates.ts';
import type { FormSchema } from '../fields/field.ts';
import { isObject, isScalar } from '../json.ts';
import { labelFor, meansApproval, yesAndNo } from './labels.ts';
import { listView, textView } from './views.ts';

/** A variable that the person is asked for. Its name may be a dotted path. */
export interface Write {
  name: string;
  type?: 'boolean' | 'number' | 'string';
  options?: string[];
}

export interface FormOutline {
  variables: JsonObject;
  /** Whether the variables are only shown. The writes can always be entered. */
  readOnly: boolean;
  writes: readonly Write[];
}

const MAX_DEPTH = 4;
const MAX_ENTRIES = 200;
const MAX_RADIO_OPTIONS = 6;
/** What fits one line of a phone. */
const MAX_LINE_LENGTH = 36;

const canBeKey = (name: string): boolean =>
  !name.includes('.') && Number.isNaN(Number(name)) && !['__proto__', 'constructor', '$row'].includes(name);

const isWithin = (inner: string, outer: string): boolean => inner === outer || inner.startsWith(`${outer}.`);

/** A form for a task that has none: the variables, readably, and then what the process needs to know. */
export function generateForm({ variables, readOnly, writes }: FormOutline): FormSchema {
  const usable = writes.filter(({ name }) => name.split('.').every(canBeKey));
  const asked = usable.filter(
    ({ name }, index) => !usable.some((other, at) => (other.name === name ? at < index : isWithin(other.name, name))),
  );
  let entriesLeft = MAX_ENTRIES;

  const componentsOf = (object: JsonObject, prefix: string[]): JsonObject[] => {
    // Plain values come first: what follows a group would seem to belong to it.
    const entries = Object.entries(object).toSorted(([, a], [, b]) => Number(isScalar(b)) - Number(isScalar(a)));
    return entries.flatMap(([name, value]): JsonObject[] => {
      const path = [...prefix, name];
      const [key, label, isBindable] = [path.join('.'), labelFor(name), path.every(canBeKey)];
      const overlap = isBindable ? asked.find((write) => isWithin(write.name, key)) : undefined;
      if (overlap && (overlap.name === key || !isObject(value))) return [];
      if (--entriesLeft === -1) return [{ type: 'text', text: `_Only the first ${MAX_ENTRIES} values are shown._` }];
      if (entriesLeft < 0) return [];
      if (Array.isArray(value)) return [listView(label, path, value)];
      if (isScalar(value) && isBindable) return [{ key, ...inputFor(label, value, readOnly) }];
      if (isScalar(value) || path.length >= MAX_DEPTH) return [textView(label, path)];
      const components = componentsOf(value, path);
      return components.length > 0 ? [{ type: 'group', label, showOutline: true, components }] : [];
    });
  };

  const shown = componentsOf(variables, []);
  const separator = shown.length > 0 && asked.length > 0 ? [{ type: 'separator' }] : [];
  const components = [...shown, ...separator, ...asked.map((write) => questionFor(write, asked.length === 1))];
  return { id: 'generated', type: 'default', schemaVersion: 19, components: laidOut(components, 'field') };
}

function inputFor(label: string, value: Json, readonly: boolean): JsonObject {
  if (typeof value === 'boolean') return { type: 'checkbox', label, readonly };
  if (typeof value === 'number') return { type: 'number', label, readonly };
  const text = typeof value === 'string' ? value : '';
  // The picker would round a time to its minute and refuse early years, so those are never written back.
  if (isDate(text) && text >= '1900') return { type: 'datetime', subtype: 'date', dateLabel: label, readonly };
  if (isDateTime(text) && text >= '1900') {
    return { type: 'datetime', subtype: 'datetime', dateLabel: label, timeLabel: 'Time', use24h: true, readonly: true };
  }
  return { type: text.length > MAX_LINE_LENGTH || /[\r\n\t]/.test(text) ? 'textarea' : 'textfield', label, readonly };
}

function questionFor({ name, type, options = [] }: Write, isAlone: boolean): JsonObject {
  const question = { key: name, label: labelFor(name), validate: { required: true } };
  if (type === 'boolean' || (type === undefined && options.length === 0 && /approved$/i.test(name))) {
    const [yes, no] = yesAndNo(name);
    const label = isAlone && meansApproval(name) ? 'Decision' : question.label;
    return {
      ...question,
      type: 'radio',
      label,
      values: [
        { label: yes, value: true },
        { label: no, value: false },
      ],
    };
  }
  if (type === 'number') return { ...question, type: 'number' };
  const offered = [...new Set(options)].filter((option) => option !== '');
  if (offered.length > 1) {
    const labels = offered.map(labelFor);
    const areDistinct = new Set(labels).size === labels.length;
    const values = offered.map((value, index) => ({ label: (areDistinct && labels[index]) || value, value }));
    return { ...question, type: offered.length > MAX_RADIO_OPTIONS ? 'select' : 'radio', values };
  }
  // One option says what the process looks for, not what else may be said.
  if (offered.length === 1)
    return { ...question, type: 'textfield', description: `For example: ${offered.join('').replaceAll('{{', '{ {')}` };
  const isRemark = /comment|note|reason|remark/i.test(name);
  return { key: name, label: question.label, type: isRemark ? 'textarea' : 'textfield' };
}

/** Gives ids, and sets short values side by side. Questions, which have no `readonly`, get a row each. */
function laidOut(components: JsonObject[], prefix: string): JsonObject[] {
  let [row, isRowOpen] = [0, false];
  return components.map((component, index) => {
    const { type, readonly, components: children } = component;
    const id = `${prefix}_${index}`;
    const isShort = readonly !== undefined && type !== 'textarea';
    if (!isShort || !isRowOpen) row++;
    isRowOpen = isShort && !isRowOpen;
    return {
      ...component,
      id,
      layout: { row: `${prefix}_row_${row}`, columns: isShort ? 8 : null },
      ...(Array.isArray(children) ? { components: laidOut(children.filter(isObject), id) } : {}),
    };
  });
}
