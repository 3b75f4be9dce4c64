import type { TextInputProps } from '@mantine/core';
import { useRef, useState } from 'react';

export interface ControlProps {
  /** For the input that the field's label names. */
  id: string;
  label: string;
  /** The id of the help and the problems below it. */
  notesId: string;
  isInvalid: boolean;
  value: string;
  fallback?: string;
  onChange: (value: string) => void;
}

type InputProps = Pick<
  TextInputProps,
  'id' | 'size' | 'error' | 'description' | 'descriptionProps' | 'inputWrapperOrder'
>;

/** For a Mantine input. It overwrites `aria-describedby`, so it is told of a description that it does not draw. */
export const inputProps = ({ id, notesId, isInvalid }: ControlProps): InputProps => ({
  id,
  size: 'xs',
  error: isInvalid,
  description: true,
  descriptionProps: { id: notesId, renderRoot: () => null },
  inputWrapperOrder: ['input', 'description'],
});

/** A value in the parts that a control shows. They are kept as typed until the value changes from elsewhere. */
export function useParts<Parts>(
  { value, onChange }: Pick<ControlProps, 'value' | 'onChange'>,
  parse: (value: string) => Parts,
  print: (parts: Parts) => string,
): [Parts, (change: Partial<Parts>) => void] {
  const [typed, setTyped] = useState<{ value: string; parts: Parts }>();
  if (typed && typed.value !== value) setTyped(undefined);
  const parts = typed?.value === value ? typed.parts : parse(value);
  // One event may change two parts, with no render between.
  const latest = useRef<{ of: Parts; parts: Parts }>(undefined);

  const change = (changed: Partial<Parts>): void => {
    const next = { ...(latest.current?.of === parts ? latest.current.parts : parts), ...changed };
    latest.current = { of: parts, parts: next };
    setTyped({ value: print(next), parts: next });
    onChange(print(next));
  };
  return [parts, change];
}
