import type { Variables, VariableScope } from '@millrace/api';
import type { ReactNode } from 'react';
import { changedVariables, VariablesEditor } from '../../../../shared/forms/index.ts';
import classes from '../mending.module.css';
import { t } from '../messages.ts';

interface VariablesFieldProps {
  label: string;
  /** Its variables are there to be corrected. Only those that change are given back. */
  scope?: VariableScope;
  value: Variables | undefined;
  onChange: (value: Variables) => void;
  onValidChange: (isValid: boolean) => void;
}

export function VariablesField({ label, scope, value, onChange, onValidChange }: VariablesFieldProps): ReactNode {
  const current = Object.fromEntries(scope?.variables.map((variable) => [variable.name, variable.value]) ?? []);
  return (
    <fieldset className={classes.variables}>
      <legend>{label}</legend>
      <VariablesEditor
        key={scope?.id}
        value={{ ...current, ...value }}
        canRemove={!scope}
        emptyText={scope ? undefined : t('noneSet')}
        onChange={(edited) => onChange(changedVariables(current, edited))}
        onValidChange={onValidChange}
      />
    </fieldset>
  );
}
