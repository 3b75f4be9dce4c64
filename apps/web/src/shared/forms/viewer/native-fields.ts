import { Description, Errors, Label } from '@bpmn-io/form-js-viewer';
import { isSame } from '@millrace/forms';
import { type ComponentChild, type FunctionComponent, h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { t } from '../messages.ts';
import { ariaOf, type FieldProps, labelOf, useOptions } from './field-props.ts';
import { fromInput, localText, toInput, toInterval } from './times.ts';

// The browser's own controls work by keyboard, with a screen reader and on a phone, which form-js's two do less well.

function framed({ field, domId, errors }: FieldProps, control: ComponentChild): ReturnType<FunctionComponent> {
  return h(
    'div',
    { class: `fjs-form-field${errors.length > 0 ? ' fjs-has-errors' : ''}` },
    h(Label as FunctionComponent<Omit<Parameters<typeof Label>[0], 'children'>>, {
      htmlFor: domId,
      label: labelOf(field),
      required: field.validate?.required,
    }),
    control,
    h(Description, { id: `${domId}-description`, description: field.description }),
    h(Errors, { id: `${domId}-error-message`, errors }),
  );
}

const valueIn = (event: Event): string => (event.target as HTMLInputElement).value;

export const SelectField: FunctionComponent<FieldProps> = (props) => {
  const { field, domId, value = null, onChange } = props;
  const options = useOptions(field);
  const chosen = options.findIndex((option) => isSame(option.value, value));
  useEffect(() => {
    if (chosen < 0 && value !== null) onChange({ value: null });
  }, [chosen, value, onChange]);
  const choose = (event: Event): void => onChange({ value: options[Number(valueIn(event) || -1)]?.value ?? null });
  const select = h(
    'select',
    { id: domId, class: 'fjs-select', value: chosen < 0 ? '' : String(chosen), onChange: choose, ...ariaOf(props) },
    h('option', { value: '' }, t('choose')),
    options.map(({ label }, index) => h('option', { value: String(index) }, label)),
  );
  return framed(props, select);
};

export const DateField: FunctionComponent<FieldProps> = (props) => {
  const { field, domId, value = null, onChange } = props;
  const type = field.subtype === 'datetime' ? 'datetime-local' : field.subtype === 'time' ? 'time' : 'date';
  // What is half typed, such as the year 0020, must not come back changed.
  const [typed, setTyped] = useState('');
  const text = fromInput(typed, field) === value ? typed : toInput(value, field);
  const enter = (next: string): void => {
    setTyped(next);
    onChange({ value: fromInput(next, field) });
  };
  const day = (date: string, time: string): string | undefined =>
    type === 'time' ? undefined : type === 'date' ? date : `${date}T${time}`;
  const input = h('input', {
    id: domId,
    type,
    class: 'fjs-input',
    value: text,
    min: field.disallowPassedDates ? day(localText(new Date()).slice(0, 10), '00:00') : undefined,
    max: day('9999-12-31', '23:59'),
    onInput: (event: Event) => enter(valueIn(event)),
    onBlur: () => text === typed && enter(toInterval(typed, field.timeInterval)),
    ...ariaOf(props),
  });
  return framed(props, input);
};
