import { Errors, type FormFields } from '@bpmn-io/form-js-viewer';
import { labelFor } from '@millrace/forms';
import { createContext, type FunctionComponent, h } from 'preact';
import { useContext } from 'preact/hooks';
import { formatList, formatValue } from '../../i18n/format.ts';
import { t } from '../messages.ts';
import { Fact } from './fact.ts';
import { type FieldProps, labelOf, type Settings, useText } from './field-props.ts';
import { DateField, SelectField } from './native-fields.ts';
import { markdownRenderer, note, VIEWS } from './views.ts';

type Component = FunctionComponent<FieldProps> & { config: { create: (settings: Settings, isNew: boolean) => object } };
type Attributes = Record<string, unknown>;
type MessagesAt = (path: string) => string[];

const INPUTS = [
  'textfield',
  'textarea',
  'number',
  'datetime',
  'filepicker',
  'checkbox',
  'checklist',
  'radio',
  'select',
  'taglist',
];
const REPLACEMENTS = new Map([
  ['select', SelectField],
  ['datetime', DateField],
]);
const GROUP_ROLES = new Map<string, 'radiogroup' | 'group'>([
  ['radio', 'radiogroup'],
  ['checklist', 'group'],
]);

/** form-js ignores changes within a read-only group, and yet draws its fields as editable. */
const IsLocked = createContext(false);

const pathOf = ({ fieldInstance }: FieldProps): string => fieldInstance?.valuePath.join('.') ?? '';

function input(Original: Component, messagesAt: MessagesAt): Component {
  const Input: FunctionComponent<FieldProps> = (props) => {
    const { type } = props.field;
    const isLocked = useContext(IsLocked) || props.readonly || props.disabled;
    const label = useText(labelOf(props.field));
    if (isLocked) return h(Fact, props);
    const [path, role] = [pathOf(props), GROUP_ROLES.get(type)];
    const attributes: Attributes = { 'data-path': path, role, 'aria-label': role && label };
    // A file picker would discard the names of files that it did not pick itself.
    const stored = type === 'filepicker' && Array.isArray(props.value) ? props.value.map(formatValue) : undefined;
    const control = h(REPLACEMENTS.get(type) ?? Original, {
      ...props,
      ...(stored && { value: '' }),
      errors: messagesAt(path),
    });
    return h(
      'div',
      attributes,
      control,
      stored?.length ? note(t('pickedBefore', { names: formatList(stored) })) : null,
    );
  };
  // Without a label of its own, a field would be called "Text field", or nothing.
  const create = (settings: Settings, isNew: boolean): object => {
    const isNamed = labelOf(settings) && !(settings.type === 'filepicker' && settings.label === 'File picker');
    return Original.config.create(isNamed ? settings : { ...settings, label: labelFor(settings.key ?? '') }, isNew);
  };
  return Object.assign(Input, { config: { ...Original.config, create } });
}

function container(Original: Component, messagesAt: MessagesAt): Component {
  const Container: FunctionComponent<FieldProps> = (props) => {
    const readonly = useContext(IsLocked) || props.readonly || props.disabled;
    const path = props.field.type === 'dynamiclist' ? pathOf(props) : undefined;
    const attributes: Attributes = { 'data-path': path, 'data-locked': readonly || undefined };
    return h(
      'div',
      attributes,
      h(IsLocked.Provider, { value: readonly, children: h(Original, { ...props, readonly }) }),
      h(Errors, { id: `${props.domId}-error-message`, errors: path ? messagesAt(path) : [] }),
    );
  };
  // A collapsed row could hide a mistake, or what is being approved.
  const create = (settings: Settings, isNew: boolean): object => ({
    ...Original.config.create(settings, isNew),
    label: settings.label ?? '',
    disableCollapse: true,
  });
  return Object.assign(Container, { config: { ...Original.config, create } });
}

/** Wraps form-js's components, so that they show our messages and draw read-only values as text. */
export function fieldsModule(messagesAt: MessagesAt): object {
  const register = (fields: FormFields): void => {
    for (const type of INPUTS) fields.register(type, input(fields.get(type), messagesAt));
    for (const type of ['group', 'dynamiclist']) fields.register(type, container(fields.get(type), messagesAt));
    for (const [type, view] of Object.entries(VIEWS)) {
      const Original: Component = fields.get(type);
      fields.register(type, Object.assign(view(Original), { config: Original.config }));
    }
  };
  return { __init__: [['formFields', register]], markdownRenderer: ['value', markdownRenderer] };
}
