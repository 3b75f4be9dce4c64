import { Autocomplete, Checkbox, Group, NativeSelect, TagsInput, TextInput } from '@mantine/core';
import type { FieldType, SearchField } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { formatValue } from '../../../../shared/i18n/format.ts';
import { t } from '../messages.ts';
import { arityOf, isNumber, type Draft, type Value } from './draft.ts';

const MAX_SUGGESTIONS = 50;

const plain = (value: Value): string => (typeof value === 'object' ? value.ago : String(value));

/** As a `datetime-local` input holds it. */
function localTime(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

interface ValueProps {
  label: string;
  value: Value;
  change: (value: Value) => void;
}

function TimeInput({ label, value, change }: ValueProps): ReactNode {
  const isAgo = typeof value === 'object';
  // The input keeps what is half typed, which is no time yet.
  const [initial] = useState(isAgo ? '' : localTime(String(value)));
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      {isAgo ? (
        <TextInput
          key="ago"
          flex={1}
          label={label}
          placeholder={t('durationExample')}
          value={value.ago}
          onChange={(event) => change({ ago: event.currentTarget.value.trim() })}
        />
      ) : (
        <TextInput
          key="exact"
          flex={1}
          miw={0}
          label={label}
          type="datetime-local"
          max="9998-12-31T23:59"
          defaultValue={value === '' ? '' : initial}
          onChange={({ currentTarget }) => change(currentTarget.value && new Date(currentTarget.value).toISOString())}
        />
      )}
      <NativeSelect
        aria-label={t('timeKind', { label })}
        data={(['timeAgo', 'exactTime'] as const).map((kind) => ({ value: kind, label: t(kind) }))}
        value={isAgo ? 'timeAgo' : 'exactTime'}
        onChange={() => change(isAgo ? '' : { ago: '' })}
      />
    </Group>
  );
}

/** The input holds ids, and the list finds them by their names too. */
const suggesting = (known: Map<string, string>) =>
  ({
    data: [...known.keys()],
    // A dialog this short would clip the list.
    comboboxProps: { withinPortal: true, shadow: 'md' },
    renderOption: ({ option: { value } }: { option: { value: string } }) =>
      known.get(value) === value ? value : t('named', { name: known.get(value), id: value }),
    filter: ({ search }: { search: string }) =>
      [...known]
        .filter((words) => words.join(' ').toLowerCase().includes(search.trim().toLowerCase()))
        .slice(0, MAX_SUGGESTIONS)
        .map(([value]) => ({ value, label: value })),
  }) as const;

interface OneValueProps extends ValueProps {
  type: FieldType;
  known: Map<string, string>;
  isChoice: boolean;
}

function OneValue({ type, known, isChoice, ...props }: OneValueProps): ReactNode {
  if (type === 'time') return <TimeInput {...props} />;
  const { label, change } = props;
  const value = plain(props.value);
  if (type === 'boolean' || isChoice) {
    const choices = isChoice ? [...known] : [true, false].map((truth) => [String(truth), formatValue(truth)] as const);
    return (
      <NativeSelect
        label={label}
        data={choices.map(([choice, name]) => ({ value: choice, label: name }))}
        value={value}
        onChange={({ currentTarget }) => change(isChoice ? currentTarget.value : currentTarget.value === 'true')}
      />
    );
  }
  if (known.size > 0) return <Autocomplete label={label} value={value} onChange={change} {...suggesting(known)} />;
  return (
    <TextInput
      label={label}
      placeholder={type === 'duration' ? t('durationExample') : undefined}
      error={type === 'number' && !/^[+-]?\.?$/.test(value) && !isNumber(value) && t('notANumber')}
      value={value}
      onChange={(event) => change(event.currentTarget.value)}
    />
  );
}

interface ValueInputsProps {
  draft: Draft;
  field: SearchField;
  known: Map<string, string>;
  change: (values: Value[]) => void;
}

export function ValueInputs({ draft: { type, operator, values }, field, known, change }: ValueInputsProps): ReactNode {
  const arity = arityOf(operator);
  const isChoice = field.choices !== null && !operator.endsWith('STARTS_WITH');
  const many = { label: t('values'), value: values.map(plain), onChange: change };
  if (arity === 'many' && isChoice) {
    return (
      <Checkbox.Group {...many}>
        <Group gap="sm" mt={6}>
          {[...known].map(([value, label]) => (
            <Checkbox key={value} value={value} label={label} />
          ))}
        </Group>
      </Checkbox.Group>
    );
  }
  // Ids that differ only in case are different ids.
  const isDuplicate = (value: string, others: string[]): boolean => others.includes(value);
  if (arity === 'many') {
    return <TagsInput {...many} description={t('valuesHint')} isDuplicate={isDuplicate} {...suggesting(known)} />;
  }
  const labels = arity === 2 ? [t('from'), t('to')] : [t('value')];
  return labels
    .slice(0, arity)
    .map((label, index) => (
      <OneValue
        key={label}
        {...{ label, type, known, isChoice }}
        value={values[index] ?? ''}
        change={(value) => change(values.map((old, place) => (place === index ? value : old)))}
      />
    ));
}
