import { Button, Stack } from '@mantine/core';
import type { JsonObject } from '@millrace/feel';
import { ChevronDown, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { VariablesEditor } from '../../../../shared/forms/index.ts';
import { Refusal } from '../../../../shared/ui/refusal.tsx';
import classes from '../try.module.css';

export interface Heading {
  icon: LucideIcon;
  name: string;
  /** What kind of thing it is, or what it waits for. */
  note: string;
  isAlarming?: boolean;
}

const Words = ({ icon: Icon, name, note }: Heading): ReactNode => (
  <>
    <Icon size={16} aria-hidden />
    <span className={classes.cardWords}>
      <strong>{name}</strong>
      <span>{note}</span>
    </span>
  </>
);

interface CardProps extends Heading {
  isOpen: boolean;
  onToggle: () => void;
  children: ReactNode;
}

export function Card({ isOpen, onToggle, children, ...heading }: CardProps): ReactNode {
  return (
    <li className={classes.card} aria-label={heading.name} data-alarming={heading.isAlarming || undefined}>
      <button type="button" className={classes.cardHead} aria-expanded={isOpen} onClick={onToggle}>
        <Words {...heading} />
        <ChevronDown size={14} aria-hidden className={classes.chevron} />
      </button>
      {isOpen && <div className={classes.cardBody}>{children}</div>}
    </li>
  );
}

/** For what takes one click. */
export function Row({ action, refusal, ...heading }: Heading & { action: ReactNode; refusal?: string }): ReactNode {
  return (
    <li className={classes.card} aria-label={heading.name}>
      <div className={classes.cardHead}>
        <Words {...heading} />
        {action}
      </div>
      <Refusal reason={refusal} />
    </li>
  );
}

interface MoveFormProps {
  action: string;
  submit: () => void;
  refusal?: string;
  children?: ReactNode;
}

export function MoveForm({ action, submit, refusal, children }: MoveFormProps): ReactNode {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <Stack gap="sm">
        {children}
        <Refusal reason={refusal} />
        <Button type="submit" size="xs" className={classes.submit}>
          {action}
        </Button>
      </Stack>
    </form>
  );
}

interface VariablesFieldProps {
  label: string;
  value: JsonObject;
  onChange: (value: JsonObject) => void;
}

export function VariablesField({ label, value, onChange }: VariablesFieldProps): ReactNode {
  return (
    <fieldset className={classes.variablesField}>
      <legend>{label}</legend>
      <VariablesEditor value={value} onChange={onChange} />
    </fieldset>
  );
}
