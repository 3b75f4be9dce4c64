import { NativeSelect, TextInput } from '@mantine/core';
import type { Json } from '@millrace/api';
import { isSame } from '@millrace/forms';
import { useId, useState, type ReactNode } from 'react';
import { t } from '../messages.ts';
import type { InputType, TrialInput } from './inputs.ts';
import { readValue, writeValue } from './sample.ts';

const HTML_TYPES: Partial<Record<InputType, string>> = { date: 'date', time: 'time', dateTime: 'datetime-local' };

interface Props {
  input: TrialInput;
  value: Json | undefined;
  onChange: (value: Json | undefined) => void;
}

export function InputField({ input: { path, type, suggestions }, value, onChange }: Props): ReactNode {
  const list = useId();
  const [typed, setTyped] = useState<string>();
  const read = typed === undefined ? undefined : readValue(typed, type);
  // What is typed stays as it is typed, unless the value has been changed from elsewhere.
  const isCurrent = typed !== undefined && isSame(read?.value, value);
  const field = {
    size: 'xs',
    label: path.join('.'),
    value: isCurrent ? typed : writeValue(value, type),
    onChange({ currentTarget }: { currentTarget: { value: string } }): void {
      setTyped(currentTarget.value);
      onChange(readValue(currentTarget.value, type)?.value);
    },
  };
  if (type === 'boolean') {
    const choices = [
      { value: '', label: t('notSet') },
      { value: 'true', label: t('yes') },
      { value: 'false', label: t('no') },
    ];
    return <NativeSelect {...field} data={choices} />;
  }
  const hints: Partial<Record<InputType, string>> = { duration: t('example', { example: 'P3D' }), any: t('anyValue') };
  return (
    <div>
      <TextInput
        {...field}
        type={HTML_TYPES[type]}
        inputMode={type === 'number' ? 'decimal' : undefined}
        list={suggestions.length > 0 ? list : undefined}
        autoComplete="off"
        spellCheck={false}
        placeholder={hints[type] ?? t('notSet')}
        error={isCurrent && !read && t(type === 'number' ? 'notANumber' : 'notAValue')}
      />
      <datalist id={list}>
        {suggestions.map((text) => (
          <option key={text} value={text} />
        ))}
      </datalist>
    </div>
  );
}
