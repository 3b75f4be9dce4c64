import { splitList } from '@millrace/bpmn';
import {
  Autocomplete,
  TagsInput,
  Textarea,
  TextInput,
  type AutocompleteProps,
  type ComboboxItem,
  type OptionsFilter,
} from '@mantine/core';
import type { ReactNode } from 'react';
import classes from '../properties.module.css';
import { inputProps, useParts, type ControlProps } from './control.ts';

export interface Suggestion {
  id: string;
  name?: string;
}

const MAX_SUGGESTIONS = 30;

/** Suggestions are found by id or by name, and show both. */
function suggesting(
  suggestions: Suggestion[],
): Pick<AutocompleteProps, 'data' | 'filter' | 'renderOption' | 'comboboxProps'> {
  const names = new Map(suggestions.map(({ id, name }) => [id, name === id ? undefined : name]));
  const filter: OptionsFilter = ({ options, search }) => {
    const wanted = search.trim().toLowerCase();
    const fits = ({ value }: ComboboxItem): boolean =>
      value !== search && `${value} ${names.get(value) ?? ''}`.toLowerCase().includes(wanted);
    return (options as ComboboxItem[]).filter(fits).slice(0, MAX_SUGGESTIONS);
  };
  const renderOption = ({ option: { value } }: { option: { value: string } }): ReactNode => (
    <span className={classes.suggestion}>
      {value} <span className={classes.dimmed}>{names.get(value)}</span>
    </span>
  );
  return { data: [...names.keys()], filter, renderOption, comboboxProps: { withinPortal: false, shadow: 'md' } };
}

const PLAIN = { autoComplete: 'off', spellCheck: false };

export function TextControl({ suggestions, ...props }: ControlProps & { suggestions?: Suggestion[] }): ReactNode {
  const { value, fallback, onChange } = props;
  const common = { ...inputProps(props), ...PLAIN, value, placeholder: fallback };
  if (suggestions) return <Autocomplete {...common} {...suggesting(suggestions)} onChange={onChange} />;
  return <TextInput {...common} onChange={({ target }) => onChange(target.value)} />;
}

export function ParagraphControl(props: ControlProps): ReactNode {
  const { value, onChange } = props;
  return (
    <Textarea
      {...inputProps(props)}
      autosize
      maxRows={10}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

export function CountControl(props: ControlProps): ReactNode {
  const { value, fallback, onChange } = props;
  return (
    <TextInput
      {...inputProps(props)}
      {...PLAIN}
      inputMode="numeric"
      value={value}
      placeholder={fallback}
      // A wrong value from the file can still be corrected.
      onChange={({ target }) => (/^(\d*|=.*)$/.test(target.value) || /\D/.test(value)) && onChange(target.value)}
    />
  );
}

/** A name that is still being typed is already part of the value. */
export function NamesControl({ suggestions = [], ...props }: ControlProps & { suggestions?: Suggestion[] }): ReactNode {
  const [{ names, typed }, change] = useParts(
    props,
    (value) => ({ names: splitList(value), typed: '' }),
    (parts) =>
      parts.names.length === 0 && parts.typed.startsWith('=')
        ? parts.typed
        : splitList([...parts.names, parts.typed].join()).join(', '),
  );
  return (
    <TagsInput
      {...inputProps(props)}
      {...suggesting(suggestions)}
      spellCheck={false}
      value={names}
      searchValue={typed}
      isDuplicate={(name, others) => others.includes(name)}
      onChange={(next) => change({ names: next })}
      onSearchChange={(next) => change({ typed: next })}
    />
  );
}
