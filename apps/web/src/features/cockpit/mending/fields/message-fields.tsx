import { Autocomplete } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from '../messages.ts';
import type { FieldProps } from './props.ts';
import { VariablesField } from './variables-field.tsx';

export function MessageFields({ action, known, onChange, onValidChange }: FieldProps<'signal'>): ReactNode {
  const awaited = known.moment?.waits.flatMap((wait) => (wait.kind === 'message' ? wait.name : []));
  return (
    <>
      <Autocomplete
        label={t('messageName')}
        description={t('messageHint')}
        data={[...new Set(awaited)]}
        value={action.name}
        onChange={(name) => onChange({ ...action, name })}
      />
      <VariablesField
        label={t('variables')}
        value={action.input}
        onChange={(input) => onChange({ ...action, input })}
        onValidChange={onValidChange}
      />
    </>
  );
}
