import { Textarea, type TextareaProps } from '@mantine/core';
import type { KeyboardEvent, ReactNode, Ref } from 'react';
import { messageOf } from '../../../shared/api/problem.ts';
import { t } from './messages.ts';
import { mistakeIn } from './mistake.ts';
import classes from './search.module.css';

interface FilterInputProps extends Omit<TextareaProps, 'value' | 'onChange' | 'onSubmit' | 'error'> {
  value: string;
  onChange: (filter: string) => void;
  /** On Enter. */
  onSubmit?: () => void;
  /** Whatever was thrown. The place of an `INVALID_FILTER` is marked. */
  error?: unknown;
  ref?: Ref<HTMLTextAreaElement>;
}

function Refused({ error }: { error: unknown }): ReactNode {
  const mistake = mistakeIn(error);
  return (
    <span role="alert" className={classes.refused}>
      {mistake && (
        <code>
          {mistake.before}
          <mark>{mistake.wrong || ' '}</mark>
          {mistake.after}
        </code>
      )}
      {messageOf(error)}
    </span>
  );
}

export function FilterInput({ onChange, onSubmit, error, ...props }: FilterInputProps): ReactNode {
  const submitOnEnter = (event: KeyboardEvent): void => {
    if (!onSubmit || event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    onSubmit();
  };
  return (
    <Textarea
      aria-label={props.label ? undefined : t('filter')}
      placeholder={t('filterExample')}
      classNames={{ input: classes.written }}
      autosize
      maxRows={6}
      autoCapitalize="off"
      autoCorrect="off"
      spellCheck={false}
      enterKeyHint={onSubmit && 'search'}
      error={error ? <Refused error={error} /> : undefined}
      onChange={(event) => onChange(event.currentTarget.value)}
      onKeyDown={submitOnEnter}
      {...props}
    />
  );
}
