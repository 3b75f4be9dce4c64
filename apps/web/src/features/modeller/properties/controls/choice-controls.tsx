import { Button, Checkbox, NativeSelect } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../messages.ts';
import classes from '../properties.module.css';
import type { Option } from '../settings/items.ts';
import { inputProps, type ControlProps } from './control.ts';

type Props = ControlProps & { options: Option[] };

export function ChoiceControl({ options, ...props }: Props): ReactNode {
  const { value, onChange } = props;
  const chosen = options.some((option) => option.value === value);
  // What the file says is never shown as something else.
  const other = { value, label: value === '' ? t('chooseOne') : t('otherValue', { value }) };
  return (
    <NativeSelect
      {...inputProps(props)}
      data={chosen ? options : [other, ...options]}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

export function FlagControl({ byDefault, ...props }: ControlProps & { byDefault: boolean }): ReactNode {
  const { id, label, notesId, value, onChange } = props;
  return (
    <Checkbox
      id={id}
      size="xs"
      label={label}
      aria-describedby={notesId}
      checked={value === '' ? byDefault : value === 'true'}
      onChange={({ target: { checked } }) => onChange(checked === byDefault ? '' : String(checked))}
    />
  );
}

export function PicksControl({ options, label, notesId, value, onChange }: Props): ReactNode {
  const picked = [...new Set(value.split(/[\s,]+/).filter(Boolean))];
  const missing = picked.filter((id) => !options.some((option) => option.value === id));
  const all = [...options, ...missing.map((id) => ({ value: id, label: t('missingStep', { id }) }))];
  return (
    <fieldset className={classes.picks} aria-label={label} aria-describedby={notesId}>
      {all.length === 0 && <span className={classes.dimmed}>{t('nothingToPick')}</span>}
      {all.map((option) => (
        <Checkbox
          key={option.value}
          size="xs"
          label={option.label}
          checked={picked.includes(option.value)}
          onChange={({ target: { checked } }) =>
            onChange((checked ? [...picked, option.value] : picked.filter((id) => id !== option.value)).join(', '))
          }
        />
      ))}
    </fieldset>
  );
}

export function ButtonsControl({ options, label, onChange }: Props): ReactNode {
  return (
    <fieldset className={classes.buttons} aria-label={label}>
      {options.map((option) => (
        <Button
          key={option.value}
          size="compact-xs"
          variant="default"
          leftSection={<Plus size={12} />}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </Button>
      ))}
    </fieldset>
  );
}
