import { Input } from '@mantine/core';
import { type ReactNode, useId } from 'react';
import { CodeBox } from './code-box.tsx';

export interface FeelInputProps {
  /** Without the leading `=`. */
  value: string;
  /** Called on each keystroke. */
  onChange: (value: string) => void;
  /** The element whose variables it sees. */
  elementId?: string;
  /** Which setting it is, such as `input.source`: an input mapping sees less than an output mapping. */
  field?: string;
  label?: string;
  'aria-label'?: string;
  'aria-labelledby'?: string;
  'aria-describedby'?: string;
  id?: string;
  /** A message, or true if the message is shown elsewhere. */
  error?: ReactNode;
  placeholder?: string;
  autoFocus?: boolean;
}

/** A field for a FEEL expression. */
export function FeelInput(props: FeelInputProps): ReactNode {
  const { value, onChange, label, error, placeholder, autoFocus } = props;
  const ownId = useId();
  const id = props.id ?? ownId;
  const attributes = {
    id,
    'aria-label': props['aria-label'] ?? label,
    'aria-labelledby': props['aria-labelledby'],
    'aria-describedby': props['aria-describedby'],
    'aria-invalid': error ? 'true' : undefined,
  };
  return (
    <Input.Wrapper id={id} size="xs" label={label} labelElement="div" error={error}>
      <CodeBox {...{ value, onChange, attributes, placeholder, autoFocus }} complete={() => null} faultAt={undefined} />
    </Input.Wrapper>
  );
}
