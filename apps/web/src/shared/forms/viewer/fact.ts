import { Description } from '@bpmn-io/form-js-viewer';
import type { Json } from '@millrace/api';
import { isSame, type Option } from '@millrace/forms';
import { h, type VNode } from 'preact';
import { formatList } from '../../i18n/format.ts';
import { plainWords } from '../plain-words.ts';
import { type FieldProps, labelOf, type Settings, useOptions, useText } from './field-props.ts';

function wordsFor({ type, key, decimalDigits }: Settings, value: Json, options: Option[]): string {
  const nameOf = (choice: Json): string =>
    options.find((option) => isSame(option.value, choice))?.label ?? plainWords(choice);
  if (type === 'radio' || type === 'select') return nameOf(value);
  if (Array.isArray(value) && value.length > 0) return formatList(value.map(nameOf));
  return type.startsWith('text') && value
    ? plainWords(value, { isVerbatim: true })
    : plainWords(value, { name: key, decimalDigits });
}

/** A value that cannot be changed, as text: it wraps where an input would cut it off, and is no stop for the Tab key. */
export function Fact({ field, value = null, domId }: FieldProps): VNode {
  const [label, options] = [useText(labelOf(field)), useOptions(field)];
  const [prefix, suffix] = [useText(field.appearance?.prefixAdorner), useText(field.appearance?.suffixAdorner)];
  const words = wordsFor(field, value, options);
  return h(
    'div',
    { class: 'fjs-form-field form-fact', role: 'group', 'aria-labelledby': `${domId}-label` },
    h('div', { id: `${domId}-label`, class: 'form-fact-label' }, label),
    h(
      'div',
      { class: 'form-fact-value' },
      value === null || value === '' ? words : [prefix, words, suffix].filter(Boolean).join(' '),
    ),
    h(Description, { description: field.description }),
  ) as VNode;
}
