import { MultiSelect, NativeSelect, TagsInput, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../messages.ts';
import type { Known } from './props.ts';

interface InputProps<Value> {
  label: string;
  description?: string;
  known: Known;
  /** Defaults to all the elements but flows. */
  among?: string[];
  value: Value;
  onChange: (value: Value) => void;
}

/** Namesakes get their ids as well. */
function optionsOf(
  { nameOf, elements }: Known,
  among: string[] | undefined,
  chosen: string[],
): { value: string; label: string }[] | undefined {
  const offered = among ?? elements?.filter(({ sourceId }) => sourceId === undefined).map(({ id }) => id);
  if (!offered) return undefined;
  const ids = [...new Set([...offered, ...chosen])];
  const counts = new Map<string, number>();
  for (const name of ids.map(nameOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return ids.map((id) => ({ value: id, label: counts.get(nameOf(id)) === 1 ? nameOf(id) : `${nameOf(id)} (${id})` }));
}

export function ElementInput({
  known,
  among,
  value,
  onChange,
  blank,
  ...words
}: InputProps<string | undefined> & { blank?: string }): ReactNode {
  const options = optionsOf(known, among, value ? [value] : []);
  const input = {
    ...words,
    value: value ?? '',
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value.trim() || undefined),
  };
  if (!options) return <TextInput {...input} placeholder={t('elementId')} />;
  return <NativeSelect {...input} data={[{ value: '', label: blank ?? t('choose') }, ...options]} />;
}

export function ElementsInput({ known, among, ...input }: InputProps<string[]>): ReactNode {
  const options = optionsOf(known, among, input.value);
  if (!options) return <TagsInput {...input} placeholder={t('elementId')} />;
  return <MultiSelect {...input} data={options} searchable hidePickedOptions nothingFoundMessage={t('noElement')} />;
}
